// SPDX-License-Identifier: GPL-2.0
/*
 * Threads take turns on one CPU. A turn is some calls of getppid() and one of sched_yield(), in
 * which the thread waits with a span open. The yield is timed apart, from one thread's enter to
 * the next one's exit, since it is the call that may find the CPU's tables set for another thread.
 */
#include <limits.h>
#include <linux/futex.h>

#include "scale.h"

#define CALLS		10	/* in a turn, the yield included */
#define LEAST_TURNS	500	/* in a round, so that a few threads still use many keys */
#define ROUNDS		3	/* an interrupt seldom lands in the same turn of all */
#define STACK_BYTES	(32 << 10)

/* Instructions, each the least of the rounds. */
struct turn {
	long yield, rest;
};

static long nr_threads, nr_turns, next_turn, yielded_at;
static struct turn *turns;
static int running;

static void take_turn(void)
{
	long turn = next_turn++ % nr_turns, took;

	keep_least(&turns[turn].rest, time_getppids(turn * CALLS + 1, CALLS - 1));
	yielded_at = instructions();
	call(SYS_sched_yield, turn * CALLS, 0, 0);
	took = instructions() - yielded_at;
	keep_least(&turns[next_turn % nr_turns].yield, took);
}

static void *follow(void *arg)
{
	for (;;) {
		while (running)
			take_turn();
		call(SYS_futex, (long)&running, FUTEX_WAIT_PRIVATE, 0);
	}
	return arg;
}

static void run_round(void)
{
	for (long turn = 0; turn < nr_turns; turn += nr_threads)
		take_turn();
}

static void run_rounds(const char *pair, struct turn *results)
{
	pair_add(pair);
	turns = results;
	running = true;
	call(SYS_futex, (long)&running, FUTEX_WAKE_PRIVATE, INT_MAX);
	run_round();
	memset(turns, 0, nr_turns * sizeof(*turns));
	pair_count_from_here();
	for (int round = 0; round < ROUNDS; round++)
		run_round();
	pair_expect_timed(nr_threads - 1);
	/* The others go to sleep, or they would run on whenever this thread waits. */
	running = false;
	call(SYS_sched_yield, 0, 0, 0);
	pair_del();
}

static void *allocate(size_t count, size_t size)
{
	void *memory = calloc(count, size);

	if (!memory)
		err(1, "calloc");
	return memory;
}

static void start_threads(void)
{
	static char *stacks;
	pthread_attr_t attributes;
	pthread_t thread;

	/* One mapping for all: making one for each would take longer than the measurement. */
	stacks = allocate(nr_threads, STACK_BYTES);
	pthread_attr_init(&attributes);
	for (long i = 1; i < nr_threads; i++) {
		pthread_attr_setstack(&attributes, stacks + i * STACK_BYTES, STACK_BYTES);
		errno = pthread_create(&thread, &attributes, follow, NULL);
		if (errno)
			err(1, "cannot start thread %ld", i);
	}
}

static void compare(const char *pair, const struct turn *timed, const struct turn *bare)
{
	bool keyed = strstr(pair, "key=");
	long yield = 0, rest = 0;

	for (long i = 0; i < nr_turns; i++) {
		yield += timed[i].yield - bare[i].yield;
		rest += timed[i].rest - bare[i].rest;
	}
	figure(keyed ? "keys" : "threads", pair, (double)(yield + rest) / nr_turns / CALLS);
	if (!keyed)
		figure("threads-yield", pair, (double)yield / nr_turns);
}

void measure_threads(long threads, char **pairs)
{
	struct turn *bare, *timed;

	if (!threads)
		errx(2, "there must be a thread");
	nr_threads = threads;
	nr_turns = (LEAST_TURNS + threads - 1) / threads * threads;
	bare = allocate(nr_turns, sizeof(*bare));
	timed = allocate(nr_turns, sizeof(*timed));
	start_threads();
	run_rounds(NULL, bare);
	for (; *pairs; pairs++) {
		run_rounds(*pairs, timed);
		compare(*pairs, timed, bare);
	}
	free(bare);
	free(timed);
}
