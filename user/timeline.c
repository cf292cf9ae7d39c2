// SPDX-License-Identifier: GPL-2.0
#include "timeline.h"

void timeline_add(struct timeline *timeline, const struct result *interval)
{
	timeline->nr_intervals += !!interval->interval;
}

void timeline_free(struct timeline *timeline)
{
	*timeline = (struct timeline){};
}
