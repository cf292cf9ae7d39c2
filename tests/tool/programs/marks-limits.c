// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: marks-limits interrupt | interrupt-once | jump | kill | silent | names | crowds
 *
 * Puts marks where they are least comfortable, and prints how often it did. The first four use
 * x86's trap flag to cut in after each instruction of a span.
 */
#include <err.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <x86intrin.h>

#include <pairlat/marks.h>

#define TRAP_FLAG	0x100
#define ROUNDS		20
#define NAMES		4100
#define CROWDS		100L
#define CROWD		24

static volatile long traps, chosen_trap;
static pthread_barrier_t crowd;
static sigjmp_buf escape;

static __attribute__((__noinline__)) void span(void)
{
	PAIRLAT_ENTER(work);
	PAIRLAT_EXIT(work);
}

/* A thread's first mark blocks signals, which a trap would not survive. */
static void set_up_thread(void)
{
	PAIRLAT_ENTER(first);
	PAIRLAT_EXIT(first);
}

static void stepped_span(void)
{
	__writeeflags(__readeflags() | TRAP_FLAG);
	span();
	__writeeflags(__readeflags() & ~TRAP_FLAG);
}

static void mark_in_handler(int number __attribute__((__unused__)))
{
	traps++;
	span();
}

static void mark_once_in_handler(int number __attribute__((__unused__)))
{
	if (++traps == chosen_trap)
		span();
}

static void jump_from_handler(int number __attribute__((__unused__)))
{
	if (++traps == chosen_trap)
		siglongjmp(escape, 1);
}

static void die_in_handler(int number __attribute__((__unused__)))
{
	if (++traps == chosen_trap)
		raise(SIGKILL);
}

static void handle_traps(void (*handler)(int))
{
	const struct sigaction action = { .sa_handler = handler };

	sigaction(SIGTRAP, &action, NULL);
}

static long interrupt(void)
{
	handle_traps(mark_in_handler);
	for (int round = 0; round < ROUNDS; round++)
		stepped_span();
	return ROUNDS + traps;
}

/* Each span is interrupted one instruction later, and follows an enter that has no exit. */
static long interrupt_once(void)
{
	handle_traps(mark_once_in_handler);
	do {
		PAIRLAT_ENTER(work);
		chosen_trap++;
		traps = 0;
		stepped_span();
	} while (traps >= chosen_trap);
	return chosen_trap;
}

/* Each span is left one instruction later, and is followed by a whole one. */
static long jump(void)
{
	handle_traps(jump_from_handler);
	do {
		span();
		chosen_trap++;
		traps = 0;
		if (!sigsetjmp(escape, 1))
			stepped_span();
	} while (traps == chosen_trap);
	return chosen_trap;
}

/* Likewise, each in a process of its own. */
static long kill_each(void)
{
	int status;

	handle_traps(die_in_handler);
	do {
		chosen_trap++;
		if (!fork()) {
			span();
			stepped_span();
			_exit(0);
		}
		if (wait(&status) < 0)
			err(1, "fork");
	} while (status == SIGKILL);
	return status ? -1 : chosen_trap;
}

/* Any system call but the last kills it. Even the mark's name is new. */
static long silent(void)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
	};
	const struct sock_fprog filter = { sizeof(code) / sizeof(*code), code };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
		err(1, "seccomp");
	for (int i = 0; i < 1000; i++)
		span();
	_exit(0);
}

/* As one of many marks would, which would take long to compile. */
static void numbered_span(long number)
{
	__u32 mark = PL_MARKS_UNKNOWN;
	char name[32];

	snprintf(name, sizeof(name), "work%ld", number);
	pl_marks_enter(&mark, name);
	pl_marks_exit(&mark, name);
}

static long names(void)
{
	for (int i = 0; i < NAMES; i++)
		numbered_span(i);
	return NAMES;
}

static void *join_crowd(void *number)
{
	numbered_span(*(long *)number);
	pthread_barrier_wait(&crowd);
	return NULL;
}

/* Crowds of threads come and go. In each, no two use the same name. */
static long crowds(void)
{
	pthread_t threads[CROWD];
	long numbers[CROWD];

	pthread_barrier_init(&crowd, NULL, CROWD);
	for (long round = 0; round < CROWDS; round++) {
		for (long i = 0; i < CROWD; i++) {
			numbers[i] = (i + round * 7) % CROWDS;
			if (pthread_create(&threads[i], NULL, join_crowd, &numbers[i]))
				errx(1, "cannot start a thread");
		}
		for (long i = 0; i < CROWD; i++)
			pthread_join(threads[i], NULL);
	}
	return CROWDS * CROWD;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		long (*run)(void);
	} ways[] = {
		{ "interrupt", interrupt }, { "interrupt-once", interrupt_once }, { "jump", jump },
		{ "kill", kill_each }, { "silent", silent }, { "names", names },
		{ "crowds", crowds },
	};

	set_up_thread();
	for (size_t i = 0; argc == 2 && i < sizeof(ways) / sizeof(*ways); i++)
		if (!strcmp(argv[1], ways[i].name))
			return printf("%ld\n", ways[i].run()) < 0;
	errx(2, "name one way");
}
