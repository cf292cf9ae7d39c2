/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a task's own span measures besides wall time. The running totals are
 * kept in the span, after its key, so nested spans and tasks born at any time
 * need nothing special.
 */
#ifndef PAIRLAT_SPAN_COUNTERS_H
#define PAIRLAT_SPAN_COUNTERS_H

#include "span/pmu.h"
#include "span/slot.h"

#define PL_MAX_COUNTERS	8
/* A sample's quantities: wall time, and then the counters. */
#define PL_WALL		0
#define PL_QUANTITIES	(1 + PL_MAX_COUNTERS)

enum pl_counter_kind {
	/* These come from the span's absence. */
	PL_COUNTER_ONCPU,
	PL_COUNTER_RUNQ,
	PL_COUNTER_BLOCKED,
	/* The rest have a word each. */
	PL_COUNTER_SELF,
	PL_COUNTER_PERF,
	/* The kernel counts these in the task. */
	PL_COUNTER_FAULTS,
	PL_COUNTER_MINOR_FAULTS,
	PL_COUNTER_MAJOR_FAULTS,
	PL_COUNTER_SWITCHES,
	PL_COUNTER_MIGRATIONS,
};

struct pl_counter {
	enum pl_counter_kind kind;
	u32 at;			/* its word in a span's key[] */
	struct pl_perf *perf;
	char name[32];
};

struct pl_counters {
	unsigned int nr;
	unsigned int measure;	/* the quantity that has the histogram */
	u32 words;		/* that they add to a span */
	bool follows;		/* spans have a struct pl_absence, which task switches update */
	u32 absence_at;
	struct pl_counter list[PL_MAX_COUNTERS];
};

/* The longest that a span's task was off the CPU. */
struct pl_wait {
	u64 ticks;
	u32 stack;		/* where, or PL_NO_ID */
	u32 next_stack;		/* where it is waiting now */
};

/* A span's time off the CPU. */
struct pl_absence {
	u64 left_at, ticks;
	u64 run_delay;		/* the task's, at the enter */
	struct pl_wait longest;
	u32 generation;		/* of this CPU's perf counters, when the task came to it */
	u16 unread;		/* a bit for each counter that has a gap */
	u16 away;		/* since @left_at */
};

static inline bool pl_counter_is_time(enum pl_counter_kind kind)
{
	return kind <= PL_COUNTER_SELF;
}

void pl_counters_begin(const struct pl_counters *counters, struct pl_span *span,
		       const struct task_struct *task);
void pl_counters_end(const struct pl_counters *counters, struct pl_slot *slot,
		     struct pl_span *span, const struct task_struct *task, u64 now,
		     u64 quantities[PL_QUANTITIES], struct pl_wait *longest);
void pl_counters_leave(const struct pl_counters *counters, struct pl_span *span, u64 now,
		       u32 stack);
void pl_counters_arrive(const struct pl_counters *counters, struct pl_span *span, u64 now);

#endif /* PAIRLAT_SPAN_COUNTERS_H */
