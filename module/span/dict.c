// SPDX-License-Identifier: GPL-2.0
#include <linux/log2.h>

#include "span/dict.h"

/* Tries to give @key the empty @place. Returns what @place then holds, or 0 if @dict is full. */
static noinline u32 dict_insert(struct pl_dict *dict, u32 *place, const u64 *key)
{
	u32 id = pl_ids_claim(&dict->ids), rival;

	if (id == PL_NO_ID) {
		/* The last number may have just gone to this key. Pairs with the cmpxchg(). */
		return smp_load_acquire(place);
	}
	pl_key_copy(pl_dict_key(dict, id), key, dict->words);
	/* Fully ordered: publishes the key to the acquire in pl_dict_intern(). */
	rival = cmpxchg(place, 0, id + 1);
	if (!rival)
		return id + 1;
	pl_ids_release(&dict->ids, id);
	/* A failed cmpxchg() orders nothing, and the caller reads the rival's key. */
	return smp_load_acquire(place);
}

/* Returns the number of @key, new or known, or PL_NO_ID if it is new and @dict is full. */
u32 pl_dict_intern(struct pl_dict *dict, const u64 *key)
{
	u32 at;

	/* The index is never more than a quarter full, so this ends. */
	for (at = pl_key_hash(key, dict->words);; at++) {
		u32 *place = &dict->index[at & dict->mask];
		/* Pairs with the cmpxchg() in dict_insert(). */
		u32 held = smp_load_acquire(place);

		if (unlikely(!held)) {
			held = dict_insert(dict, place, key);
			if (!held)
				return PL_NO_ID;
		}
		if (likely(pl_key_equal(pl_dict_key(dict, held - 1), key, dict->words)))
			return held - 1;
	}
}

struct pl_dict *pl_dict_create(u32 size, u32 words, size_t *account)
{
	struct pl_dict *dict = kzalloc(sizeof(*dict), GFP_KERNEL);
	size_t places = roundup_pow_of_two(4UL * size);

	if (!dict)
		return NULL;
	dict->mask = places - 1;
	dict->words = words;
	dict->index = pl_alloc(sizeof(u32) * places, NUMA_NO_NODE, account);
	dict->keys = pl_alloc(sizeof(u64) * words * size, NUMA_NO_NODE, account);
	if (dict->index && dict->keys && !pl_ids_init(&dict->ids, size, NUMA_NO_NODE, account))
		return dict;
	pl_dict_destroy(dict);
	return NULL;
}

void pl_dict_destroy(struct pl_dict *dict)
{
	if (!dict)
		return;
	pl_ids_destroy(&dict->ids);
	kvfree(dict->keys);
	kvfree(dict->index);
	kfree(dict);
}
