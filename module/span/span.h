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
void pl_span_miss(const struct pl_op *op);
void pl_span_unwind(const struct pl_meter *meter, unsigned long frame);
void pl_span_abandon(const struct pl_span *span);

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

/*
 * The tuned path, for a plain pair: a task that last used this CPU's table has
 * this one span open, or none. In any other case these change nothing and hand
 * over to the general path. @cycles is pl_clock.cycles, as a constant.
 */
static __always_inline bool pl_span_plain_enter(const struct pl_op *op, bool cycles)
{
	struct pl_span *span;
	struct pl_slot *slot;

	if (unlikely(pl_level_raised() || !pl_span_lock(PL_TASK)))
		goto general;
	slot = pl_tasks_hint(current);
	if (unlikely(READ_ONCE(slot->task) != current || slot->used))
		goto unlock;
	pl_ledger_count(pl_meter_books(op->meter)->ledger, PL_ENTERED);
	span = pl_span_at(slot->words, 0);
	WRITE_ONCE(span->tag, op->tag);
	WRITE_ONCE(span->info.all, op->plain_info.all);
	WRITE_ONCE(span->start, pl_clock_read(cycles));
	pl_slot_grow(slot, PL_SPAN_WORDS);
	pl_span_unlock(PL_TASK);
	return true;

unlock:
	pl_span_unlock(PL_TASK);
general:
	return pl_span_enter(op, NULL);
}

static __always_inline void pl_span_plain_exit(const struct pl_op *op, bool cycles)
{
	const struct pl_books *books;
	const struct pl_span *span;
	struct pl_slot *slot;
	u64 ticks;

	if (unlikely(pl_level_raised() || !pl_span_lock(PL_TASK)))
		goto general;
	slot = pl_tasks_hint(current);
	span = pl_span_at(slot->words, 0);
	if (unlikely(READ_ONCE(slot->task) != current || slot->used != PL_SPAN_WORDS ||
		     span->tag != op->tag))
		goto unlock;
	ticks = pl_clock_read(cycles) - span->start;
	books = pl_meter_books(op->meter);
	/* A clock that ran backward looks long too. */
	if (unlikely(ticks >= PL_CLOCK_SHORT) ||
	    !pl_aggregates_try_add(&books->aggregates, span->info.stem, PL_TASK,
				   cycles ? pl_clock_short_ns(ticks) : ticks))
		goto unlock;
	pl_slot_shrink(slot, 0);
	pl_ledger_count(books->ledger, PL_COMPLETED);
	pl_span_unlock(PL_TASK);
	return;

unlock:
	pl_span_unlock(PL_TASK);
general:
	pl_span_exit(op, NULL);
}

#endif /* PAIRLAT_SPAN_SPAN_H */
