// SPDX-License-Identifier: GPL-2.0
/*
 * scale COLUMN EXPERIMENT NUMBER PAIR...
 *
 * Runs in an -icount guest with the module loaded, and prints a line for each figure: its table,
 * row, COLUMN and value, with tabs between. The output must go to a file, since a reader's system
 * calls would be timed too.
 */
#include <sched.h>

#include "scale.h"

static const struct {
	const char *name;
	void (*measure)(long number, char **pairs);
} experiments[] = {
	{ "threads", measure_threads },
	{ "cpus", measure_cpus },
	{ "others", measure_others },
	{ "nested", measure_nested },
	{ "migration", measure_migration },
	{ "switches", measure_switches },
	{ "memory", measure_memory },
	{ "reading", measure_reading },
	{ "command", measure_command },
};

static const char *usual_column;

void figure_in(const char *table, const char *row, const char *column, double value)
{
	printf("%s\t%s\t%s\t%.1f\n", table, row, column, value);
}

void figure(const char *table, const char *row, double value)
{
	figure_in(table, row, usual_column, value);
}

int main(int argc, char **argv)
{
	const struct sched_param priority = { .sched_priority = 1 };

	if (argc < 5)
		errx(2, "usage: scale COLUMN EXPERIMENT NUMBER PAIR...");
	usual_column = argv[1];
	/* Lets the parent reach its wait. */
	usleep(100000);
	/* No thread then preempts another, so they run in the same order every time. */
	if (sched_setscheduler(0, SCHED_FIFO, &priority))
		err(1, "sched_setscheduler");
	use_cpu(0);
	for (size_t i = 0; i < sizeof(experiments) / sizeof(*experiments); i++) {
		if (!strcmp(argv[2], experiments[i].name)) {
			experiments[i].measure(number(argv[3]), argv + 4);
			return 0;
		}
	}
	errx(2, "no experiment '%s'", argv[2]);
}
