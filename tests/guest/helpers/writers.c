// SPDX-License-Identifier: GPL-2.0
/* Starts threads that each write the same text to a file, once, and waits for them. */
#include "helper.h"

#define MAX_THREADS 1024

static void *work(void *arg)
{
	char **words = arg;

	write_file(words[0], words[1]);
	return NULL;
}

int main(int argc, char **argv)
{
	static pthread_t threads[MAX_THREADS];
	long count, i;

	if (argc != 4)
		errx(2, "usage: writers COUNT FILE TEXT");
	count = number(argv[1]);
	if (count > MAX_THREADS)
		errx(2, "at most %d threads", MAX_THREADS);
	for (i = 0; i < count; i++)
		threads[i] = start_thread(work, &argv[2]);
	for (i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
