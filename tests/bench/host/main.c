// SPDX-License-Identifier: GPL-2.0
/* Repeats trials until each subject has enough unbroken rounds, and prints their medians. */
#include <err.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

#define ROUNDS		120
/* From one trial, so that no one moment or placing in memory decides a figure. */
#define MAX_SHARE	(ROUNDS / 5)
#define GIVE_UP_SECONDS	120

static struct series {
	double alone[ROUNDS], together[ROUNDS];
	double rise[ROUNDS];	/* in percent; within a round, so that slow drift cancels */
	unsigned int nr;
} results[NR_SUBJECTS][NR_LAYOUTS];

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

/* Reads both clocks at one moment: again, if anything came between. */
static double read_clocks(u64 *ticks)
{
	double before;

	do {
		before = seconds();
		*ticks = rdtsc_ordered();
	} while (seconds() - before > 0.00001);
	return before;
}

static unsigned int measure_khz(void)
{
	double start, end;
	u64 from, to;

	start = read_clocks(&from);
	usleep(20000);
	end = read_clocks(&to);
	return (to - from) / (end - start) / 1e3;
}

/* Runs one more trial if the series needs it, and returns whether it is complete. */
static bool extend(unsigned int subject, enum layout layout)
{
	struct series *series = &results[subject][layout];
	struct round rounds[TRIAL_ROUNDS];
	unsigned int nr;

	if (series->nr == ROUNDS)
		return true;
	nr = trial_run(&subjects[subject], layout, rounds);
	/* The last ones, when the caches were warmest. */
	for (int taken = 0; nr && taken < MAX_SHARE && series->nr < ROUNDS; taken++) {
		const struct round *round = &rounds[--nr];

		series->alone[series->nr] = round->alone;
		series->together[series->nr] = round->together;
		series->rise[series->nr++] = 100 * (round->together / round->alone - 1);
	}
	return series->nr == ROUNDS;
}

static int compare(const void *a, const void *b)
{
	double left = *(const double *)a, right = *(const double *)b;

	return (left > right) - (left < right);
}

static double quartile(double values[ROUNDS], unsigned int nr)
{
	qsort(values, ROUNDS, sizeof(*values), compare);
	return values[ROUNDS * nr / 4];
}

static void print_series(struct series *series)
{
	printf(" %.1f | %.1f |", quartile(series->alone, 2), quartile(series->together, 2));
	printf(" %+.1f%% (%+.1f to %+.1f) |", quartile(series->rise, 2), quartile(series->rise, 1),
	       quartile(series->rise, 3));
}

/*
 * A lone thread still has to fetch what the others wrote in the round before,
 * which flatters the rise. The control's times are free of that.
 */
static void print_table(void)
{
	printf("| ns for a pair | 1 thread | %d threads | Rise ", CORES);
	printf("| 1 process | %d processes | Rise |\n", CORES);
	puts("|---|--:|--:|--:|--:|--:|--:|");
	for (int i = 0; i < NR_SUBJECTS; i++) {
		printf("| %s |", subjects[i].name);
		print_series(&results[i][THREADS]);
		print_series(&results[i][PROCESSES]);
		putchar('\n');
	}
	printf("\nMedians of %d rounds, with quartiles in brackets. Every pair was counted.\n",
	       ROUNDS);
	puts("Threads share the tables. Processes share nothing, and are the control.");
}

int main(void)
{
	double start = seconds();
	bool complete;

	tsc_khz = measure_khz();
	do {
		if (seconds() - start > GIVE_UP_SECONDS)
			errx(1, "too busy: in %d s, %d cores were too seldom free at once",
			     GIVE_UP_SECONDS, CORES);
		complete = true;
		for (int i = 0; i < NR_SUBJECTS; i++) {
			complete &= extend(i, THREADS);
			complete &= extend(i, PROCESSES);
		}
	} while (!complete);
	print_table();
	return 0;
}
