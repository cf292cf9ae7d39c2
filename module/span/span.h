/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What sources call on a hit, in any context, with preemption off. Nothing
 * below takes a lock, allocates or prints.
 */
#ifndef PAIRLAT_SPAN_SPAN_H
#define PAIRLAT_SPAN_SPAN_H

#include "span/clock.h"
#include "span/meter.h"
#include "span/tasks.h"

/* Set while a hit is being handled at that level. One that arrives then is missed. */
DECLARE_PER_CPU(bool, pl_span_busy[PL_LEVELS]);

/* Returns false if no span is open for this enter, so that its exit can be spared. */
bool pl_span_enter(const struct pl_op *op, const struct pl_hit *hit);
void pl_span_exit(const struct pl_op *op, const struct pl_hit *hit);
bool pl_span_exit_if_open(const struct pl_op *op, const struct pl_hit *hit);
/* For an op whose short cut has read the key already, as @word. */
bool pl_span_enter_word(const struct pl_op *op, u64 word);
void pl_span_exit_word(const struct pl_op *op, u64 word);
void pl_span_unwind(const struct pl_meter *meter, unsigned long frame);
void pl_span_abandon(const struct pl_span *span);

/* Counts a hit that the source could not deliver. */
static __always_inline void pl_span_miss(const struct pl_op *op)
{
	pl_ledger_count(pl_meter_books(op->meter)->ledger, PL_MISSED);
}

/* A quick test that spares a source the work of preparing a hit that cannot matter. */
static __always_inline bool pl_span_irrelevant(const struct pl_op *op)
{
	const struct pl_family *only = op->meter->only;

	return only && !pl_family_has(only, current);
}

static __always_inline bool pl_span_lock(unsigned int level)
{
	if (unlikely(raw_cpu_read(pl_span_busy[level])))
		return false;
	raw_cpu_write(pl_span_busy[level], true);
	barrier();
	return true;
}

static __always_inline void pl_span_unlock(unsigned int level)
{
	barrier();
	raw_cpu_write(pl_span_busy[level], false);
}

/* The length of a span that has ended after @ticks. */
static __always_inline u64 pl_span_ns(const struct pl_books *books, u64 ticks)
{
	if (likely((s64)ticks >= 0))
		return pl_clock_ns(ticks);
	pl_ledger_count(books->ledger, PL_BACKWARD);
	return 0;
}

#endif /* PAIRLAT_SPAN_SPAN_H */
