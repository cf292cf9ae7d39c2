/* SPDX-License-Identifier: GPL-2.0 */
/* What the experiments share. Any failure ends the program, with a message. */
#ifndef SCALE_H
#define SCALE_H

#include <stdbool.h>
#include <sys/syscall.h>

#include "helper.h"

#define CONTROL		"/sys/kernel/debug/pairlat/control"
#define DATA		"/sys/kernel/debug/pairlat/data"
/* A pair whose spans a thread can hold open for as long as it likes. */
#define RENAMING	"enter=task_rename exit=task_rename"

/* Under QEMU's -icount, the TSC counts the instructions of all CPUs. */
static inline long instructions(void)
{
	return __builtin_ia32_rdtsc();
}

static inline void keep_least(long *least, long value)
{
	if (!*least || value < *least)
		*least = value;
}

/* main.c */
void figure(const char *table, const char *row, double value);
void figure_in(const char *table, const char *row, const char *column, double value);

/* calls.c: system calls that are counted, as the answer to check the module's against. */
long call(long nr, long a, long b, long c);
long calls_returned(long nr);
long time_getppids(long first_key, int count);
long use_cpu(int cpu);
void rename_thread(void);
void baton_pass(int *baton);
void baton_await(int *baton);

#define ANY_CALL	(-1)

/* pair.c: the pair under test. With NULL for its words there is none, and nothing to check. */
void pair_add(const char *words);
void pair_del(void);
void pair_count_from_here(void);
void pair_expect_timed(long least_open);
long data_read(void);
long data_sum(const char *record, const char *word);

/* The experiments. Each takes a number, and the words of some pairs up to a NULL. */
void measure_threads(long threads, char **pairs);
void measure_cpus(long cpus, char **pairs);
void measure_others(long others, char **pairs);
void measure_nested(long spans, char **pairs);
void measure_migration(long samples, char **pairs);
void measure_switches(long samples, char **counters);
void measure_memory(long cpus, char **pairs);
void measure_reading(long rows, char **pairs);
void measure_command(long output, char **words);

#endif /* SCALE_H */
