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

/* A product's good bits are its high ones, so they go to the bottom for the next. */
static __always_inline u64 pl_key_mix(u64 hash, u64 word)
{
	return (rol64(hash, 32) ^ word) * GOLDEN_RATIO_64;
}

/*
 * All but the result's lowest bits are fit for use. Here and below, the first three
 * words stand outside the loop, so that a short key can stay in registers.
 */
static __always_inline u64 pl_key_hash(const u64 *key, unsigned int words)
{
	u64 hash = pl_key_mix(0, key[0]);
	unsigned int i;

	if (words > 1)
		hash = pl_key_mix(hash, key[1]);
	if (words > 2)
		hash = pl_key_mix(hash, key[2]);
	for (i = 3; i < words; i++)
		hash = pl_key_mix(hash, key[i]);
	return (hash ^ hash >> 32) * GOLDEN_RATIO_64;
}

static __always_inline bool pl_key_equal(const u64 *stored, const u64 *key, unsigned int words)
{
	unsigned int i;

	/* NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): a plan fills @words */
	if ((words > 0 && READ_ONCE(stored[0]) != key[0]) ||
	    (words > 1 && READ_ONCE(stored[1]) != key[1]) ||
	    (words > 2 && READ_ONCE(stored[2]) != key[2]))
		return false;
	/* NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult) */
	for (i = 3; i < words; i++) {
		if (READ_ONCE(stored[i]) != key[i])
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
