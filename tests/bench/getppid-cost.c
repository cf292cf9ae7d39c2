// SPDX-License-Identifier: GPL-2.0
/*
 * getppid-cost REPORT DIR
 *
 * Prints the nanoseconds that one getppid takes, in the quickest of several batches, and how many
 * calls it made. Under QEMU's -icount a nanosecond is an instruction.
 *
 * It copies REPORT, the file that holds the tracer's count, to DIR/0 and DIR/1 before the calls
 * and to DIR/2 after them. Each copy makes the same system calls, so that the second difference of
 * the three counts is exactly the number of getppid calls that the tracer timed.
 */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define BATCHES	7
#define CALLS	5000
#define READS	64

static void copy_report(const char *report, int dir, const char *name)
{
	static char text[1 << 20];
	int in = open(report, O_RDONLY);
	int out = openat(dir, name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
	ssize_t length = 0, got = 0;

	if (in < 0 || out < 0)
		err(1, "cannot copy %s", report);
	for (int i = 0; i < READS; i++) {
		got = read(in, text + length, sizeof(text) - length);
		if (got < 0)
			err(1, "cannot read %s", report);
		length += got;
	}
	if (got || length == sizeof(text))
		errx(1, "%s is too long", report);
	if (write(out, text, length) != length)
		err(1, "cannot copy %s", report);
	close(in);
	close(out);
}

static long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long long quickest_batch_ns(void)
{
	long long least = LLONG_MAX;

	for (int batch = 0; batch < BATCHES; batch++) {
		long long took = -now_ns();

		for (int i = 0; i < CALLS; i++)
			syscall(SYS_getppid);
		took += now_ns();
		if (took < least)
			least = took;
	}
	return least;
}

int main(int argc, char **argv)
{
	long long least;
	int dir;

	if (argc != 3)
		errx(2, "usage: getppid-cost REPORT DIR");
	dir = open(argv[2], O_RDONLY | O_DIRECTORY);
	if (dir < 0)
		err(1, "%s", argv[2]);

	/* Lets the parent reach its wait, and the work that attaching left behind finish. */
	sleep(1);
	copy_report(argv[1], dir, "0");
	copy_report(argv[1], dir, "1");
	least = quickest_batch_ns();
	copy_report(argv[1], dir, "2");
	printf("%lld %d\n", (least + CALLS / 2) / CALLS, BATCHES * CALLS);
	return 0;
}
