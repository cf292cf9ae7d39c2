// SPDX-License-Identifier: GPL-2.0
/*
 * Tells open spans when their task leaves a CPU and comes to one. The
 * scheduler is hooked only while some pair needs that. Callers serialise, hold
 * the task tables, and call pl_hook_synchronize() before they let go of those.
 */
#include <linux/stacktrace.h>

#include "hook.h"
#include "span/span.h"
#include "span/switch.h"

static unsigned int users;

/* Returns the number that @meter knows the current stack by. It is taken once for all spans. */
static u32 stack_id(const struct pl_meter *meter, unsigned long *stack, bool *taken)
{
	unsigned int depth;

	if (!meter->stacks)
		return PL_NO_ID;
	if (!*taken) {
		depth = stack_trace_save(stack, PL_STACK_DEPTH, 0);
		memset(stack + depth, 0, sizeof(*stack) * (PL_STACK_DEPTH - depth));
		*taken = true;
	}
	return pl_dict_intern(meter->stacks, (const u64 *)stack);
}

static const struct pl_meter *follower_of(const struct pl_span *span)
{
	const struct pl_meter *meter = pl_meter_of(span->tag);

	return meter && meter->counters.follows ? meter : NULL;
}

static void leave(struct pl_slot *slot)
{
	unsigned long stack[PL_STACK_DEPTH] __uninitialized;
	const struct pl_meter *meter;
	struct pl_span *span;
	bool taken = false;
	u64 now = pl_clock_now();

	pl_for_each_span(span, slot->words, slot->used) {
		meter = follower_of(span);
		if (meter)
			pl_counters_leave(&meter->counters, span, now,
					  stack_id(meter, stack, &taken));
	}
}

static void arrive(struct pl_slot *slot)
{
	const struct pl_meter *meter;
	struct pl_span *span;
	u64 now = pl_clock_now();

	pl_for_each_span(span, slot->words, slot->used) {
		meter = follower_of(span);
		if (meter)
			pl_counters_arrive(&meter->counters, span, now);
	}
}

/* The run queue is locked and @next is not running, so for now its slot is this CPU's to write. */
static void on_switch(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	struct pl_slot *slot;

	/* Probes never sleep, so this is free. It keeps out those that our own work would fire. */
	if (!pl_span_lock(PL_TASK))
		return;
	slot = pl_tasks_peek(prev);
	if (slot && slot->used)
		leave(slot);
	slot = pl_tasks_peek(next);
	if (slot && slot->used)
		arrive(slot);
	pl_span_unlock(PL_TASK);
}

int pl_switch_get(void)
{
	int err = users ? 0 : pl_hook_add(sched_switch, on_switch, NULL);

	users += !err;
	return err;
}

void pl_switch_put(void)
{
	if (!--users)
		pl_hook_remove(sched_switch, on_switch, NULL);
}
