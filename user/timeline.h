/* SPDX-License-Identifier: GPL-2.0 */
/* A run's intervals, kept for plots over time. */
#ifndef PAIRLAT_TIMELINE_H
#define PAIRLAT_TIMELINE_H

#include "result.h"

/* Starts zeroed. */
struct timeline {
	size_t nr_intervals;
};

void timeline_add(struct timeline *timeline, const struct result *interval);
void timeline_free(struct timeline *timeline);

#endif /* PAIRLAT_TIMELINE_H */
