/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Hooks the entry and the return of a set of kernel functions. fprobe.c does it
 * where the kernel's fprobes have a pool of return hooks, and kretprobe.c elsewhere.
 */
#ifndef PAIRLAT_SOURCE_RETURN_HOOK_H
#define PAIRLAT_SOURCE_RETURN_HOOK_H

#include "compat-probes.h"
#include "span/quick.h"

/* What the kernel keeps for us from a call's entry to its return. */
struct pl_call {
	const struct pl_op *op;
	unsigned long args[PL_MAX_ARGS];
};

/* @addresses rise, and belong to the meter's ops in the same order. */
struct pl_targets {
	const struct pl_meter *meter;
	unsigned long *addresses;
};

struct pl_return_hook;

struct pl_return_hook *pl_return_hook_attach(const struct pl_targets *targets, u32 max_calls);
void pl_return_hook_detach(struct pl_return_hook *hook);
void pl_return_hook_free(struct pl_return_hook *hook);
u64 pl_return_hook_missed(const struct pl_return_hook *hook);

/* The probe site, @ip, is at the start of its function or a little after. */
static __always_inline const struct pl_op *pl_targets_op(const struct pl_targets *targets,
							 unsigned long ip)
{
	u32 first = 0, nr = targets->meter->nr_ops;

	while (nr > 1) {
		if (targets->addresses[first + nr / 2] <= ip)
			first += nr / 2;
		nr -= nr / 2;
	}
	return &targets->meter->ops[first];
}

/* Returns whether to hook the return. Preemption is off, here and in pl_call_return(). */
static __always_inline bool pl_call_enter(struct pl_call *call, const struct pl_op *op,
					  struct pt_regs *regs)
{
	struct pl_hit hit __uninitialized;
	unsigned int i;

	/* RCU does not wait for a CPU that is on its way down or up. Tracepoints skip it too. */
	if (pl_span_irrelevant(op) || unlikely(!cpu_online(raw_smp_processor_id())))
		return false;
	if (unlikely(pl_returns_paused())) {
		pl_span_miss(op);
		return false;
	}
	call->op = op;
	if (op->path == PL_PATH_PLAIN)
		return pl_quick_plain_enter(op);
	if (op->plans[PL_ENTER].uses_args || op->plans[PL_EXIT].uses_args) {
		for (i = 0; i < PL_MAX_ARGS; i++)
			call->args[i] = pl_function_argument(regs, i);
	}
	if (op->path != PL_PATH_GENERAL)
		return pl_quick_enter(op, pl_quick_arg(&op->plans[PL_ENTER].word, call->args));
	hit.args = call->args;
	return pl_span_enter(op, &hit);
}

static __always_inline void pl_call_return(const struct pl_call *call, struct pt_regs *regs)
{
	const struct pl_op *op = call->op;
	struct pl_hit hit __uninitialized;

	if (op->path != PL_PATH_GENERAL) {
		pl_quick_exit(op, pl_quick_arg(&op->plans[PL_EXIT].word, call->args));
		return;
	}
	hit.args = call->args;
	hit.retval = regs_return_value(regs);
	pl_span_exit(op, &hit);
}

#endif /* PAIRLAT_SOURCE_RETURN_HOOK_H */
