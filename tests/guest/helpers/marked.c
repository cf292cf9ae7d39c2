// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: marked STEP[=NUMBER]...
 *
 * A program with marks, which takes the steps in order. "+a" enters the mark a, and "-a" exits
 * it; there are also b and cc. A step that starts threads or processes gives the remaining steps
 * to those, and ends when they have.
 */
#include "helper.h"

#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include <pairlat/marks.h>

#define MAX_THREADS 64

static pthread_barrier_t everyone;

static void *take_steps(void *steps);

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Prints what this program's own clock says, just inside the span and just outside it. */
static void timed_sleep(long microseconds)
{
	long outside = now(), inside;

	PAIRLAT_ENTER(sleep);
	inside = now();
	usleep(microseconds);
	inside = now() - inside;
	PAIRLAT_EXIT(sleep);
	outside = now() - outside;
	printf("%ld %ld\n", inside, outside);
}

static void make_spans(long count)
{
	while (count--) {
		PAIRLAT_ENTER(work);
		PAIRLAT_EXIT(work);
	}
}

static void make_syncs(long count)
{
	while (count--) {
		PAIRLAT_ENTER(save);
		fsync(-1);
		PAIRLAT_EXIT(save);
	}
}

static void recurse(long depth)
{
	long i;

	for (i = 0; i < depth; i++)
		PAIRLAT_ENTER(deep);
	for (i = 0; i < depth; i++)
		PAIRLAT_EXIT(deep);
}

static void *idle(void *unused)
{
	make_spans(1);
	pthread_barrier_wait(&everyone);
	pause();
	return unused;
}

/* Each makes a span, and then keeps its place until the program ends. */
static void start_idlers(long count)
{
	pthread_barrier_init(&everyone, NULL, count + 1);
	while (count--)
		start_thread(idle, NULL);
	pthread_barrier_wait(&everyone);
	pthread_barrier_destroy(&everyone);
}

/* Prints a line, and waits for one. */
static void pause_for_line(void)
{
	char byte = '\n';

	if (write(STDOUT_FILENO, &byte, 1) != 1 || read(STDIN_FILENO, &byte, 1) != 1)
		errx(1, "nobody ended the pause");
}

static void lose_sight_of_proc(void)
{
	if (chroot("/dev") || chdir("/"))
		err(1, "chroot");
}

static void hit(const char *step)
{
	errno = EDOM;
	if (!strcmp(step, "+a"))
		PAIRLAT_ENTER(a);
	else if (!strcmp(step, "-a"))
		PAIRLAT_EXIT(a);
	else if (!strcmp(step, "+b"))
		PAIRLAT_ENTER(b);
	else if (!strcmp(step, "-b"))
		PAIRLAT_EXIT(b);
	else if (!strcmp(step, "+cc"))
		PAIRLAT_ENTER(cc);
	else if (!strcmp(step, "-cc"))
		PAIRLAT_EXIT(cc);
	else
		errx(2, "no step '%s'", step);
	if (errno != EDOM)
		err(1, "a mark changed errno");
}

static void run_threads(long count, char **steps)
{
	pthread_t threads[MAX_THREADS];
	long i;

	if (!count || count > MAX_THREADS)
		errx(2, "from 1 to %d threads", MAX_THREADS);
	pthread_barrier_init(&everyone, NULL, count);
	for (i = 0; i < count; i++)
		threads[i] = start_thread(take_steps, steps);
	for (i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	pthread_barrier_destroy(&everyone);
}

/* With @raw, the C library does not learn of the fork. */
static void run_processes(long count, char **steps, int raw)
{
	int status;

	fflush(stdout);
	while (count--) {
		long pid = raw ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork();

		if (pid < 0)
			err(1, "fork");
		if (!pid) {
			take_steps(steps);
			_exit(0);
		}
	}
	while (wait(&status) > 0) {
		if (status)
			errx(1, "a child ended with status %#x", status);
	}
}

static int is(const char *step, const char *name)
{
	return !strncmp(step, name, strlen(name)) && strchr("=", step[strlen(name)]);
}

/* Returns whether it has had the remaining steps taken. */
static int hand_over(const char *step, long count, char **rest)
{
	if (is(step, "threads")) {
		run_threads(count, rest);
	} else if (is(step, "forks") || is(step, "clones")) {
		run_processes(count, rest, is(step, "clones"));
	} else if (is(step, "threads-in-turn")) {
		while (count--)
			run_threads(1, rest);
	} else if (is(step, "forks-in-turn")) {
		while (count--)
			run_processes(1, rest, 0);
	} else if (is(step, "exec")) {
		execvp(*rest, rest);
		err(1, "%s", *rest);
	} else {
		return 0;
	}
	return 1;
}

static void take_step(const char *step, long count)
{
	if (is(step, "spans"))
		make_spans(count);
	else if (is(step, "syncs"))
		make_syncs(count);
	else if (is(step, "recurse"))
		recurse(count);
	else if (is(step, "sleep"))
		timed_sleep(count);
	else if (is(step, "nap"))
		usleep(count);
	else if (is(step, "meet"))
		pthread_barrier_wait(&everyone);
	else if (is(step, "pause"))
		pause_for_line();
	else if (is(step, "idle"))
		start_idlers(count);
	else if (is(step, "raise"))
		raise((int)count);
	else if (is(step, "close"))
		closefrom(STDERR_FILENO + 1);
	else if (is(step, "jail"))
		lose_sight_of_proc();
	else
		hit(step);
}

static void *take_steps(void *steps)
{
	char **step;

	for (step = (char **)steps; *step; step++) {
		const char *equals = strchr(*step, '=');
		long count = equals ? number(equals + 1) : 0;

		if (hand_over(*step, count, step + 1))
			break;
		take_step(*step, count);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	take_steps(argv + !!argc);
	return 0;
}
