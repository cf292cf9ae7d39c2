/* SPDX-License-Identifier: GPL-2.0 */
/* What counters= measures besides wall time. A span keeps a word for each, after its key. */
#ifndef PAIRLAT_SPAN_COUNTERS_H
#define PAIRLAT_SPAN_COUNTERS_H

#include "span/slot.h"

#define PL_MAX_COUNTERS	8
/* A sample's quantities: wall time, and then the counters. */
#define PL_WALL		0
#define PL_QUANTITIES	(1 + PL_MAX_COUNTERS)

enum pl_counter_kind {
	PL_COUNTER_SELF,
};

struct pl_counter {
	enum pl_counter_kind kind;
	const char *name;
	bool is_time;
};

struct pl_counters {
	unsigned int nr;
	unsigned int measure;	/* the quantity that has the histogram */
	u32 at;			/* where their words start in a span's key[] */
	struct pl_counter list[PL_MAX_COUNTERS];
};

void pl_counters_begin(const struct pl_counters *counters, struct pl_span *span);
void pl_counters_end(const struct pl_counters *counters, struct pl_slot *slot,
		     const struct pl_span *span, u64 ticks, u64 quantities[PL_QUANTITIES]);

#endif /* PAIRLAT_SPAN_COUNTERS_H */
