/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs with no source, whose hits a test makes by hand. */
#ifndef UNIT_RIG_H
#define UNIT_RIG_H

#include "lib/random.h"
#include "lib/tally.h"
#include "pair.h"
#include "span/quick.h"

#define RIG_OPS		2

struct rig_spec {
	enum pl_again again;
	u32 max_open;		/* if not 0, the key has no tid */
	bool tight;		/* as for pl_keyed_create() */
	u32 max_rows;		/* 0 is a few dozen */
	bool key, by, exit_by;	/* which members of a hit it reads */
	bool comm;		/* by=comm, in place of @by */
	bool filter;
	bool general;		/* keep off the short cuts */
};

struct rig_hit {
	unsigned long key, by, rejected;
	unsigned int op;
};

void rig_start(u32 max_tasks);
/* Deletes the pairs that remain. */
void rig_stop(void);
struct pl_pair *rig_add(struct rig_spec spec);
void rig_del(struct pl_pair *pair);
void rig_enter(const struct pl_pair *pair, struct rig_hit hit);
void rig_exit(const struct pl_pair *pair, struct rig_hit hit);

/* The ledger, with PL_OPEN from a walk. Checks that it balances and agrees with the rows. */
struct pl_ledger rig_ledger(const struct pl_pair *pair);
struct pl_summary rig_row_at(const struct pl_pair *pair, u32 row);
/* The row with this name. If there is none, its count is 0. */
struct pl_summary rig_row(const struct pl_pair *pair, unsigned int op, u64 by, u64 exit_by);
void rig_check_ledger(const struct pl_pair *pair, const u64 want[PL_NR_TERMS]);

/* Terms that are not named must be 0. */
#define check_ledger(pair, ...)	rig_check_ledger(pair, (u64[PL_NR_TERMS]) { __VA_ARGS__ })

#endif /* UNIT_RIG_H */
