/* SPDX-License-Identifier: GPL-2.0 */
/* Groups a histogram's buckets into the few bars of a text chart. */
#ifndef PAIRLAT_CHART_H
#define PAIRLAT_CHART_H

#include <pairlat/hist.h>

/* Enough for a bar per power of two over the whole range. */
#define PL_CHART_BARS		(PL_HIST_LAST / PL_HIST_STEPS + 1)
/* Bars are made as fine as this many allow. */
#define PL_CHART_AIM		16
#define PL_CHART_WIDTH		40

/*
 * Fills @bars from @nr buckets in rising order and returns how many it used.
 * Empty bars between the first and the last are kept, so that gaps show.
 */
static inline unsigned int pl_chart_bars(struct pl_bucket bars[PL_CHART_BARS],
					 const struct pl_bucket *buckets, unsigned int nr)
{
	unsigned int first, last, per_bar = 1, used, i;

	if (!nr)
		return 0;
	first = pl_hist_index(buckets[0].low);
	last = pl_hist_index(buckets[nr - 1].low);
	while (per_bar < PL_HIST_STEPS && last / per_bar - first / per_bar >= PL_CHART_AIM)
		per_bar *= 2;
	first /= per_bar;
	used = last / per_bar - first + 1;
	for (i = 0; i < used; i++) {
		bars[i].low = pl_hist_low((first + i) * per_bar);
		bars[i].high = pl_hist_high((first + i + 1) * per_bar - 1);
		bars[i].count = 0;
	}
	for (i = 0; i < nr; i++)
		bars[pl_hist_index(buckets[i].low) / per_bar - first].count += buckets[i].count;
	return used;
}

/* The columns that a bar of @count takes. One that is not empty always shows. */
static inline unsigned int pl_chart_length(__u64 count, __u64 tallest)
{
	__u64 length;

	if (!count)
		return 0;
	if (tallest >> 32)
		length = count / (tallest / PL_CHART_WIDTH);
	else
		length = count * PL_CHART_WIDTH / tallest;
	return length ? (unsigned int)length : 1;
}

#endif /* PAIRLAT_CHART_H */
