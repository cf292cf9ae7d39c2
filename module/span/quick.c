// SPDX-License-Identifier: GPL-2.0
#include "span/keyed-table.h"
#include "span/quick.h"

/* The op, and the word. */
#define SHARED_KEY_WORDS	2

/* The stem of a span of @op, or PL_NO_ID if it has yet to be made. */
static __always_inline u32 known_stem(const struct pl_op *op, const struct pl_books *books,
				      const char *comm)
{
	u64 key[1 + PL_COMM_WORDS] __uninitialized;
	u32 id;

	if (!books->stems)
		return op->quick_info.stem;
	key[0] = op->quick_info.stem;
	key[1] = pl_comm_word(comm, 0);
	key[2] = pl_comm_word(comm, 1);
	id = pl_dict_find(books->stems->dict, key, ARRAY_SIZE(key));
	return id == PL_NO_ID ? id : books->stems->first + id;
}

void pl_quick_complete_slowly(const struct pl_books *books, u32 stem, u64 ticks, unsigned int level)
{
	u64 no_values = 0;

	pl_aggregates_add(&books->aggregates, pl_books_row(books, stem, &no_values), level,
			  pl_span_ns(books, ticks));
	pl_ledger_count(books->ledger, PL_COMPLETED);
	pl_span_unlock(level);
}

static __always_inline void complete_span(const struct pl_op *op, u32 stem, u64 ticks,
					  unsigned int level, bool cycles)
{
	const struct pl_books *books = pl_meter_books(op->meter);
	u32 row = books->stems ? stem - books->stems->first : stem;

	/* A stem from before a reset is out of range. */
	if (unlikely(row >= books->other) || !pl_quick_complete(books, row, ticks, level, cycles))
		pl_quick_complete_slowly(books, stem, ticks, level);
}

static __always_inline bool span_is(const struct pl_span *span, const struct pl_op *op, u64 word)
{
	return span->tag == op->tag && (span->info.words == PL_SPAN_WORDS || span->key[0] == word);
}

/* Whether a span can go on top of those in @slot, and disturb none. */
static __always_inline bool can_stack(struct pl_slot *slot, const struct pl_op *op, u64 word)
{
	const struct pl_span *span;

	if (slot->swept != READ_ONCE(pl_meter_removals) ||
	    slot->used + op->quick_info.words > slot->size)
		return false;
	if (op->meter->again == PL_AGAIN_NEST)
		return true;
	pl_for_each_span(span, slot->words, slot->used) {
		if (span_is(span, op, word))
			return false;
	}
	return true;
}

static __always_inline bool own_enter(const struct pl_op *op, u64 word, bool cycles)
{
	const struct pl_books *books;
	struct pl_span *span;
	struct pl_slot *slot;
	u32 stem;

	if (unlikely(pl_level_raised() || !pl_span_lock(PL_TASK)))
		goto pass_on;
	slot = pl_tasks_hint(current);
	if (unlikely(!pl_slot_is_mine(slot)) ||
	    (slot->used && unlikely(!can_stack(slot, op, word))))
		goto unlock;
	books = pl_meter_books(op->meter);
	stem = known_stem(op, books, current->comm);
	if (unlikely(stem == PL_NO_ID))
		goto unlock;
	pl_ledger_count(books->ledger, PL_ENTERED);
	span = pl_span_at(slot->words, slot->used);
	WRITE_ONCE(span->tag, op->tag);
	WRITE_ONCE(span->info.all, op->quick_info.all);
	WRITE_ONCE(span->info.stem, stem);
	if (op->quick_info.words > PL_SPAN_WORDS)
		WRITE_ONCE(span->key[0], word);
	WRITE_ONCE(span->start, pl_clock_read(cycles));
	pl_slot_grow(slot, slot->used + op->quick_info.words);
	pl_span_unlock(PL_TASK);
	return true;

unlock:
	pl_span_unlock(PL_TASK);
pass_on:
	return pl_span_enter_word(op, word);
}

/* The usual case is that the task's newest span ends. */
static __always_inline void own_exit(const struct pl_op *op, u64 word, bool cycles)
{
	const struct pl_span *span;
	struct pl_slot *slot;
	u32 at = 0, stem;
	u64 ticks;

	if (unlikely(pl_level_raised() || !pl_span_lock(PL_TASK)))
		goto pass_on;
	slot = pl_tasks_hint(current);
	if (unlikely(!pl_slot_is_mine(slot) || !slot->used))
		goto unlock;
	ticks = pl_clock_read(cycles);
	for (span = pl_span_at(slot->words, 0); unlikely(at + span->info.words < slot->used);
	     span = pl_span_at(slot->words, at))
		at += span->info.words;
	if (unlikely(!span_is(span, op, word)))
		goto unlock;
	ticks -= span->start;
	stem = span->info.stem;
	pl_slot_shrink(slot, at);
	complete_span(op, stem, ticks, PL_TASK, cycles);
	return;

unlock:
	pl_span_unlock(PL_TASK);
pass_on:
	pl_span_exit_word(op, word);
}

/* Someone else has been at the key's buckets since we looked. Unlocks @level. */
static noinline bool check_for_twin(const struct pl_op *op, u64 word, size_t index, u64 state,
				    unsigned int level)
{
	const struct pl_keyed *table = op->meter->keyed;
	const u64 key[SHARED_KEY_WORDS] = { op->quick_info.stem, word };
	struct sighting mine = { entry_at(table, SHARED_KEY_WORDS, index), index, state };

	pl_keyed_drop_twin(table, key, &mine, pl_meter_books(op->meter)->ledger);
	pl_span_unlock(level);
	return true;
}

/* The usual case is a key with no hint like its own in either bucket, and room in one. */
static __always_inline bool shared_enter(const struct pl_op *op, u64 word, bool cycles,
					 unsigned int level, bool may_split)
{
	const char *comm = level == PL_TASK ? current->comm : pl_level_comm(level);
	const u64 key[SHARED_KEY_WORDS] = { op->quick_info.stem, word };
	const struct pl_keyed *table = op->meter->keyed;
	const struct pl_books *books = pl_meter_books(op->meter);
	struct sighting mine __uninitialized;
	struct search search __uninitialized;
	struct pl_start *start;
	u64 first, second;
	u32 stem = key[0];
	size_t bit;

	if (unlikely(!pl_span_lock(level)))
		goto pass_on;
	if (may_split) {
		stem = known_stem(op, books, comm);
		if (unlikely(stem == PL_NO_ID))
			goto unlock;
	}
	search = search_for(table, key, SHARED_KEY_WORDS, false);
	first = hint_word(table, search.first);
	second = hint_word(table, search.second);
	if (unlikely(bytes_like(first, search.hint) | bytes_like(second, search.hint)))
		goto unlock;
	if (unlikely(hweight64(first & HIGH_BITS) > hweight64(second & HIGH_BITS))) {
		swap(first, second);
		swap(search.first, search.second);
	}
	if (unlikely(!(~first & HIGH_BITS)))
		goto unlock;
	bit = __ffs64(~first & HIGH_BITS) - 7;
	if (unlikely(!entry_claim_if_free(table, SHARED_KEY_WORDS, search.first * WAYS + bit / 8,
					  &mine)))
		goto unlock;
	first |= (u64)search.hint << bit;

	pl_ledger_count(books->ledger, PL_ENTERED);
	WRITE_ONCE(mine.entry->key[0], key[0]);
	WRITE_ONCE(mine.entry->key[1], key[1]);
	start = &mine.entry->start;
	WRITE_ONCE(start->stem, stem);
	WRITE_ONCE(start->tid, level == PL_TASK ? current->pid : 0);
	WRITE_ONCE(start->comm_words[0], pl_comm_word(comm, 0));
	WRITE_ONCE(start->comm_words[1], pl_comm_word(comm, 1));
	WRITE_ONCE(start->time, pl_clock_read(cycles));
	entry_publish(table, &search, &mine);

	/* Our entry before the search for a twin: see pl_keyed_drop_twin(). */
	smp_mb();
	/* A twin would have changed a hint, since none was like ours. */
	if (unlikely(hint_word(table, search.first) != first ||
		     hint_word(table, search.second) != second))
		return check_for_twin(op, word, mine.index, mine.state, level);
	pl_span_unlock(level);
	return true;

unlock:
	pl_span_unlock(level);
pass_on:
	return pl_span_enter_word(op, word);
}

/* The usual case is that the key is open, and has the only hint like its own. */
static __always_inline void shared_exit(const struct pl_op *op, u64 word, bool cycles,
					unsigned int level)
{
	const u64 key[SHARED_KEY_WORDS] = { op->quick_info.stem, word };
	const struct pl_keyed *table = op->meter->keyed;
	struct sighting seen __uninitialized;
	struct search search __uninitialized;
	u64 ticks, ways;
	u32 stem;

	if (unlikely(!pl_span_lock(level)))
		goto pass_on;
	ticks = pl_clock_read(cycles);
	search = search_for(table, key, SHARED_KEY_WORDS, false);
	ways = ways_like(table, &search, search.hint);
	if (unlikely(!ways || ways & (ways - 1) || !sight_key(table, &search, ways, &seen) ||
		     !entry_claim(&seen)))
		goto unlock;
	ticks -= READ_ONCE(seen.entry->start.time);
	stem = READ_ONCE(seen.entry->start.stem);
	entry_free(table, &seen);
	complete_span(op, stem, ticks, level, cycles);
	return;

unlock:
	pl_span_unlock(level);
pass_on:
	pl_span_exit_word(op, word);
}

/*
 * Each comes in two copies. That for the cycle counter in a task makes no call
 * that it must return from, and so has few registers to save.
 */
static noinline bool plain_enter_mono(const struct pl_op *op)
{
	return pl_plain_enter(op, false);
}

bool pl_quick_plain_enter(const struct pl_op *op)
{
	return likely(pl_clock.cycles) ? pl_plain_enter(op, true) : plain_enter_mono(op);
}

static noinline void plain_exit_mono(const struct pl_op *op)
{
	pl_plain_exit(op, false);
}

void pl_quick_plain_exit(const struct pl_op *op)
{
	if (likely(pl_clock.cycles))
		pl_plain_exit(op, true);
	else
		plain_exit_mono(op);
}

static noinline bool own_enter_mono(const struct pl_op *op, u64 word)
{
	return own_enter(op, word, false);
}

bool pl_quick_own_enter(const struct pl_op *op, u64 word)
{
	return likely(pl_clock.cycles) ? own_enter(op, word, true) : own_enter_mono(op, word);
}

static noinline void own_exit_mono(const struct pl_op *op, u64 word)
{
	own_exit(op, word, false);
}

void pl_quick_own_exit(const struct pl_op *op, u64 word)
{
	if (likely(pl_clock.cycles))
		own_exit(op, word, true);
	else
		own_exit_mono(op, word);
}

static noinline bool shared_enter_anywhere(const struct pl_op *op, u64 word)
{
	return shared_enter(op, word, pl_clock.cycles, pl_level(), true);
}

bool pl_quick_shared_enter(const struct pl_op *op, u64 word)
{
	if (!pl_clock.cycles || pl_level_raised() || op->plans[PL_ENTER].by.nr)
		return shared_enter_anywhere(op, word);
	return shared_enter(op, word, true, PL_TASK, false);
}

static noinline void shared_exit_anywhere(const struct pl_op *op, u64 word)
{
	shared_exit(op, word, pl_clock.cycles, pl_level());
}

void pl_quick_shared_exit(const struct pl_op *op, u64 word)
{
	if (!pl_clock.cycles || pl_level_raised())
		shared_exit_anywhere(op, word);
	else
		shared_exit(op, word, true, PL_TASK);
}
