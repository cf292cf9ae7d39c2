// SPDX-License-Identifier: GPL-2.0
/* The general path: filter, key, start table, aggregate. */
#include "span/span.h"

DEFINE_PER_CPU(bool, pl_span_busy[PL_LEVELS]);

/* Stands for a hit whose key a short cut has read. Such a pair reads nothing else from it. */
static struct pl_hit spent_hit;

/* What is known of a span that has just ended. */
struct ending {
	struct pl_start start;		/* its tid and comm only if it was keyed */
	struct pl_wait longest;		/* only if its task's switches were followed */
	u64 quantities[PL_QUANTITIES];
};

/* One hit on its way through. It stays with the books that it first saw. */
struct visit {
	const struct pl_op *op;
	const struct pl_meter *meter;
	const struct pl_books *books;
	const struct pl_plan *plan;
	const struct pl_hit *hit;
	struct pl_actor actor;
	u64 *key;	/* the op, for the keyed table, then the values */
};

static __always_inline void count(const struct visit *visit, unsigned int term)
{
	pl_ledger_count(visit->books->ledger, term);
}

/* Returns false, having counted the miss, if this hit came from within another's handling. */
static __always_inline bool visit_begin(struct visit *visit, const struct pl_op *op,
					enum pl_side side, const struct pl_hit *hit, u64 word,
					u64 *key)
{
	visit->op = op;
	visit->meter = op->meter;
	visit->books = pl_meter_books(op->meter);
	visit->plan = &op->plans[side];
	visit->hit = hit;
	visit->actor.level = pl_level();
	visit->actor.task = visit->actor.level == PL_TASK ? current : NULL;
	if (unlikely(visit->meter->pairing == PL_PAIRED_BY_TASK))
		visit->actor.task = hit->task;
	visit->key = key;
	key[1] = word;
	if (likely(pl_span_lock(visit->actor.level)))
		return true;
	count(visit, PL_MISSED);
	return false;
}

static __always_inline bool passes(const struct visit *visit, const struct pl_tests *tests)
{
	return likely(!tests->nr) ||
	       pl_tests_pass(tests, visit->hit, visit->actor, visit->books->ledger);
}

static __always_inline bool in_audience(const struct visit *visit)
{
	return !visit->meter->has_audience ||
	       pl_audience_has(&visit->meter->audience, visit->actor);
}

static __always_inline bool read_key(const struct visit *visit)
{
	visit->key[0] = pl_tag_op(visit->op->tag);
	return visit->hit == &spent_hit ||
	       !pl_fetch_all(&visit->plan->key, visit->hit, visit->actor, visit->key + 1);
}

/* Fills @values for a dictionary: @first and the faults, then this side's by= values. */
static __always_inline void read_by(const struct visit *visit, u64 first, u64 *values)
{
	u64 faults = pl_fetch_all(&visit->plan->by, visit->hit, visit->actor, values + 1);

	values[0] = first | faults << PL_KEY_FAULTS_SHIFT;
}

static __always_inline u32 read_stem(const struct visit *visit)
{
	u64 values[1 + PL_BY_WORDS] __uninitialized;

	read_by(visit, pl_tag_op(visit->op->tag), values);
	return pl_books_stem(visit->books, values);
}

/* The span that makes this enter a second one. Its frame is no part of that. */
static __always_inline struct pl_span *find_rival(const struct visit *visit, struct pl_slot *slot)
{
	return pl_slot_find(slot, visit->op->tag, visit->key + 1,
			    visit->meter->key_words - pl_meter_hidden_words(visit->meter));
}

static __always_inline void replace_span(const struct visit *visit, struct pl_slot *slot,
					 struct pl_span *span)
{
	pl_slot_remove(slot, span);
	this_cpu_write(visit->books->ledger->replaced_op, pl_tag_op(visit->op->tag) + 1);
	count(visit, PL_REPLACED);
}

/* Drops the spans of deleted pairs. */
static noinline void slot_sweep(struct pl_slot *slot)
{
	u32 at = 0;

	/* Pairs with the release in pl_meter_unregister(). */
	slot->swept = smp_load_acquire(&pl_meter_removals);
	while (at < slot->used) {
		struct pl_span *span = pl_span_at(slot->words, at);

		if (pl_meter_of(span->tag))
			at += span->info.words;
		else
			pl_slot_remove(slot, span);
	}
}

/* Returns the current task's slot, which may be a new one, with @words to spare. */
static noinline struct pl_slot *slot_make_room(struct pl_slot *slot, u32 words)
{
	slot = pl_tasks_deepen(slot);
	while (slot->used + words > slot->size) {
		struct pl_span *victim = pl_slot_victim(slot);
		const struct pl_meter *meter = pl_meter_of(victim->tag);

		if (meter)
			pl_ledger_count(pl_meter_books(meter)->ledger, PL_EVICTED);
		pl_slot_remove(slot, victim);
	}
	return slot;
}

static __always_inline bool task_enter(const struct visit *visit)
{
	const struct pl_counters *counters = &visit->meter->counters;
	u32 key_words = visit->meter->key_words,
	    words = PL_SPAN_WORDS + key_words + counters->words;
	struct pl_slot *slot = pl_tasks_find(visit->actor.level);
	union pl_span_info info = { .words = words };
	struct pl_span *span;

	if (unlikely(!slot)) {
		slot = pl_tasks_claim();
		if (!slot) {
			count(visit, PL_NO_ROOM);
			return false;
		}
	} else if (slot->used) {
		if (unlikely(slot->swept != READ_ONCE(pl_meter_removals)))
			slot_sweep(slot);
		span = visit->meter->again == PL_AGAIN_NEST ? NULL : find_rival(visit, slot);
		if (unlikely(span)) {
			if (visit->meter->again == PL_AGAIN_KEEP) {
				count(visit, PL_IGNORED);
				/* The outermost call ends the span, unless a test is to choose. */
				return visit->op->plans[PL_EXIT].gate.nr;
			}
			replace_span(visit, slot, span);
		}
		if (unlikely(slot->used + words > slot->size))
			slot = slot_make_room(slot, words);
	}
	info.stem = read_stem(visit);
	span = pl_span_at(slot->words, slot->used);
	WRITE_ONCE(span->tag, visit->op->tag);
	WRITE_ONCE(span->info.all, info.all);
	pl_key_copy(span->key, visit->key + 1, key_words);
	if (counters->words)
		pl_counters_begin(counters, span, visit->actor.task);
	/* Last, to keep our own work out of the span. */
	WRITE_ONCE(span->start, pl_clock_now());
	pl_slot_grow(slot, slot->used + words);
	return true;
}

/* The exit of an enter that the filters turned away must not end an older span. */
static __always_inline void task_skip(const struct visit *visit)
{
	struct pl_slot *slot = pl_tasks_find(visit->actor.level);
	struct pl_span *span = slot ? find_rival(visit, slot) : NULL;

	if (!span)
		return;
	if (visit->meter->again == PL_AGAIN_REPLACE)
		replace_span(visit, slot, span);
	else if (visit->meter->again == PL_AGAIN_NEST && span->info.skipped < U16_MAX)
		WRITE_ONCE(span->info.skipped, span->info.skipped + 1);
}

static __always_inline bool task_exit(const struct visit *visit, u64 now, struct ending *ending)
{
	struct pl_slot *slot = pl_tasks_find(visit->actor.level);
	struct pl_span *span;

	if (!slot)
		return false;
	span = pl_slot_find(slot, visit->op->tag, visit->key + 1, visit->meter->key_words);
	if (!span)
		return false;
	if (unlikely(span->info.skipped)) {
		WRITE_ONCE(span->info.skipped, span->info.skipped - 1);
		return false;
	}
	ending->start.time = span->start;
	ending->start.stem = span->info.stem;
	if (visit->meter->counters.words)
		pl_counters_end(&visit->meter->counters, slot, span, visit->actor.task, now,
				ending->quantities, &ending->longest);
	pl_slot_remove(slot, span);
	return true;
}

static __always_inline void keyed_enter(const struct visit *visit)
{
	struct pl_start start __uninitialized;

	start.stem = read_stem(visit);
	start.tid = pl_actor_tid(visit->actor);
	pl_copy_comm(start.comm, visit->actor);
	start.time = pl_clock_now();
	pl_keyed_enter(visit->meter->keyed, visit->key, &start, visit->books->ledger);
}

static __always_inline void skip_enter(const struct visit *visit)
{
	const struct pl_meter *meter = visit->meter;

	/* Where the source knows which exit is whose, this one cannot end another's span. */
	if (meter->pairing != PL_PAIRED_BY_KEY && meter->again == PL_AGAIN_NEST)
		return;
	if (meter->keyed)
		pl_keyed_skip(meter->keyed, visit->key, visit->books->ledger);
	else
		task_skip(visit);
}

static noinline bool span_enter(const struct pl_op *op, const struct pl_hit *hit, u64 word)
{
	u64 key[1 + PL_KEY_WORDS] __uninitialized;
	struct visit visit __uninitialized;
	bool wanted;

	if (!visit_begin(&visit, op, PL_ENTER, hit, word, key))
		return false;
	wanted = in_audience(&visit) && passes(&visit, &visit.plan->gate);
	if (unlikely(!read_key(&visit))) {
		if (wanted) {
			count(&visit, PL_MISSED);
			count(&visit, PL_FAULTS);
		}
		wanted = false;
	} else if (likely(wanted)) {
		count(&visit, PL_ENTERED);
		if (visit.meter->keyed)
			keyed_enter(&visit);
		else
			wanted = task_enter(&visit);
	} else {
		skip_enter(&visit);
	}
	pl_span_unlock(visit.actor.level);
	return wanted;
}

bool pl_span_enter(const struct pl_op *op, const struct pl_hit *hit)
{
	return span_enter(op, hit, 0);
}

bool pl_span_enter_word(const struct pl_op *op, u64 word)
{
	return span_enter(op, &spent_hit, word);
}

static noinline void keep_slow(const struct visit *visit, const struct ending *ending, u32 row)
{
	const struct pl_meter *meter = visit->meter;
	struct pl_slow_span span = {
		.end_ns = ktime_get_mono_fast_ns(),
		.retval = visit->hit->retval,
		.op = pl_tag_op(visit->op->tag),
		.row = row,
	};

	pl_key_copy(span.quantities, ending->quantities, 1 + meter->counters.nr);
	pl_fetch_all(&visit->plan->key, visit->hit, visit->actor, span.key);
	if (meter->keyed) {
		span.tid = ending->start.tid;
		memcpy(span.comm, ending->start.comm, sizeof(span.comm));
	} else {
		span.tid = pl_actor_tid(visit->actor);
		pl_copy_comm(span.comm, visit->actor);
		span.longest = ending->longest;
	}
	pl_slowest_offer(visit->books->slowest, &span);
	pl_slow_announce(meter->name, visit->op->name, &span);
}

static __always_inline void complete_span(const struct visit *visit, struct ending *ending, u64 now)
{
	const struct pl_aggregates *aggregates = &visit->books->aggregates;
	u64 values[1 + PL_BY_WORDS] __uninitialized;
	u64 measured;
	u32 row;

	if (!passes(visit, &visit->plan->verdict)) {
		count(visit, PL_IGNORED);
		return;
	}
	ending->quantities[PL_WALL] = pl_span_ns(visit->books, now - ending->start.time);
	read_by(visit, 0, values);
	row = pl_books_row(visit->books, ending->start.stem, values);
	/* First, so that a row that readers can see has its tallies. */
	if (aggregates->nr_tallies)
		pl_aggregates_tally(aggregates, row, visit->actor.level, ending->quantities);
	measured = ending->quantities[visit->meter->counters.measure];
	if (likely(measured != PL_UNREAD))
		pl_aggregates_add(aggregates, row, visit->actor.level, measured);
	count(visit, PL_COMPLETED);
	if (unlikely(visit->books->slowest) && ending->quantities[PL_WALL] >= visit->meter->slow_ns)
		keep_slow(visit, ending, row);
}

/* Whether an exit that found no start could have had one. */
static __always_inline bool was_expected(const struct visit *visit)
{
	/* Under a shared key, the filters were about whoever made the enter. */
	return (visit->meter->keyed && visit->meter->pairing != PL_PAIRED_BY_TASK) ||
	       in_audience(visit);
}

/* Returns whether a span ended. If @certain, an exit that ends none is counted. */
static noinline bool span_exit(const struct pl_op *op, const struct pl_hit *hit, u64 word,
			       bool certain)
{
	u64 key[1 + PL_KEY_WORDS] __uninitialized;
	struct ending ending __uninitialized;
	struct visit visit __uninitialized;
	bool ended = false;
	u64 now;

	if (!visit_begin(&visit, op, PL_EXIT, hit, word, key))
		return false;
	/* First, to keep our own work out of the span. */
	now = pl_clock_now();
	if (!passes(&visit, &visit.plan->gate))
		goto unlock;
	if (unlikely(!read_key(&visit))) {
		count(&visit, PL_MISSED);
		count(&visit, PL_FAULTS);
		goto unlock;
	}
	ended = visit.meter->keyed ? pl_keyed_exit(visit.meter->keyed, key, &ending.start) :
				     task_exit(&visit, now, &ending);
	if (likely(ended))
		complete_span(&visit, &ending, now);
	else if (certain && was_expected(&visit))
		count(&visit, PL_UNMATCHED);
unlock:
	pl_span_unlock(visit.actor.level);
	return ended;
}

void pl_span_exit(const struct pl_op *op, const struct pl_hit *hit)
{
	span_exit(op, hit, 0, true);
}

void pl_span_exit_word(const struct pl_op *op, u64 word)
{
	span_exit(op, &spent_hit, word, true);
}

/* For an exit that may not be this op's at all. */
bool pl_span_exit_if_open(const struct pl_op *op, const struct pl_hit *hit)
{
	return span_exit(op, hit, 0, false);
}

/* Accounts for a span whose exit can no longer come. The caller removes it. */
void pl_span_abandon(const struct pl_span *span)
{
	const struct pl_meter *meter = pl_meter_of(span->tag);
	const struct pl_books *books;

	if (!meter)
		return;
	books = pl_meter_books(meter);
	if (meter->ops[pl_tag_op(span->tag)].one_way)
		pl_ledger_count(books->ledger, PL_ONE_WAY);
	pl_ledger_count(books->ledger, PL_ABANDONED);
}

/* Abandons the current task's calls in @meter, which is PL_PAIRED_BY_FRAME, below @frame. */
void pl_span_unwind(const struct pl_meter *meter, unsigned long frame)
{
	struct pl_slot *slot;
	u32 at = 0;

	if (!pl_span_lock(PL_TASK))
		return;
	slot = pl_tasks_find(PL_TASK);
	while (slot && at < slot->used) {
		struct pl_span *span = pl_span_at(slot->words, at);

		if (pl_tag_id(span->tag) == meter->id && span->key[meter->key_words - 1] < frame) {
			pl_span_abandon(span);
			pl_slot_remove(slot, span);
		} else {
			at += span->info.words;
		}
	}
	pl_span_unlock(PL_TASK);
}
