// SPDX-License-Identifier: GPL-2.0
/* Runs fixture commands in a thread that then dies, and others in its tid's next owner. */
#include "helper.h"

static pid_t tid;

static void *first_owner(void *commands)
{
	tid = gettid();
	fixture(commands);
	return NULL;
}

static void *next_owner(void *commands)
{
	if (gettid() != tid)
		return NULL;
	fixture(commands);
	return commands;
}

int main(int argc, char **argv)
{
	void *ran = NULL;
	char before[16];
	int tries;

	if (argc != 3)
		errx(2, "usage: reuse-tid FIRST THEN");
	pthread_join(start_thread(first_owner, argv[1]), NULL);
	(void)snprintf(before, sizeof(before), "%d", tid - 1);

	/* A join can return before the kernel has let go of the tid. */
	for (tries = 0; tries < 10000 && !ran; tries++) {
		write_file("/proc/sys/kernel/ns_last_pid", before);
		pthread_join(start_thread(next_owner, argv[2]), &ran);
	}
	if (!ran)
		errx(1, "tid %d never came round again", tid);
	return 0;
}
