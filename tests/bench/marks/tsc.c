// SPDX-License-Identifier: GPL-2.0
/* The floor: whatever times a span reads a clock twice, and none is cheaper than this. */
#include "loop.h"

void run_pairs(int pairs)
{
	for (int i = 0; i < pairs; i++) {
		__asm__ __volatile__("rdtsc" ::: "rax", "rdx");
		work();
		__asm__ __volatile__("rdtsc" ::: "rax", "rdx");
	}
}
