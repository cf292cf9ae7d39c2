/* SPDX-License-Identifier: GPL-2.0 */
/* The clock that marks read. A @scale is as in struct pl_marks_terms. */
#ifndef PAIRLAT_MARKS_CLOCK_H
#define PAIRLAT_MARKS_CLOCK_H

#include "marks/choice.h"

int marks_clock_scale(enum marks_clock choice, __u64 *scale);
/* The nanoseconds since a mark read @start, or 0 if that is yet to come. */
__u64 marks_clock_age(__u64 scale, __u64 start);

#endif /* PAIRLAT_MARKS_CLOCK_H */
