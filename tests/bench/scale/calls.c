// SPDX-License-Identifier: GPL-2.0
/* System calls, counted as they return. Only one thread runs at a time. */
#include <linux/futex.h>
#include <sched.h>
#include <sys/prctl.h>

#include "scale.h"

static long returned[512], all_returned;

long call(long nr, long a, long b, long c)
{
	long result = syscall(nr, a, b, c, 0L);

	returned[nr]++;
	all_returned++;
	return result;
}

long calls_returned(long nr)
{
	return nr == ANY_CALL ? all_returned : returned[nr];
}

/* Returns the instructions that @count calls take. Each has a new key as its unused argument. */
long time_getppids(long first_key, int count)
{
	long start = instructions();

	for (int i = 0; i < count; i++)
		call(SYS_getppid, first_key + i, 0, 0);
	return instructions() - start;
}

/* Moves this thread, and returns the instructions that it took. */
long use_cpu(int cpu)
{
	cpu_set_t set;
	long start;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	start = instructions();
	if (call(SYS_sched_setaffinity, 0, sizeof(set), (long)&set))
		err(1, "cannot move to CPU %d", cpu);
	return instructions() - start;
}

/* Ends this thread's span of a pair with the words RENAMING, if it has one, and starts the next. */
void rename_thread(void)
{
	if (call(SYS_prctl, PR_SET_NAME, (long)"scale", 0))
		err(1, "cannot rename the thread");
}

void baton_pass(int *baton)
{
	__atomic_store_n(baton, 1, __ATOMIC_RELEASE);
	call(SYS_futex, (long)baton, FUTEX_WAKE_PRIVATE, 1);
}

void baton_await(int *baton)
{
	while (!__atomic_exchange_n(baton, 0, __ATOMIC_ACQUIRE))
		call(SYS_futex, (long)baton, FUTEX_WAIT_PRIVATE, 0);
}
