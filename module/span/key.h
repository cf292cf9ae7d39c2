/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keys are short arrays of words. Tables store and compare them whole, so two
 * keys that hash alike are never confused. Other CPUs may be reading or
 * rewriting a stored key, hence the marked accesses.
 */
#ifndef PAIRLAT_SPAN_KEY_H
#define PAIRLAT_SPAN_KEY_H

#include <linux/bitops.h>
#include <linux/compiler.h>
#include <linux/hash.h>
#include <linux/types.h>

/* The most that a pair's key can take. */
#define PL_KEY_WORDS	12

/* Both halves of the result are fit for use. */
static __always_inline u64 pl_key_hash(const u64 *key, unsigned int words)
{
	u64 hash = 0;

	/* A product's good bits are its high ones, so they go to the bottom for the next. */
	while (words--)
		hash = (rol64(hash, 32) ^ *key++) * GOLDEN_RATIO_64;
	return (hash ^ hash >> 32) * GOLDEN_RATIO_64;
}

static __always_inline bool pl_key_equal(const u64 *stored, const u64 *key, unsigned int words)
{
	while (words--) {
		if (READ_ONCE(stored[words]) != key[words])
			return false;
	}
	return true;
}

/* Copies upward, so @to may overlap @from if it is the lower. */
static __always_inline void pl_key_copy(u64 *to, const u64 *from, unsigned int words)
{
	unsigned int i;

	for (i = 0; i < words; i++)
		WRITE_ONCE(to[i], READ_ONCE(from[i]));
}

#endif /* PAIRLAT_SPAN_KEY_H */
