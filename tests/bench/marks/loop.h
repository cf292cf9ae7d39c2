/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LOOP_H
#define LOOP_H

/* Each way of marking has its own, in a program of its own. */
void run_pairs(int pairs);

/* Takes no instruction, but the compiler must keep the loop, and move nothing across it. */
static inline void work(void)
{
	__asm__ __volatile__("" ::: "memory");
}

#endif /* LOOP_H */
