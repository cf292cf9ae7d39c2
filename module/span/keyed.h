/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The open spans of a pair whose key has no tid, so that any task, CPU or
 * context may end one. Nobody waits: an entry that is being changed is passed
 * over. Whoever moves an entry out of the live state, by cmpxchg(), is the one
 * to account for its span, so each is counted exactly once.
 */
#ifndef PAIRLAT_SPAN_KEYED_H
#define PAIRLAT_SPAN_KEYED_H

#include <linux/sched.h>

#include "span/ledger.h"

#define PL_DEFAULT_OPEN		16384
#define PL_MAX_OPEN		4194304

/* What an enter leaves for its exit, and for the list of open spans. */
struct pl_start {
	u64 time;
	u32 stem;
	pid_t tid;
	union {
		char comm[TASK_COMM_LEN];
		u64 comm_words[TASK_COMM_LEN / sizeof(u64)];
	};
};

struct pl_keyed;

typedef void pl_start_visitor(const struct pl_start *start, const u64 *key, void *arg);

void pl_keyed_enter(struct pl_keyed *table, const u64 *key, const struct pl_start *start,
		    struct pl_ledger __percpu *ledger);
void pl_keyed_skip(struct pl_keyed *table, const u64 *key, struct pl_ledger __percpu *ledger);
bool pl_keyed_exit(struct pl_keyed *table, const u64 *key, struct pl_start *start);
void pl_keyed_walk(struct pl_keyed *table, u64 *key, pl_start_visitor *visit, void *arg);
struct pl_keyed *pl_keyed_create(u32 max_open, bool tight, u32 key_words, enum pl_again again,
				 size_t *account);
void pl_keyed_destroy(struct pl_keyed *table);

#endif /* PAIRLAT_SPAN_KEYED_H */
