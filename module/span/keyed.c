// SPDX-License-Identifier: GPL-2.0
#include <linux/cache.h>
#include <linux/slab.h>

#include "memory.h"
#include "span/keyed-table.h"

/* A small table fills unevenly. */
#define SPARE_BUCKETS	14
/* Each retry means that someone else got on with this very entry. */
#define TRIES		8

static __always_inline struct search search_in(const struct pl_keyed *table, const u64 *key)
{
	return search_for(table, key, table->key_words, table->wide);
}

/* A total order, so that rivals agree on it. It is as stale as the sightings are. */
static __always_inline bool is_newer(const struct sighting *a, const struct sighting *b)
{
	s64 later = READ_ONCE(a->entry->start.time) - READ_ONCE(b->entry->start.time);

	return later ? later > 0 : a->index > b->index;
}

/* Finds the newest span with the key, other than @except. */
static __always_inline bool find_newest(const struct pl_keyed *table, const struct search *search,
					const struct entry *except, struct sighting *newest)
{
	struct sighting seen;
	u64 ways;

	*newest = (struct sighting){};
	for (ways = ways_like(table, search, search->hint); ways; ways &= ways - 1) {
		if (sight_key(table, search, ways, &seen) && seen.entry != except &&
		    (!newest->entry || is_newer(&seen, newest)))
			*newest = seen;
	}
	return newest->entry;
}

static __always_inline bool claim_free(const struct pl_keyed *table, const struct search *search,
				       struct sighting *mine)
{
	u64 ways = ways_like(table, search, 0);

	while (ways) {
		u64 first = ways & FIRST_BUCKET, second = ways ^ first;
		u64 emptier = hweight64(first) >= hweight64(second) ? first : second;

		if (entry_claim_if_free(table, search->key_words, first_way(search, emptier), mine))
			return true;
		ways ^= emptier & -emptier;
	}
	return false;
}

/* Lost exits are normal, and the oldest start is the likeliest to be one. */
static __always_inline bool claim_oldest(const struct pl_keyed *table, const struct search *search,
					 struct sighting *oldest)
{
	u64 ways = search->wide ? NARROW_WAYS | NARROW_WAYS >> 2 : NARROW_WAYS;
	struct sighting seen;

	for (oldest->entry = NULL; ways; ways &= ways - 1) {
		if (sight(table, search->key_words, first_way(search, ways), &seen) &&
		    (!oldest->entry || is_newer(oldest, &seen)))
			*oldest = seen;
	}
	return oldest->entry && entry_claim(oldest);
}

static __always_inline void drop_twin(const struct pl_keyed *table, const struct search *search,
				      struct sighting *mine, struct pl_ledger __percpu *ledger)
{
	bool keep = table->again == PL_AGAIN_KEEP;
	struct sighting twin, *loser;
	unsigned int tries;

	for (tries = 0; tries < TRIES && find_newest(table, search, mine->entry, &twin); tries++) {
		loser = is_newer(mine, &twin) == keep ? mine : &twin;
		/* Times before states again: a new holder's cmpxchg() precedes its writes. */
		smp_rmb();
		/* Once ours has ended, its time may be another's, and the twin is no twin. */
		if (READ_ONCE(mine->entry->state) != mine->state)
			return;
		if (READ_ONCE(twin.entry->state) != twin.state)
			continue;
		if (entry_claim(loser)) {
			entry_free(table, loser);
			pl_ledger_count(ledger, keep ? PL_IGNORED : PL_REPLACED);
		}
		if (loser == mine)
			return;
	}
}

/*
 * Two enters of one key can each miss the other and both insert. Each has a
 * full barrier between its entry_publish() and this, so at least one finds its
 * twin here, and both would pick the same one to drop.
 */
void pl_keyed_drop_twin(const struct pl_keyed *table, const u64 *key, struct sighting *mine,
			struct pl_ledger __percpu *ledger)
{
	struct search search = search_in(table, key);

	drop_twin(table, &search, mine, ledger);
}

/* Opens a span. The caller has counted it as entered; this counts whatever is lost. */
void pl_keyed_enter(struct pl_keyed *table, const u64 *key, const struct pl_start *start,
		    struct pl_ledger __percpu *ledger)
{
	struct search search = search_in(table, key);
	bool unique = table->again != PL_AGAIN_NEST;
	struct sighting mine;
	unsigned int tries;

	for (tries = 0;; tries++) {
		if (unlikely(tries == TRIES)) {
			pl_ledger_count(ledger, PL_NO_ROOM);
			return;
		}
		if (unique && unlikely(find_newest(table, &search, NULL, &mine))) {
			if (table->again == PL_AGAIN_KEEP) {
				pl_ledger_count(ledger, PL_IGNORED);
				return;
			}
			if (entry_claim(&mine)) {
				pl_ledger_count(ledger, PL_REPLACED);
				break;
			}
		} else if (likely(claim_free(table, &search, &mine))) {
			break;
		} else if (claim_oldest(table, &search, &mine)) {
			pl_ledger_count(ledger, PL_EVICTED);
			break;
		}
	}
	pl_key_copy((u64 *)&mine.entry->start, (const u64 *)start, START_WORDS);
	pl_key_copy(mine.entry->key, key, table->key_words);
	entry_publish(table, &search, &mine);
	if (!unique)
		return;
	/* Our entry before the search for a twin: see pl_keyed_drop_twin(). */
	smp_mb();
	drop_twin(table, &search, &mine, ledger);
}

/* Notes an enter that the filters turned away, so that its exit ends no older span. */
void pl_keyed_skip(struct pl_keyed *table, const u64 *key, struct pl_ledger __percpu *ledger)
{
	struct search search = search_in(table, key);
	struct sighting seen;
	unsigned int tries;

	if (table->again == PL_AGAIN_KEEP)
		return;
	for (tries = 0; tries < TRIES && find_newest(table, &search, NULL, &seen); tries++) {
		if (table->again == PL_AGAIN_NEST) {
			if ((seen.state & STATE_SKIPS) == STATE_SKIPS ||
			    entry_change(&seen, seen.state + STATE_SKIP))
				return;
		} else if (entry_claim(&seen)) {
			entry_free(table, &seen);
			pl_ledger_count(ledger, PL_REPLACED);
			return;
		}
	}
}

/* Ends the newest span with @key, and gives the caller its start to account for. */
bool pl_keyed_exit(struct pl_keyed *table, const u64 *key, struct pl_start *start)
{
	struct search search = search_in(table, key);
	struct sighting seen;
	unsigned int tries;

	for (tries = 0; tries < TRIES && find_newest(table, &search, NULL, &seen); tries++) {
		if (unlikely(seen.state & STATE_SKIPS)) {
			if (entry_change(&seen, seen.state - STATE_SKIP))
				return false;
		} else if (likely(entry_claim(&seen))) {
			pl_key_copy((u64 *)start, (const u64 *)&seen.entry->start, START_WORDS);
			entry_free(table, &seen);
			return true;
		}
	}
	return false;
}

/* Shows @visit a copy of each open span, with @key as the room for its key. It may sleep. */
void pl_keyed_walk(struct pl_keyed *table, u64 *key, pl_start_visitor *visit, void *arg)
{
	struct pl_start start;
	struct sighting seen;
	u32 index;

	for (index = 0; index < table->nr_buckets * WAYS; index++) {
		if (index % 1024 == 0)
			cond_resched();
		if (!READ_ONCE(((u8 *)table->hints)[index]) ||
		    !sight(table, table->key_words, index, &seen))
			continue;
		pl_key_copy((u64 *)&start, (const u64 *)&seen.entry->start, START_WORDS);
		pl_key_copy(key, seen.entry->key, table->key_words);
		/* The copy before the state again: a new holder's cmpxchg() precedes its writes. */
		smp_rmb();
		if (!((READ_ONCE(seen.entry->state) ^ seen.state) & ~STATE_SKIPS))
			visit(&start, key, arg);
	}
}

/* A table is @tight to save a third of its memory, or roomy to halve each search. */
struct pl_keyed *pl_keyed_create(u32 max_open, bool tight, u32 key_words, enum pl_again again,
				 size_t *account)
{
	struct pl_keyed *table = kzalloc(sizeof(*table), GFP_KERNEL);

	if (!table)
		return NULL;
	/* All the spans of a key that nests must fit in its buckets. */
	table->wide = tight || again == PL_AGAIN_NEST;
	table->nr_buckets = 2 * DIV_ROUND_UP(max_open, table->wide ? WAYS * 3 / 2 : WAYS) +
			    SPARE_BUCKETS;
	table->key_words = key_words;
	table->again = again;
	table->hints = pl_alloc(sizeof(*table->hints) * table->nr_buckets, NUMA_NO_NODE, account);
	table->entries = pl_alloc(entry_size(key_words) * WAYS * table->nr_buckets, NUMA_NO_NODE,
				  account);
	if (table->hints && table->entries)
		return table;
	pl_keyed_destroy(table);
	return NULL;
}

void pl_keyed_destroy(struct pl_keyed *table)
{
	if (!table)
		return;
	kvfree(table->entries);
	kvfree(table->hints);
	kfree(table);
}
