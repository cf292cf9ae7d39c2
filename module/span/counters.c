// SPDX-License-Identifier: GPL-2.0
#include "span/clock.h"
#include "span/counters.h"

void pl_counters_begin(const struct pl_counters *counters, struct pl_span *span)
{
	unsigned int i;

	for (i = 0; i < counters->nr; i++)
		WRITE_ONCE(span->key[counters->at + i], 0);
}

/* The newest span of the same pair that began before @inner. */
static struct pl_span *enclosing(struct pl_slot *slot, const struct pl_span *inner)
{
	struct pl_span *span, *found = NULL;

	pl_for_each_span(span, slot->words, (const u64 *)inner - slot->words) {
		if (pl_tag_id(span->tag) == pl_tag_id(inner->tag))
			found = span;
	}
	return found;
}

/* The word holds the nanoseconds of the spans that have ended within this one. */
static u64 end_self(struct pl_slot *slot, const struct pl_span *span, u32 at, u64 wall)
{
	struct pl_span *outer = enclosing(slot, span);

	if (outer)
		WRITE_ONCE(outer->key[at], outer->key[at] + wall);
	return wall - min(span->key[at], wall);
}

/* Fills in the counters' @quantities for a @span, still in @slot, that lasted @ticks. */
void pl_counters_end(const struct pl_counters *counters, struct pl_slot *slot,
		     const struct pl_span *span, u64 ticks, u64 quantities[PL_QUANTITIES])
{
	u64 wall = pl_clock_ns(max_t(s64, ticks, 0));
	unsigned int i;

	for (i = 0; i < counters->nr; i++)
		quantities[1 + i] = end_self(slot, span, counters->at + i, wall);
}
