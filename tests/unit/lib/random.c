// SPDX-License-Identifier: GPL-2.0
#include "lib/random.h"

static _Thread_local u64 state;

void random_seed(u64 seed)
{
	state = seed;
}

/* The SplitMix64 algorithm. */
u64 random_u64(void)
{
	u64 mixed;

	state += 0x9e3779b97f4a7c15ULL;
	mixed = (state ^ state >> 30) * 0xbf58476d1ce4e5b9ULL;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebULL;
	return mixed ^ mixed >> 31;
}
