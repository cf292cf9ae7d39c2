/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Short cuts through span.c for the commonest pairs: those with at most one
 * number in the key, at most comm in by=, no counter, and no filter but the
 * one that pl_span_irrelevant() applies. Each handles the usual case, and
 * otherwise changes nothing and hands over to the next more general.
 */
#ifndef PAIRLAT_SPAN_QUICK_H
#define PAIRLAT_SPAN_QUICK_H

#include "span/span.h"

void pl_quick_choose(struct pl_meter *meter, const struct pl_shape *shape);

/* These are as pl_span_enter() and pl_span_exit(). @word is from pl_quick_word(). */
bool pl_quick_own_enter(const struct pl_op *op, u64 word);
void pl_quick_own_exit(const struct pl_op *op, u64 word);
bool pl_quick_shared_enter(const struct pl_op *op, u64 word);
void pl_quick_shared_exit(const struct pl_op *op, u64 word);
bool pl_quick_plain_enter(const struct pl_op *op);
void pl_quick_plain_exit(const struct pl_op *op);

/* Makes the key out of @raw, the argument or field at @word->at. */
static __always_inline u64 pl_quick_word(const struct pl_quick_key *word, u64 raw)
{
	return ((raw & word->mask) ^ word->sign) - word->sign;
}

/* Branches, since indexing @args would put them on the stack, and a canary with them. */
static __always_inline u64 pl_quick_arg(const struct pl_quick_key *word,
					const unsigned long args[PL_MAX_ARGS])
{
	unsigned long raw = args[0];

	if (unlikely(word->at))
		raw = word->at == 1 ? args[1] : word->at == 2 ? args[2] :
		      word->at == 3 ? args[3] : word->at == 4 ? args[4] : args[5];
	return pl_quick_word(word, raw);
}

static __always_inline u64 pl_quick_field(const struct pl_quick_key *word, const void *record)
{
	const void *field = record + word->at;

	return pl_quick_word(word, word->field_size == sizeof(u32) ? *(const u32 *)field :
								     *(const u64 *)field);
}

/* @op's path is not PL_PATH_GENERAL. */
static __always_inline bool pl_quick_enter(const struct pl_op *op, u64 word)
{
	if (op->path == PL_PATH_SHARED)
		return pl_quick_shared_enter(op, word);
	return op->path == PL_PATH_OWN ? pl_quick_own_enter(op, word) : pl_quick_plain_enter(op);
}

static __always_inline void pl_quick_exit(const struct pl_op *op, u64 word)
{
	if (op->path == PL_PATH_SHARED)
		pl_quick_shared_exit(op, word);
	else if (op->path == PL_PATH_OWN)
		pl_quick_own_exit(op, word);
	else
		pl_quick_plain_exit(op);
}

/*
 * These two account for a span that has left its table, and unlock @level. The
 * first does nothing, and returns false, if the sample needs anything new.
 */
static __always_inline bool pl_quick_complete(const struct pl_books *books, u32 row, u64 ticks,
					      unsigned int level, bool cycles)
{
	/* A clock that ran backward looks long too. */
	if (unlikely(ticks >= PL_CLOCK_SHORT) ||
	    !pl_aggregates_try_add(&books->aggregates, row, level,
				   cycles ? pl_clock_short_ns(ticks) : ticks))
		return false;
	pl_ledger_count(books->ledger, PL_COMPLETED);
	pl_span_unlock(level);
	return true;
}

void pl_quick_complete_slowly(const struct pl_books *books, u32 stem, u64 ticks,
			      unsigned int level);

/*
 * PL_PATH_PLAIN, for a probe to inline: a task that last used this CPU's table
 * has this one span open, or none. @cycles is pl_clock.cycles, as a constant.
 */
static __always_inline bool pl_plain_enter(const struct pl_op *op, bool cycles)
{
	struct pl_span *span;
	struct pl_slot *slot;

	if (unlikely(pl_level_raised() || !pl_span_lock(PL_TASK)))
		goto pass_on;
	slot = pl_tasks_hint(current);
	if (unlikely(!pl_slot_is_mine(slot) || slot->used))
		goto unlock;
	pl_ledger_count(pl_meter_books(op->meter)->ledger, PL_ENTERED);
	span = pl_span_at(slot->words, 0);
	WRITE_ONCE(span->tag, op->tag);
	WRITE_ONCE(span->info.all, op->quick_info.all);
	WRITE_ONCE(span->start, pl_clock_read(cycles));
	pl_slot_grow(slot, PL_SPAN_WORDS);
	pl_span_unlock(PL_TASK);
	return true;

unlock:
	pl_span_unlock(PL_TASK);
pass_on:
	return pl_quick_own_enter(op, 0);
}

static __always_inline void pl_plain_exit(const struct pl_op *op, bool cycles)
{
	const struct pl_books *books;
	const struct pl_span *span;
	struct pl_slot *slot;
	u64 ticks;

	if (unlikely(pl_level_raised() || !pl_span_lock(PL_TASK)))
		goto pass_on;
	slot = pl_tasks_hint(current);
	span = pl_span_at(slot->words, 0);
	if (unlikely(!pl_slot_is_mine(slot) || slot->used != PL_SPAN_WORDS ||
		     span->tag != op->tag))
		goto unlock;
	ticks = pl_clock_read(cycles) - span->start;
	pl_slot_shrink(slot, 0);
	books = pl_meter_books(op->meter);
	if (!pl_quick_complete(books, span->info.stem, ticks, PL_TASK, cycles))
		pl_quick_complete_slowly(books, span->info.stem, ticks, PL_TASK);
	return;

unlock:
	pl_span_unlock(PL_TASK);
pass_on:
	pl_quick_own_exit(op, 0);
}

#endif /* PAIRLAT_SPAN_QUICK_H */
