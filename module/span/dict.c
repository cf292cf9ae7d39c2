// SPDX-License-Identifier: GPL-2.0
#include <linux/log2.h>

#include "span/dict.h"

/* Returns false if @dict is full, and the empty @place has stayed so. */
static bool dict_insert(struct pl_dict *dict, u32 *place, const u64 *key)
{
	u32 id = pl_ids_claim(&dict->ids);

	/* The last number may have just gone to this key. */
	if (id == PL_NO_ID)
		return READ_ONCE(*place);
	pl_key_copy(pl_dict_key(dict, id), key, dict->words);
	/* Fully ordered: publishes the key to the acquire in pl_dict_search(). */
	if (cmpxchg(place, 0, id + 1))
		pl_ids_release(&dict->ids, id);
	return true;
}

/* Each round fills the place at @at, with our key or with a rival's. */
static noinline u32 dict_add(struct pl_dict *dict, const u64 *key, u32 at)
{
	u32 id = PL_NO_ID;

	while (id == PL_NO_ID && dict_insert(dict, &dict->index[at & dict->mask], key))
		id = pl_dict_search(dict, key, dict->words, &at);
	return id;
}

/* Returns the number of @key, new or known, or PL_NO_ID if it is new and @dict is full. */
u32 pl_dict_intern(struct pl_dict *dict, const u64 *key)
{
	u32 at = pl_key_hash(key, dict->words) >> 32;
	u32 id = pl_dict_search(dict, key, dict->words, &at);

	return likely(id != PL_NO_ID) ? id : dict_add(dict, key, at);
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
