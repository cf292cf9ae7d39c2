/* SPDX-License-Identifier: GPL-2.0 */
/* Repeatable random numbers, with a sequence for each thread. */
#ifndef UNIT_RANDOM_H
#define UNIT_RANDOM_H

void random_seed(u64 seed);
u64 random_u64(void);

static inline u64 random_below(u64 limit)
{
	return (__uint128_t)random_u64() * limit >> 64;
}

static inline bool one_in(u64 odds)
{
	return !random_below(odds);
}

/* Under 2^@bits, with each length as likely as any other. */
static inline u64 random_bits(unsigned int bits)
{
	return random_u64() >> (63 - random_below(bits));
}

/* Strictly between 0 and 1. */
static inline double random_fraction(void)
{
	return ((double)(random_u64() >> 12) + 0.5) / (double)(1ULL << 52);
}

#endif /* UNIT_RANDOM_H */
