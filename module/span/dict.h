/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An insert-only dictionary that numbers keys from 0. Any context may use it.
 * Finding a known key writes nothing.
 */
#ifndef PAIRLAT_SPAN_DICT_H
#define PAIRLAT_SPAN_DICT_H

#include "span/ids.h"
#include "span/key.h"

struct pl_dict {
	u32 *index;	/* open addressing; a key's number plus 1, or 0 */
	u64 *keys;
	u32 mask;
	u32 words;	/* in each key */
	struct pl_ids ids;
};

static __always_inline u64 *pl_dict_key(const struct pl_dict *dict, u32 id)
{
	return dict->keys + (size_t)id * dict->words;
}

/*
 * Returns the number of @key, or PL_NO_ID. @words is @dict's. The search goes
 * on from *@at, and leaves it at the key's place or at an empty one.
 */
static __always_inline u32 pl_dict_search(const struct pl_dict *dict, const u64 *key, u32 words,
					  u32 *at)
{
	/* The index is never more than a quarter full, so this ends. */
	for (;; ++*at) {
		/* Pairs with the cmpxchg() in dict_insert(). */
		u32 id = smp_load_acquire(&dict->index[*at & dict->mask]) - 1;

		if (unlikely(id == PL_NO_ID) ||
		    likely(pl_key_equal(dict->keys + (size_t)id * words, key, words)))
			return id;
	}
}

static __always_inline u32 pl_dict_find(const struct pl_dict *dict, const u64 *key, u32 words)
{
	u32 at = pl_key_hash(key, words) >> 32;

	return pl_dict_search(dict, key, words, &at);
}

u32 pl_dict_intern(struct pl_dict *dict, const u64 *key);
struct pl_dict *pl_dict_create(u32 size, u32 words, size_t *account);
void pl_dict_destroy(struct pl_dict *dict);

#endif /* PAIRLAT_SPAN_DICT_H */
