/* SPDX-License-Identifier: GPL-2.0 */
/* The exact figures of some samples, to hold a row against. */
#ifndef UNIT_TALLY_H
#define UNIT_TALLY_H

#include "lib/tap.h"
#include "span/aggregate.h"

struct tally {
	u64 count, sum, min, max;
	__uint128_t sumsq;
};

static inline void tally_merge(struct tally *tally, const struct tally *more)
{
	if (!more->count)
		return;
	tally->min = tally->count ? min(tally->min, more->min) : more->min;
	tally->max = max(tally->max, more->max);
	tally->count += more->count;
	tally->sum += more->sum;
	tally->sumsq += more->sumsq;
}

static inline void tally_add(struct tally *tally, u64 value)
{
	tally_merge(tally, &(struct tally){ 1, value, value, value, (__uint128_t)value * value });
}

static inline void check_tally(const struct pl_summary *summary, const struct tally *tally)
{
	if (!check_equal(summary->count, tally->count) || !tally->count)
		return;
	check_equal(summary->sum, tally->sum);
	check_equal(summary->min, tally->min);
	check_equal(summary->max, tally->max);
	check_equal(summary->sumsq_low, (u64)tally->sumsq);
	check_equal(summary->sumsq_high, (u64)(tally->sumsq >> 64));
}

#endif /* UNIT_TALLY_H */
