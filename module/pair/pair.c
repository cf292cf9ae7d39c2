// SPDX-License-Identifier: GPL-2.0
/* Starts, stops and destroys pairs, and keeps the list of them. */
#include <linux/slab.h>

#include "lib/hook.h"
#include "lib/modules.h"
#include "pair/counters.h"
#include "pair/pair.h"
#include "pair/plan.h"
#include "pair/source.h"
#include "pair/stale-symbols.h"
#include "pair/task-filter.h"
#include "span/compile.h"
#include "span/reaper.h"
#include "span/stream.h"
#include "span/switch.h"

/* Serialises every command and report. No probe takes it. */
DEFINE_MUTEX(pl_pairs_lock);
LIST_HEAD(pl_pairs);
/* Tells the layers above of each new pair, under pl_pairs_lock. */
BLOCKING_NOTIFIER_HEAD(pl_pair_started);

struct pl_pair *pl_pairs_find(struct list_head *list, const char *name)
{
	struct pl_pair *pair;

	lockdep_assert_held(&pl_pairs_lock);
	list_for_each_entry(pair, list, node) {
		if (!strcmp(pair->name, name))
			return pair;
	}
	return NULL;
}

/* The bytes that the pairs in @list hold. */
size_t pl_pairs_memory(struct list_head *list)
{
	struct pl_pair *pair;
	size_t memory = 0;

	list_for_each_entry(pair, list, node) {
		memory += pair->memory + pair->filter_memory;
		/* A half-made successor has no stats. */
		memory += pl_pair_stats(pair) ? pl_pair_stats(pair)->memory : 0;
		memory += pair->past ? pair->past->memory : 0;
	}
	return memory;
}

static int start(struct pl_pair *pair, struct pl_error *error)
{
	int err;

	if (pair->runtime.task_filter.pid_tree && !pair->borrows_filter) {
		err = pl_pid_tree_start(pair->runtime.task_filter.pid_tree);
		if (err)
			return err;
		pair->following = true;
	}
	if (pair->runtime.counters.follows) {
		err = pl_switch_get();
		if (err)
			return err;
		pair->switching = true;
	}
	pl_pair_stats(pair)->since_ns = ktime_get_ns();
	pl_stale_symbols_add(pair);
	blocking_notifier_call_chain(&pl_pair_started, 0, pair);
	pair->attached = true;
	err = pair->source->attach(pair, error);
	/* Attaching may add to the notes. */
	return !err && pair->notes.failed ? -ENOMEM : err;
}

/* On failure, @pair is good only for pl_pairs_destroy(). */
int pl_pair_start(struct pl_pair *pair, struct pl_error *error)
{
	int err = start(pair, error);

	return err ? pl_pair_explain(pair, err, error) : 0;
}

/* Attaches a prepared @batch and moves it to pl_pairs. On failure it stays, to be destroyed. */
int pl_pairs_start(struct list_head *batch, struct pl_error *error)
{
	struct pl_pair *pair;
	int err;

	lockdep_assert_held(&pl_pairs_lock);
	list_for_each_entry(pair, batch, node) {
		err = pl_pair_start(pair, error);
		if (err)
			return err;
	}
	list_splice_tail_init(batch, &pl_pairs);
	return 0;
}

/* A probe that has begun may still hold @pair after this, as may any slot's owner. */
static void unhook(struct pl_pair *pair)
{
	if (pair->attached)
		pair->source->detach(pair);
	if (pair->switching)
		pl_switch_put();
	if (pair->registered)
		pl_runtime_unregister(&pair->runtime);
	pair->attached = false;
	pair->switching = false;
	pair->registered = false;
}

/* Tells lib/modules.c whether any pair waits. */
static void review(void)
{
	struct pl_pair *pair;
	bool awaits = false;

	list_for_each_entry(pair, &pl_pairs, node)
		awaits |= pl_pair_awaits(pair);
	pl_modules_await(awaits);
}

/*
 * Detaches each pair that has to_stop set, and abandons its open spans. It keeps its results,
 * and can be read and reset, but it never starts again.
 */
void pl_pairs_stop(void)
{
	struct pl_pair *pair;
	bool reachable = false;

	lockdep_assert_held(&pl_pairs_lock);
	list_for_each_entry(pair, &pl_pairs, node) {
		if (!pair->to_stop)
			continue;
		reachable |= !pair->waiting;
		unhook(pair);
	}
	if (reachable)
		pl_hook_synchronize();
	list_for_each_entry(pair, &pl_pairs, node) {
		if (pair->to_stop && !pair->waiting) {
			pl_stats_abandon(pl_pair_stats(pair));
			pl_counters_close(&pair->runtime.counters);
		}
		pair->waiting |= pair->to_stop;
		pair->to_stop = false;
	}
	review();
}

/* Swaps a stopped @pair, in pl_pairs, with its successor, which is in @batch and has started. */
void pl_pair_succeed(struct pl_pair *pair, struct list_head *batch)
{
	struct pl_pair *successor = pair->successor;

	pl_pair_stats(successor)->since_ns = pl_pair_stats(pair)->since_ns;
	successor->nr_stuck = pair->nr_stuck;
	successor->dropped = pair->dropped;
	swap(successor->lines, pair->lines);
	swap(successor->borrows_filter, pair->borrows_filter);
	swap(successor->following, pair->following);
	swap(successor->filter_memory, pair->filter_memory);
	list_move(&successor->node, &pair->node);
	list_move(&pair->node, batch);
}

void pl_pair_forget_row_names(struct pl_pair *pair)
{
	u32 row;

	for (row = 0; pair->row_names && row < pl_pair_stats(pair)->other; row++)
		kfree(pair->row_names[row]);
	kvfree(pair->row_names);
	pair->row_names = NULL;
}

/* For a @pair that no probe can reach. It may be half made. */
void pl_pair_free(struct pl_pair *pair)
{
	unsigned int term;

	pl_stale_symbols_remove(pair);
	pl_pair_forget_row_names(pair);
	pl_stats_destroy(pl_pair_stats(pair));
	pl_compile_free(&pair->runtime);
	pl_keyed_destroy(&pair->runtime.table);
	pl_dict_destroy(pair->runtime.stacks);
	pl_stream_destroy(pair->runtime.stream);
	pl_counters_free(&pair->runtime.counters);
	if (!pair->borrows_filter)
		pl_task_filter_free(&pair->runtime.task_filter);
	pl_plan_free(pair);
	pl_source_release(pair);
	free_percpu(pair->runtime.outside);
	for (term = 0; term < PL_NR_TERMS; term++)
		pl_text_free(&pair->expected[term]);
	pl_text_free(&pair->stale_symbols);
	pl_pair_forget_past(pair);
	pl_uses_free(&pair->uses);
	pl_text_free(&pair->words);
	pl_text_free(&pair->lacks);
	pl_text_free(&pair->trouble);
	pl_text_free(&pair->lines);
	pl_text_free(&pair->definition);
	pl_text_free(&pair->title);
	pl_text_free(&pair->notes);
	pl_text_free(&pair->key_advice);
	kfree(pair);
}

/* Frees each pair in @batch, however far it got, with one wait for all their probes. */
void pl_pairs_destroy(struct list_head *batch)
{
	struct pl_pair *pair, *next;
	bool reachable = false;

	lockdep_assert_held(&pl_pairs_lock);

	list_for_each_entry(pair, batch, node) {
		reachable |= pair->registered || pair->holds_tasks || pair->following;
		unhook(pair);
		if (pair->following)
			pl_pid_tree_stop(pair->runtime.task_filter.pid_tree);
		if (pair->holds_tasks)
			pl_reaper_put();
	}

	/* Drain. After this only tags in slots refer to the pair, and they match no runtime. */
	if (reachable) {
		pl_hook_synchronize();
		pl_reaper_tidy();
	}

	list_for_each_entry_safe(pair, next, batch, node)
		pl_pair_free(pair);
	INIT_LIST_HEAD(batch);
	review();
}
