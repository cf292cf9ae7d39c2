/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a pair that probes see. Apart from @books, it is fixed while they can. */
#ifndef PAIRLAT_SPAN_METER_H
#define PAIRLAT_SPAN_METER_H

#include "span/books.h"
#include "span/counters.h"
#include "span/filter.h"
#include "span/keyed.h"
#include "span/slot.h"

#define PL_MAX_PAIRS	1024
#define PL_MAX_OPS	16384
/* The room, on a probe's stack, for one side's by= values. */
#define PL_BY_WORDS	26

enum pl_side {
	PL_ENTER,
	PL_EXIT,
	PL_SIDES
};

/* What a source knows of which exit goes with which enter. */
enum pl_pairing {
	PL_PAIRED_BY_KEY,	/* nothing */
	PL_PAIRED_BY_CALL,	/* an exit comes only if pl_span_enter() asked for it */
	PL_PAIRED_BY_FRAME,	/* both have the stack pointer, as the key's last word */
	PL_PAIRED_BY_TASK,	/* both are about some task, whose address is the whole key */
};

/* Where a hit has its frame or its task's address: after its arguments. */
#define PL_FRAME_ARG	PL_MAX_ARGS

/* How an op's hits are handled. All but the first are in quick.h. */
enum pl_path {
	PL_PATH_GENERAL,
	PL_PATH_PLAIN,		/* key=tid, and no by= */
	PL_PATH_OWN,		/* tid in the key */
	PL_PATH_SHARED,		/* no tid in the key */
};

/* A key of one number, for the short cuts. All zero, it makes 0 of the first argument. */
struct pl_quick_key {
	u64 mask, sign;
	u32 at;			/* which argument, or where in the record */
	u32 field_size;		/* 0 for an argument */
};

/* What an op reads at one side. */
struct pl_plan {
	struct pl_quick_key word;		/* @key again, unless the path is the general one */
	struct pl_fetches key;		/* without tid, if the pair is a task's own */
	struct pl_fetches by;
	struct pl_tests gate;		/* if= at enter, exit_if= at exit */
	struct pl_tests verdict;	/* at exit: the if= tests that need the exit */
	u8 uses_args;			/* a bit for each */
	bool uses_record;
};

/* One of the things that a pair times: a system call, say, or two tracepoints. */
struct pl_op {
	u64 tag;
	union pl_span_info quick_info;	/* of its spans, with the op for a stem */
	struct pl_meter *meter;
	enum pl_path path;
	struct pl_plan plans[PL_SIDES];
	bool one_way;			/* a task may die in it, and that is no loss */
	const char *name;
};

struct pl_meter {
	struct pl_books __rcu *books;
	struct pl_keyed *keyed;		/* NULL if the pair is a task's own */
	/* pid= of a task's own pair: nobody else can have a span to end. */
	const struct pl_family *only;
	enum pl_again again;
	enum pl_pairing pairing;
	u32 key_words;
	bool has_audience;
	u32 id, index;
	struct pl_op *ops;
	u32 nr_ops;
	u64 slow_ns;
	struct pl_dict *stacks;		/* where spans have waited, for slow= with tid */
	const char *name;
	struct pl_counters counters;
	struct pl_audience audience;
};

/* Rises with each pl_meter_unregister(), to tell slots that they may hold dead spans. */
extern u32 pl_meter_removals;

/* The words of the key that the source adds, after those that the user named. */
static __always_inline u32 pl_meter_hidden_words(const struct pl_meter *meter)
{
	return meter->pairing >= PL_PAIRED_BY_FRAME;
}

/* Probes run with preemption off, which is what protects the books. */
static __always_inline struct pl_books *pl_meter_books(const struct pl_meter *meter)
{
	return rcu_dereference_sched(meter->books);
}

struct pl_meter *pl_meter_of(u64 tag);
int pl_meter_register(struct pl_meter *meter);
void pl_meter_unregister(struct pl_meter *meter);

#endif /* PAIRLAT_SPAN_METER_H */
