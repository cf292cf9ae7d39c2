// SPDX-License-Identifier: GPL-2.0
/*
 * Holds threads between two lists of fixture commands. Prints a line when all have run the
 * first, and lets them run the second when it reads a line.
 */
#include "helper.h"

#define MAX_THREADS 1024

static pthread_barrier_t barrier;

static void *work(void *arg)
{
	char **commands = arg;

	fixture(commands[0]);
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	fixture(commands[1]);
	return NULL;
}

int main(int argc, char **argv)
{
	static pthread_t threads[MAX_THREADS];
	long count, i;

	if (argc != 4)
		errx(2, "usage: threads COUNT FIRST THEN");
	count = number(argv[1]);
	if (count > MAX_THREADS)
		errx(2, "at most %d threads", MAX_THREADS);

	pthread_barrier_init(&barrier, NULL, (unsigned int)count + 1);
	for (i = 0; i < count; i++)
		threads[i] = start_thread(work, &argv[2]);
	pthread_barrier_wait(&barrier);
	if (puts("ready") == EOF || fflush(stdout))
		err(1, "stdout");
	if (getchar() == EOF)
		errx(1, "the threads were never released");
	pthread_barrier_wait(&barrier);
	for (i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
