// SPDX-License-Identifier: GPL-2.0
/*
 * A key may live in either of two fixed buckets, and goes to the emptier. With
 * one bucket, evictions would start when the table was half empty; with two,
 * max_open keys fit in a third more entries.
 *
 * Each bucket has a byte for each entry: 0 if it is free, else seven bits of
 * its key's hash. A search compares those eight at a time, so it costs the
 * same however full the table is. The bytes are hints, written by whoever has
 * the entry busy; the entry's state word is the truth.
 */
#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/cache.h>
#include <linux/kernel.h>
#include <linux/slab.h>

#include "memory.h"
#include "span/key.h"
#include "span/keyed.h"

#define WAYS		16
/* A small table fills unevenly. */
#define SPARE_BUCKETS	7
/* Each retry means that someone else got on with this very entry. */
#define TRIES		8
#define HIGH_BITS	0x8080808080808080ULL
#define LOW_BITS	0x0101010101010101ULL
#define START_WORDS	(sizeof(struct pl_start) / sizeof(u64))

/* The state word. The generation keeps a stale cmpxchg() from claiming a new span. */
#define STATE_BUSY	0x1ULL
#define STATE_LIVE	0x2ULL
#define STATE_SKIP	0x4ULL		/* counts filtered enters nested in this span */
#define STATE_SKIPS	0x3fffcULL
#define STATE_GENERATION 0x40000ULL

struct entry {
	u64 state;
	struct pl_start start;
	u64 key[];
};

union hints {
	u8 bytes[WAYS];
	__le64 words[2];
};

struct pl_keyed {
	union hints *hints;
	void *entries;
	u32 nr_buckets;
	u32 entry_size;
	u32 key_words;
	enum pl_again again;
};

/* Where a key can be. */
struct search {
	const u64 *key;
	u32 buckets[2];
	u8 hint;
};

/* An entry, and its state when it was seen. */
struct sighting {
	struct entry *entry;
	u32 index;
	u64 state;
	u64 time;
};

static __always_inline struct entry *entry_at(const struct pl_keyed *table, u32 index)
{
	return table->entries + (size_t)index * table->entry_size;
}

static __always_inline void set_hint(const struct pl_keyed *table, u32 index, u8 hint)
{
	WRITE_ONCE(table->hints[index / WAYS].bytes[index % WAYS], hint);
}

static __always_inline struct search search_for(const struct pl_keyed *table, const u64 *key)
{
	u64 hash = pl_key_hash(key, table->key_words);

	return (struct search){
		.key = key,
		.buckets = { reciprocal_scale(hash >> 32, table->nr_buckets),
			     reciprocal_scale(hash, table->nr_buckets) },
		.hint = hash | 0x80,
	};
}

static __always_inline u64 hint_word(const struct pl_keyed *table, const struct search *search,
				     unsigned int word)
{
	return le64_to_cpu(READ_ONCE(table->hints[search->buckets[word / 2]].words[word % 2]));
}

/*
 * A set of ways is a mask in which bit 8 * B + W stands for byte B of
 * hint_word() W. This returns the entry for the lowest.
 */
static __always_inline u32 first_way(const struct search *search, u64 ways)
{
	unsigned int bit = __ffs64(ways);

	return search->buckets[bit >> 1 & 1] * WAYS + (bit & 1) * 8 + bit / 8;
}

#define ALL_WAYS	(LOW_BITS * 0xf)
#define FIRST_BUCKET	(LOW_BITS * 0x3)

/* Marks at least the bytes of @word that equal those of @pattern. */
static __always_inline u64 bytes_like(u64 word, u64 pattern)
{
	word ^= pattern;
	return (word - LOW_BITS) & ~word & HIGH_BITS;
}

static __always_inline u64 ways_like(const struct pl_keyed *table, const struct search *search,
				     u8 hint)
{
	u64 pattern = hint * LOW_BITS;

	return bytes_like(hint_word(table, search, 0), pattern) >> 7 |
	       bytes_like(hint_word(table, search, 1), pattern) >> 6 |
	       bytes_like(hint_word(table, search, 2), pattern) >> 5 |
	       bytes_like(hint_word(table, search, 3), pattern) >> 4;
}

/* What it reads beyond the state may be stale: only a cmpxchg() on that state proves it. */
static __always_inline bool sight(const struct pl_keyed *table, u32 index, struct sighting *seen)
{
	seen->index = index;
	seen->entry = entry_at(table, index);
	/* Pairs with the release in entry_publish(). */
	seen->state = smp_load_acquire(&seen->entry->state);
	seen->time = READ_ONCE(seen->entry->start.time);
	return seen->state & STATE_LIVE;
}

/* A total order, so that rivals agree on it. */
static __always_inline bool is_newer(const struct sighting *a, const struct sighting *b)
{
	return a->time == b->time ? a->index > b->index : (s64)(a->time - b->time) > 0;
}

/* Finds the newest span with the key, other than @except. */
static __always_inline bool find_newest(const struct pl_keyed *table, const struct search *search,
					const struct entry *except, struct sighting *newest)
{
	struct sighting seen;
	u64 ways;

	*newest = (struct sighting){};
	for (ways = ways_like(table, search, search->hint); ways; ways &= ways - 1) {
		if (sight(table, first_way(search, ways), &seen) && seen.entry != except &&
		    pl_key_equal(seen.entry->key, search->key, table->key_words) &&
		    (!newest->entry || is_newer(&seen, newest)))
			*newest = seen;
	}
	return newest->entry;
}

static __always_inline bool entry_change(const struct sighting *seen, u64 state)
{
	return cmpxchg(&seen->entry->state, seen->state, state) == seen->state;
}

/* Makes the entry busy, and so the caller's, if it is still as it was seen. */
static __always_inline bool entry_claim(struct sighting *seen)
{
	u64 generation = (seen->state | (STATE_GENERATION - 1)) + 1;

	if (!entry_change(seen, generation | STATE_BUSY))
		return false;
	seen->state = generation;
	return true;
}

static __always_inline void entry_free(const struct pl_keyed *table, const struct sighting *mine)
{
	set_hint(table, mine->index, 0);
	/* Done with the entry before the cmpxchg() of its next holder. */
	smp_store_release(&mine->entry->state, mine->state);
}

static __always_inline void entry_publish(const struct pl_keyed *table,
					  const struct search *search, struct sighting *mine,
					  const struct pl_start *start)
{
	pl_key_copy((u64 *)&mine->entry->start, (const u64 *)start, START_WORDS);
	pl_key_copy(mine->entry->key, search->key, table->key_words);
	set_hint(table, mine->index, search->hint);
	mine->time = start->time;
	mine->state |= STATE_LIVE;
	/* Pairs with the acquire in sight(). */
	smp_store_release(&mine->entry->state, mine->state);
}

static __always_inline bool claim_free(const struct pl_keyed *table, const struct search *search,
				       struct sighting *mine)
{
	u64 ways = ways_like(table, search, 0);

	while (ways) {
		u64 first = ways & FIRST_BUCKET, second = ways ^ first;
		u64 emptier = hweight64(first) >= hweight64(second) ? first : second;

		if (!sight(table, first_way(search, emptier), mine) &&
		    !(mine->state & STATE_BUSY) && entry_claim(mine))
			return true;
		ways ^= emptier & -emptier;
	}
	return false;
}

/* Lost exits are normal, and the oldest start is the likeliest to be one. */
static noinline bool claim_oldest(const struct pl_keyed *table, const struct search *search,
				  struct sighting *oldest)
{
	struct sighting seen;
	u64 ways;

	oldest->entry = NULL;
	for (ways = ALL_WAYS; ways; ways &= ways - 1) {
		if (sight(table, first_way(search, ways), &seen) &&
		    (!oldest->entry || is_newer(oldest, &seen)))
			*oldest = seen;
	}
	return oldest->entry && entry_claim(oldest);
}

/*
 * Two enters of one key can each miss the other and both insert. At least one
 * then finds its twin here, and both would pick the same one to drop.
 */
static __always_inline void drop_twin(const struct pl_keyed *table, const struct search *search,
				      struct sighting *mine, struct pl_ledger __percpu *ledger)
{
	bool keep = table->again == PL_AGAIN_KEEP;
	struct sighting twin, *loser;
	unsigned int tries;

	/* Our entry before the search. Its other half is this barrier, in the twin. */
	smp_mb();
	for (tries = 0; tries < TRIES && find_newest(table, search, mine->entry, &twin); tries++) {
		loser = is_newer(mine, &twin) == keep ? mine : &twin;
		if (entry_claim(loser)) {
			entry_free(table, loser);
			pl_ledger_count(ledger, keep ? PL_IGNORED : PL_REPLACED);
		}
		if (loser == mine)
			return;
	}
}

/* Opens a span. The caller has counted it as entered; this counts whatever is lost. */
void pl_keyed_enter(struct pl_keyed *table, const u64 *key, const struct pl_start *start,
		    struct pl_ledger __percpu *ledger)
{
	struct search search = search_for(table, key);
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
	entry_publish(table, &search, &mine, start);
	if (unique)
		drop_twin(table, &search, &mine, ledger);
}

/* Notes an enter that the filters turned away, so that its exit ends no older span. */
void pl_keyed_skip(struct pl_keyed *table, const u64 *key, struct pl_ledger __percpu *ledger)
{
	struct search search = search_for(table, key);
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
	struct search search = search_for(table, key);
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
		if (!READ_ONCE(table->hints[index / WAYS].bytes[index % WAYS]) ||
		    !sight(table, index, &seen))
			continue;
		pl_key_copy((u64 *)&start, (const u64 *)&seen.entry->start, START_WORDS);
		pl_key_copy(key, seen.entry->key, table->key_words);
		/* The copy before the state again: a new holder's cmpxchg() precedes its writes. */
		smp_rmb();
		if (!((READ_ONCE(seen.entry->state) ^ seen.state) & ~STATE_SKIPS))
			visit(&start, key, arg);
	}
}

struct pl_keyed *pl_keyed_create(u32 max_open, u32 key_words, enum pl_again again, size_t *account)
{
	struct pl_keyed *table = kzalloc(sizeof(*table), GFP_KERNEL);

	if (!table)
		return NULL;
	table->nr_buckets = DIV_ROUND_UP(max_open, WAYS * 3 / 4) + SPARE_BUCKETS;
	table->entry_size = L1_CACHE_ALIGN(sizeof(struct entry) + sizeof(u64) * key_words);
	table->key_words = key_words;
	table->again = again;
	table->hints = pl_alloc(sizeof(union hints) * table->nr_buckets, NUMA_NO_NODE, account);
	table->entries = pl_alloc((size_t)table->entry_size * WAYS * table->nr_buckets,
				  NUMA_NO_NODE, account);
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
