/* SPDX-License-Identifier: GPL-2.0 */
/* What the helper programs share. Any failure ends the program, with a message. */
#ifndef HELPER_H
#define HELPER_H

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline long number(const char *text)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (end == text || *end || value < 0)
		errx(2, "'%s' is not a count", text);
	return value;
}

static inline void write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	size_t length = strlen(text);
	ssize_t written;

	if (fd < 0)
		err(1, "%s", path);
	written = write(fd, text, length);
	if (written < 0)
		err(1, "%s", path);
	if ((size_t)written != length)
		errx(1, "%s took %zd of %zu bytes", path, written, length);
	close(fd);
}

/* Runs the fixture's @commands in this thread. */
static inline void fixture(const char *commands)
{
	write_file("/sys/kernel/debug/pairlat_fixture/command", commands);
}

static inline pthread_t start_thread(void *(*function)(void *), void *arg)
{
	pthread_t thread;

	errno = pthread_create(&thread, NULL, function, arg);
	if (errno)
		err(1, "pthread_create");
	return thread;
}

#endif /* HELPER_H */
