// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a subject on fresh tables, with a worker pinned to each core.
 *
 * The cycle counter cuts time into batches, so workers need not talk to each
 * other in one. In a round's first batch one works, and in its second all do.
 * Working or waiting, each keeps looking at the time: a gap means that it lost
 * its core, and spoils the round.
 */
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

/* Both grow with the cores, as a stride under the contended lock does. */
#define BATCH_TICKS	((u64)tsc_khz * CORES / 10)
#define GAP_TICKS	(BATCH_TICKS / 10)
#define WARM_UP_PAIRS	8192
#define WAIT_PAUSES	32

struct batch {
	u64 ticks, pairs;
	bool unbroken;
};

struct worker {
	struct task_struct task;
	unsigned int cpu;
	pthread_t thread;
	u64 pairs;
	struct batch alone[TRIAL_ROUNDS], together[TRIAL_ROUNDS];
} SHIM_ATTRIBUTE(__aligned__(PAGE_SIZE));

/* All that the control's processes share. Each writes only its own pages in a batch. */
static struct board {
	pthread_barrier_t ready;
	u64 origin;
	struct worker workers[CORES];
} *board;

static const struct subject *timed;

/* Moves the caller to the @nth of the cores that it may use. */
static void pin(unsigned int nth)
{
	cpu_set_t set;

	if (sched_getaffinity(0, sizeof(set), &set))
		err(1, "sched_getaffinity");
	for (int core = 0, seen = 0; core < CPU_SETSIZE; core++) {
		if (CPU_ISSET(core, &set) && seen++ != nth)
			CPU_CLR(core, &set);
	}
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "cannot have core %u of %u", nth + 1, CORES);
}

static unsigned int lone_cpu(unsigned int round)
{
	return round % CORES;
}

static struct batch run_batch(struct worker *worker, u64 from, bool working)
{
	u64 start = rdtsc_ordered(), now = start, end = from + BATCH_TICKS;
	struct batch batch = { .unbroken = start - from < GAP_TICKS };

	while (now < end) {
		u64 before = now;

		if (working) {
			batch.pairs += timed->stride(worker->pairs + batch.pairs);
		} else {
			/* Holds the core against other work, yet leaves most of it to a sibling. */
			for (int i = 0; i < WAIT_PAUSES; i++)
				__builtin_ia32_pause();
		}
		now = rdtsc_ordered();
		if (now - before > GAP_TICKS)
			batch.unbroken = false;
	}
	batch.ticks = now - start;
	worker->pairs += batch.pairs;
	return batch;
}

static void *work(void *arg)
{
	struct worker *worker = arg;
	u64 from;

	pin(worker->cpu);
	worker->task = (struct task_struct){ .pid = 100 + worker->cpu, .tgid = 100, .comm = "job" };
	shim.cpu = worker->cpu;
	shim.task = &worker->task;
	while (worker->pairs < WARM_UP_PAIRS)
		worker->pairs += timed->stride(worker->pairs);

	pthread_barrier_wait(&board->ready);
	/* The first to get here sets the schedule. One that is late skips what it has missed. */
	cmpxchg(&board->origin, 0, rdtsc_ordered());
	from = READ_ONCE(board->origin);
	for (int i = 0; i < TRIAL_ROUNDS; i++, from += 2 * BATCH_TICKS) {
		worker->alone[i] = run_batch(worker, from, lone_cpu(i) == worker->cpu);
		worker->together[i] = run_batch(worker, from + BATCH_TICKS, true);
	}
	return NULL;
}

/* Starts a process in which @nr workers share one set of tables. */
static void spawn(struct worker *workers, unsigned int nr)
{
	pid_t pid = fork();
	u64 pairs = 0;

	if (pid < 0)
		err(1, "fork");
	if (pid)
		return;
	/* Or it would wait for ever for a process that has failed. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	timed->set_up(&timed->spec);
	for (int i = 0; i < nr; i++) {
		errno = pthread_create(&workers[i].thread, NULL, work, &workers[i]);
		if (errno)
			err(1, "pthread_create");
	}
	for (int i = 0; i < nr; i++) {
		pthread_join(workers[i].thread, NULL);
		pairs += workers[i].pairs;
	}
	timed->audit(pairs);
	_exit(0);
}

static double pair_ns(const struct batch *batch)
{
	return 1e6 * batch->ticks / tsc_khz / batch->pairs;
}

static bool read_round(unsigned int nr, struct round *round)
{
	round->together = 0;
	for (int cpu = 0; cpu < CORES; cpu++) {
		const struct worker *worker = &board->workers[cpu];

		if (!worker->alone[nr].unbroken || !worker->together[nr].unbroken)
			return false;
		round->together += pair_ns(&worker->together[nr]) / CORES;
	}
	round->alone = pair_ns(&board->workers[lone_cpu(nr)].alone[nr]);
	return true;
}

unsigned int trial_run(const struct subject *subject, enum layout layout,
		       struct round rounds[TRIAL_ROUNDS])
{
	unsigned int per_process = layout == THREADS ? CORES : 1, kept = 0;
	pthread_barrierattr_t shared;
	int status;

	timed = subject;
	board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		     -1, 0);
	if (board == MAP_FAILED)
		err(1, "mmap");
	pthread_barrierattr_init(&shared);
	pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
	pthread_barrier_init(&board->ready, &shared, CORES);
	for (int cpu = 0; cpu < CORES; cpu++)
		board->workers[cpu].cpu = cpu;

	for (int cpu = 0; cpu < CORES; cpu += per_process)
		spawn(&board->workers[cpu], per_process);
	while (wait(&status) > 0) {
		if (status)
			errx(1, "%s: a worker failed, with wait status %#x", subject->name, status);
	}
	for (int i = 0; i < TRIAL_ROUNDS; i++)
		kept += read_round(i, &rounds[kept]);
	munmap(board, sizeof(*board));
	return kept;
}
