// SPDX-License-Identifier: GPL-2.0
/*
 * Executes itself COUNT times, each from a second thread, which takes over the leader's tid on
 * the way. The fixture's span "a" is open across each.
 */
#include "helper.h"

static long left;

static void *exec_again(void *name)
{
	char count[24];

	(void)snprintf(count, sizeof(count), "%ld", left - 1);
	/* Dead leaders keep their slots until RCU frees them: do not let many pile up. */
	fixture(left % 16 ? "enter a" : "reap; enter a");
	execl("/proc/self/exe", name, count, "again", NULL);
	err(1, "exec");
}

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(2, "usage: exec-chain COUNT");
	if (argc > 2)
		fixture("exit a");
	left = number(argv[1]);
	if (left)
		pthread_join(start_thread(exec_again, argv[0]), NULL);
	return 0;
}
