/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The insides of the keyed table, for keyed.c and the short cuts.
 *
 * A key may live in either of two fixed buckets, and goes to the emptier. With
 * one bucket, evictions would start when the table was nearly empty; with two,
 * max_open keys fit in twice as many entries. In a wide table each bucket is
 * joined to its neighbour, and a third more entries are enough.
 *
 * Each bucket has a word of hints, with a byte for each entry: 0 if it is free,
 * else seven bits of its key's hash. A search compares a whole word at a time,
 * so it costs the same however full the table is. The hints are written by
 * whoever has the entry busy; the entry's state word is the truth.
 */
#ifndef PAIRLAT_SPAN_KEYED_TABLE_H
#define PAIRLAT_SPAN_KEYED_TABLE_H

#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/cache.h>
#include <linux/kernel.h>

#include "span/key.h"
#include "span/keyed.h"

#define WAYS		8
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

struct pl_keyed {
	__le64 *hints;
	void *entries;
	u32 nr_buckets;		/* even */
	u32 key_words;
	enum pl_again again;
	bool wide;		/* a search takes in each bucket's neighbour too */
};

/* Where a key can be. Where @key_words and @wide are constants, their code folds away. */
struct search {
	const u64 *key;
	u32 key_words;
	bool wide;
	u8 hint;
	size_t first, second;
};

/* An entry, and its state when it was seen. */
struct sighting {
	struct entry *entry;
	size_t index;
	u64 state;
};

static __always_inline size_t entry_size(u32 key_words)
{
	return L1_CACHE_ALIGN(sizeof(struct entry) + sizeof(u64) * key_words);
}

static __always_inline struct entry *entry_at(const struct pl_keyed *table, u32 key_words,
					      size_t index)
{
	return table->entries + index * entry_size(key_words);
}

static __always_inline void set_hint(const struct pl_keyed *table, size_t index, u8 hint)
{
	WRITE_ONCE(((u8 *)table->hints)[index], hint);
}

static __always_inline u64 hint_word(const struct pl_keyed *table, size_t bucket)
{
	return le64_to_cpu(READ_ONCE(table->hints[bucket]));
}

static __always_inline struct search search_for(const struct pl_keyed *table, const u64 *key,
						u32 key_words, bool wide)
{
	u64 hash = pl_key_hash(key, key_words);

	return (struct search){
		.key = key,
		.key_words = key_words,
		.wide = wide,
		.hint = hash >> 32 | 0x80,
		.first = reciprocal_scale(hash >> 32, table->nr_buckets),
		.second = reciprocal_scale(hash, table->nr_buckets),
	};
}

/* Sets the high bit of at least those bytes of @word that equal @hint. */
static __always_inline u64 bytes_like(u64 word, u8 hint)
{
	word ^= hint * LOW_BITS;
	return (word - LOW_BITS) & ~word & HIGH_BITS;
}

/*
 * A set of ways is a mask whose byte N stands for entry N of each bucket. From
 * its high bit down: the first bucket, the second, and their neighbours.
 */
#define FIRST_BUCKET	(HIGH_BITS | HIGH_BITS >> 2)
#define NARROW_WAYS	(HIGH_BITS | HIGH_BITS >> 1)

static __always_inline u64 ways_like(const struct pl_keyed *table, const struct search *search,
				     u8 hint)
{
	u64 ways = bytes_like(hint_word(table, search->first), hint) |
		   bytes_like(hint_word(table, search->second), hint) >> 1;

	if (search->wide)
		ways |= bytes_like(hint_word(table, search->first ^ 1), hint) >> 2 |
			bytes_like(hint_word(table, search->second ^ 1), hint) >> 3;
	return ways;
}

/* The index of the entry for the lowest bit of @ways. */
static __always_inline size_t first_way(const struct search *search, u64 ways)
{
	size_t bit = __ffs64(ways), bucket = bit & 1 ? search->first : search->second;

	return (bucket ^ (search->wide && !(bit & 2))) * WAYS + bit / 8;
}

/* What it reads beyond the state may be stale: only a cmpxchg() on that state proves it. */
static __always_inline bool sight(const struct pl_keyed *table, u32 key_words, size_t index,
				  struct sighting *seen)
{
	seen->index = index;
	seen->entry = entry_at(table, key_words, index);
	/* Pairs with the release in entry_publish(). */
	seen->state = smp_load_acquire(&seen->entry->state);
	return seen->state & STATE_LIVE;
}

/* Whether the lowest of @ways holds a span with the key. */
static __always_inline bool sight_key(const struct pl_keyed *table, const struct search *search,
				      u64 ways, struct sighting *seen)
{
	return sight(table, search->key_words, first_way(search, ways), seen) &&
	       pl_key_equal(seen->entry->key, search->key, search->key_words);
}

static __always_inline bool entry_change(const struct sighting *seen, u64 state)
{
	u64 expected = seen->state;

	return try_cmpxchg(&seen->entry->state, &expected, state);
}

/* Makes the entry busy, and so the caller's, if it is still as it was seen. */
static __always_inline bool entry_claim(struct sighting *seen)
{
	u64 generation = (seen->state | (STATE_GENERATION - 1)) + 1;

	if (!entry_change(seen, generation + STATE_BUSY))
		return false;
	seen->state = generation;
	return true;
}

static __always_inline bool entry_claim_if_free(const struct pl_keyed *table, u32 key_words,
						size_t index, struct sighting *mine)
{
	return !sight(table, key_words, index, mine) && !(mine->state & STATE_BUSY) &&
	       entry_claim(mine);
}

static __always_inline void entry_free(const struct pl_keyed *table, const struct sighting *mine)
{
	set_hint(table, mine->index, 0);
	/* Done with the entry before the cmpxchg() of its next holder. */
	smp_store_release(&mine->entry->state, mine->state);
}

/* The caller has written the entry's start and key. */
static __always_inline void entry_publish(const struct pl_keyed *table,
					  const struct search *search, struct sighting *mine)
{
	set_hint(table, mine->index, search->hint);
	mine->state += STATE_LIVE;
	/* Pairs with the acquire in sight(). */
	smp_store_release(&mine->entry->state, mine->state);
}

void pl_keyed_drop_twin(const struct pl_keyed *table, const u64 *key, struct sighting *mine,
			struct pl_ledger __percpu *ledger);

#endif /* PAIRLAT_SPAN_KEYED_TABLE_H */
