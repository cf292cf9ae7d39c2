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

u32 pl_dict_intern(struct pl_dict *dict, const u64 *key);
struct pl_dict *pl_dict_create(u32 size, u32 words, size_t *account);
void pl_dict_destroy(struct pl_dict *dict);

#endif /* PAIRLAT_SPAN_DICT_H */
