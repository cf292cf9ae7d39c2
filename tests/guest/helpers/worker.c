// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: worker WORKERS ROUNDS STEP...
 *
 * Forks workers, each bound to CPU 0 and called "waiter", that take these steps in each round:
 *
 *	begin, end	a span of the fixture's op "a"; spans may nest
 *	spin=MS		uses that much CPU time
 *	compete=MS	likewise, while a thread called "rival" faults pages in on the same CPU
 *	sleep=MS	in clock_nanosleep()
 *	wait=MS		in rt_sigtimedwait(), which fails with EAGAIN
 *	outlast=MS	likewise, for that much longer than all that went before
 *	touch=PAGES	faults in new pages
 *	move		goes to the other of CPUs 0 and 1
 *	stop		prints its tid, and stops until SIGCONT
 *
 * For each span it prints what the kernel's own accounts say, as NAME=INNER:OUTER. INNER was read
 * just inside the span, and OUTER just outside it.
 */
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "helper.h"

/* Every step has one signature, and some take no amount. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define MS		1000000L
#define SECOND		(1000 * MS)
#define MAX_DEPTH	8

enum { WALL, ONCPU, RUNQ, FAULTS, SWITCHES, ACCOUNTS };

static struct {
	long outer[ACCOUNTS], inner[ACCOUNTS];
} begun[MAX_DEPTH];

static int depth, schedstat;
static long born;
static atomic_bool competing;
static sem_t contest;

static long now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * SECOND + time.tv_nsec;
}

static void read_accounts(long *accounts)
{
	struct rusage usage;
	char text[80] = "";

	if (pread(schedstat, text, sizeof(text) - 1, 0) <= 0 || getrusage(RUSAGE_THREAD, &usage))
		err(1, "the thread's accounts");
	accounts[RUNQ] = strtol(text + strcspn(text, " "), NULL, 10);
	accounts[FAULTS] = usage.ru_minflt + usage.ru_majflt;
	accounts[SWITCHES] = usage.ru_nvcsw + usage.ru_nivcsw;
	accounts[ONCPU] = now(CLOCK_THREAD_CPUTIME_ID);
	accounts[WALL] = now(CLOCK_MONOTONIC);
}

static void begin(long amount)
{
	if (depth == MAX_DEPTH)
		errx(2, "spans nest %d deep at most", MAX_DEPTH);
	read_accounts(begun[depth].outer);
	fixture("enter a");
	read_accounts(begun[depth++].inner);
}

static void end(long amount)
{
	static const char * const names[] = {
		"wall", "oncpu", "runq", "page-faults", "context-switches",
	};
	long inner[ACCOUNTS], outer[ACCOUNTS];

	if (!depth--)
		errx(2, "no span is open");
	read_accounts(inner);
	fixture("exit a");
	read_accounts(outer);
	printf("tid=%d", gettid());
	for (int i = 0; i < ACCOUNTS; i++)
		printf(" %s=%ld:%ld", names[i], inner[i] - begun[depth].inner[i],
		       outer[i] - begun[depth].outer[i]);
	putchar('\n');
}

static void spin(long ms)
{
	long until = now(CLOCK_THREAD_CPUTIME_ID) + ms * MS;

	while (now(CLOCK_THREAD_CPUTIME_ID) < until)
		;
}

static void touch(long pages)
{
	long size = pages * getpagesize();
	char *memory = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	/* A huge page would take one fault for many. */
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (long at = 0; at < size; at += getpagesize())
		memory[at] = 1;
	munmap(memory, size);
}

static void *rival(void *arg)
{
	while (!sem_wait(&contest) || errno == EINTR) {
		while (competing)
			touch(8);
	}
	return arg;
}

static void compete(long ms)
{
	competing = true;
	sem_post(&contest);
	spin(ms);
	competing = false;
}

static void sleep_for(long ms)
{
	usleep(ms * 1000);
}

static void wait_for(long ms)
{
	struct timespec time = { ms / 1000, ms % 1000 * MS };
	sigset_t none;

	sigemptyset(&none);
	if (sigtimedwait(&none, NULL, &time) >= 0 || errno != EAGAIN)
		err(1, "sigtimedwait");
}

static void outlast(long ms)
{
	wait_for((now(CLOCK_MONOTONIC) - born) / MS + ms);
}

static void bind_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set) || sched_getcpu() != cpu)
		err(1, "CPU %d", cpu);
}

static void move(long amount)
{
	bind_to(!sched_getcpu());
}

static void stop(long amount)
{
	if (printf("%d\n", gettid()) < 0 || fflush(stdout) || raise(SIGSTOP))
		err(1, "stop");
}

static void take_step(const char *step)
{
	static const struct {
		const char *name;
		void (*take)(long amount);
	} steps[] = {
		{ "begin", begin }, { "end", end }, { "spin", spin }, { "compete", compete },
		{ "sleep", sleep_for }, { "wait", wait_for }, { "outlast", outlast },
		{ "touch", touch }, { "move", move }, { "stop", stop },
	};
	size_t length = strcspn(step, "=");

	for (size_t i = 0; i < sizeof(steps) / sizeof(*steps); i++) {
		if (strlen(steps[i].name) == length && !strncmp(step, steps[i].name, length)) {
			steps[i].take(step[length] ? number(step + length + 1) : 0);
			return;
		}
	}
	errx(2, "no step is called '%s'", step);
}

static int work(long rounds, char **steps)
{
	/* A test that fails kills only the parent. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	born = now(CLOCK_MONOTONIC);
	schedstat = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
	if (schedstat < 0)
		err(1, "schedstat");
	sem_init(&contest, 0, 0);
	/* Inherited, so that the rival has its name before it first runs. */
	prctl(PR_SET_NAME, "rival");
	start_thread(rival, NULL);
	prctl(PR_SET_NAME, "waiter");
	while (rounds--) {
		for (char **step = steps; *step; step++)
			take_step(*step);
	}
	return fflush(stdout) != 0;
}

int main(int argc, char **argv)
{
	int status, failed = 0;

	if (argc < 4)
		errx(2, "usage: worker WORKERS ROUNDS STEP...");
	bind_to(0);
	for (long left = number(argv[1]); left; left--) {
		pid_t pid = fork();

		if (pid < 0)
			err(1, "fork");
		if (!pid)
			return work(number(argv[2]), argv + 3);
	}
	while (wait(&status) > 0)
		failed |= status;
	return failed != 0;
}
