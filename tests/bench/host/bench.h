/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include "lib/rig.h"

#define CORES		SHIM_CPUS
#define TRIAL_ROUNDS	128

/* A way to time a pair. A process sets up only one, once. */
struct subject {
	const char *name;
	void (*set_up)(const struct rig_spec *spec);
	/* Makes a few microseconds of pairs, after the thread's @done, and returns how many. */
	unsigned int (*stride)(u64 done);
	/* Exits unless exactly @pairs were counted. */
	void (*audit)(u64 pairs);
	struct rig_spec spec;
};

#define NR_SUBJECTS	4
extern const struct subject subjects[NR_SUBJECTS];

enum layout {
	THREADS,	/* of one process, with one set of tables */
	PROCESSES,	/* each with its own: the control */
	NR_LAYOUTS
};

/* Nanoseconds for a pair, in two batches that ran back to back. */
struct round {
	double alone;		/* on one core, while the others waited */
	double together;	/* the mean of all cores */
};

/* Stores the rounds in which every core was present throughout, and returns how many. */
unsigned int trial_run(const struct subject *subject, enum layout layout,
		       struct round rounds[TRIAL_ROUNDS]);

#endif /* BENCH_HOST_H */
