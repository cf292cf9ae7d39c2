// SPDX-License-Identifier: GPL-2.0
/* One thread in a loop of calls: on each of many CPUs, among other pairs, and inside a span. */
#include "scale.h"

#define BATCHES	5
#define CALLS	100

/* Instructions for each call, in the quickest batch. */
static double loop_cost(void)
{
	long least = 0;

	for (int batch = 0; batch < BATCHES; batch++)
		keep_least(&least, time_getppids(0, CALLS));
	return (double)least / CALLS;
}

/* The cost on the dearest of @cpus, once all have been used. */
static double cost_with(const char *pair, long cpus)
{
	double most = 0;

	pair_add(pair);
	pair_count_from_here();
	for (int cpu = 0; cpu < cpus; cpu++) {
		use_cpu(cpu);
		time_getppids(0, CALLS);
	}
	for (int cpu = 0; cpu < cpus; cpu++) {
		double cost;

		use_cpu(cpu);
		cost = loop_cost();
		if (cost > most)
			most = cost;
	}
	pair_expect_timed(0);
	use_cpu(0);
	pair_del();
	return most;
}

void measure_cpus(long cpus, char **pairs)
{
	double bare = cost_with(NULL, cpus);

	for (; *pairs; pairs++)
		figure("cpus", *pairs, cost_with(*pairs, cpus) - bare);
}

/* Adds @others pairs, whose words are the lines of standard input. They stay. */
static void add_others(long others)
{
	char words[200], command[256];

	for (long i = 0; i < others; i++) {
		if (!fgets(words, sizeof(words), stdin))
			errx(1, "the input has %ld pairs, not %ld", i, others);
		words[strcspn(words, "\n")] = '\0';
		snprintf(command, sizeof(command), "add %s name=other%ld", words, i);
		write_file(CONTROL, command);
	}
	data_read();
	if (data_sum("pair ", NULL) != others)
		errx(1, "data has %ld pairs, not %ld", data_sum("pair ", NULL), others);
}

void measure_others(long others, char **pairs)
{
	double bare = cost_with(NULL, 1), theirs;

	add_others(others);
	theirs = cost_with(NULL, 1);
	figure("together", "the other pairs alone", theirs - bare);
	for (; *pairs; pairs++) {
		double cost = cost_with(*pairs, 1);

		figure("others", *pairs, cost - theirs);
		figure("together", *pairs, cost - bare);
	}
}

void measure_nested(long spans, char **pairs)
{
	double bare = cost_with(NULL, 1);
	char command[256];

	for (long i = 0; i < spans; i++) {
		snprintf(command, sizeof(command), "add " RENAMING " name=outer%ld", i);
		write_file(CONTROL, command);
	}
	rename_thread();
	for (; *pairs; pairs++)
		figure("nested", *pairs, cost_with(*pairs, 1) - bare);
	data_read();
	if (data_sum("ledger pair=outer", "open") != spans)
		errx(1, "the outer spans did not stay open");
}
