// SPDX-License-Identifier: GPL-2.0
/*
 * Hooks the entry and the return of a set of kernel functions.
 *
 * An armed kretprobe for each function would take a pass over the kernel's text
 * for each, and would lose calls: while one kprobe's handler runs, the CPU drops
 * every other, those in interrupts too. So one ftrace_ops catches all the
 * entries. One kretprobe, which is never armed, lends it the pool of return
 * hooks and the handler that sets them.
 *
 * An fprobe will not do. That of Linux 6.12 works this way, but costs more and
 * is not safe in NMIs. Later ones are built on the function graph tracer: they
 * follow only a few dozen nested calls and can drop the rest uncounted, and
 * Linux 7.3 can warn when a call outlives its fprobe.
 */
#include <linux/kprobes.h>
#include <linux/slab.h>

#include "lib/memory.h"
#include "source/ftrace.h"
#include "source/return-hook.h"
#include "span/span.h"
#include "span/suspend.h"

/* What the kernel keeps for us from a call's entry to its return. */
struct call {
	const struct pl_point *exit;
	u64 args[PL_MAX_ARGS];
};

struct pl_return_hook {
	struct pl_ftrace entries;
	struct kretprobe returns;
	struct pl_targets targets;
	atomic_long_t missed;	/* the kernel's own count has no lock, and loses some */
};

/*
 * Passes the point from hook_call() to on_entry(), which is not given the function's
 * address. on_entry() clears it.
 */
static DEFINE_PER_CPU(const struct pl_point *, entering[PL_LEVELS]);

/* A kretprobe must be registered at some address, even one that is never armed. */
static noinline void never_called(void)
{
	barrier();
}

/* The probe site, @ip, is at the start of its function or a little after. */
static __always_inline const struct pl_point *find_point(const struct pl_targets *targets,
							 unsigned long ip)
{
	u32 first = 0, nr = targets->nr;

	while (nr > 1) {
		if (targets->addresses[first + nr / 2] <= ip)
			first += nr / 2;
		nr -= nr / 2;
	}
	return targets->ops[first].points;
}

/* Has the kernel call the entry handler for @point, and hook the return if that says so. */
static __always_inline void hook_call(struct pl_return_hook *hook, const struct pl_point *point,
				      unsigned long ip, unsigned long parent_ip,
				      struct ftrace_regs *fregs)
{
	struct kprobe *kprobe = &hook->returns.kp;
	struct pt_regs copy __uninitialized, *regs;
	const struct pl_point *outer;
	unsigned int level;
	int lock;

	lock = pl_ftrace_trylock(ip, parent_ip);
	/*
	 * A hooked return clears the CPU's current kprobe, which a kprobe that is handling
	 * its breakpoint, or stepping over it, still needs.
	 */
	if (lock < 0 || !pl_may_hook_return()) {
		atomic_long_inc(&hook->missed);
	} else {
		level = pl_level();
		outer = raw_cpu_read(entering[level]);
		raw_cpu_write(entering[level], point);
		regs = pl_entry_regs(fregs, &copy);
		kprobe->pre_handler(kprobe, regs);
		pl_entry_regs_apply(fregs, regs);
		/* on_entry() did not run, so the pool had no return hook left. */
		if (unlikely(raw_cpu_read(entering[level])))
			atomic_long_inc(&hook->missed);
		raw_cpu_write(entering[level], outer);
	}
	if (lock >= 0)
		pl_ftrace_unlock(lock);
}

static void on_ftrace(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		      struct ftrace_regs *fregs)
{
	struct pl_return_hook *hook = container_of(ops, struct pl_return_hook, entries.ops);
	const struct pl_point *point = find_point(&hook->targets, ip);

	if (!pl_span_outside(point))
		hook_call(hook, point, ip, parent_ip, fregs);
}

/* As on_ftrace(), for targets->returns. */
static void on_any_ftrace(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			  struct ftrace_regs *fregs)
{
	struct pl_return_hook *hook = container_of(ops, struct pl_return_hook, entries.ops);

	if (!pl_span_outside_all(hook->targets.returns))
		hook_call(hook, hook->targets.returns, ip, parent_ip, fregs);
	else if (hook->targets.entries)
		pl_span_outside_all(hook->targets.entries);
}

static __always_inline bool can_hook(const struct pl_point *point)
{
	/* RCU does not wait for a CPU that is on its way down or up. Tracepoints skip it too. */
	if (unlikely(!cpu_online(raw_smp_processor_id())))
		return false;
	/*
	 * A resume jumps out of the calls made while suspended, and a hook left on one
	 * would mislead the next return.
	 */
	if (unlikely(READ_ONCE(pl_suspended))) {
		pl_span_miss(point);
		return false;
	}
	return true;
}

/* Returns 0 to hook the return. Preemption is off, here and in the other handlers. */
static __always_inline int enter_call(struct kretprobe_instance *instance, struct pt_regs *regs,
				      bool with_caller)
{
	const struct pl_point *point = raw_cpu_xchg(entering[pl_level()], NULL);
	struct call *call = (struct call *)instance->data;
	struct pl_hit *hit;

	if (!can_hook(point) || !pl_span_begin(point, pl_level(), &hit))
		return 1;
	call->exit = point + PL_EXIT;
	if (point->needs & PL_NEED_ARGS)
		pl_function_arguments(regs, &hit->vars[PL_VAR_ARGS]);
	if (call->exit->needs & PL_NEED_ARGS)
		pl_function_arguments(regs, call->args);
	if (with_caller)
		pl_function_caller(regs, hit->vars);
	return !(with_caller && point->row_var ? pl_enter_variable(point, hit) :
						 pl_span_enter(point, hit));
}

static int on_entry(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	return enter_call(instance, regs, false);
}

static int on_entry_with_caller(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	return enter_call(instance, regs, true);
}

static int on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct call *call = (const struct call *)instance->data;
	const struct pl_point *point = call->exit;
	struct pl_hit *hit;

	if (!pl_span_begin(point, pl_level(), &hit))
		return 0;
	if (point->needs & PL_NEED_ARGS)
		memcpy(&hit->vars[PL_VAR_ARGS], call->args, sizeof(call->args));
	hit->vars[PL_VAR_RETVAL] = regs_return_value(regs);
	pl_span_exit(point, hit);
	return 0;
}

/* As on_entry(), for targets->returns: any call's return may matter, so each is hooked. */
static int on_any_entry(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct pl_return_hook *hook =
		container_of(get_kretprobe(instance), struct pl_return_hook, returns);
	struct call *call = (struct call *)instance->data;
	u64 inputs[PL_INPUTS] = {};

	call->exit = raw_cpu_xchg(entering[pl_level()], NULL);
	if (!can_hook(call->exit))
		return 1;
	pl_function_arguments(regs, call->args);
	if (hook->targets.entries) {
		memcpy(&inputs[PL_VAR_ARGS], call->args, sizeof(call->args));
		pl_function_caller(regs, inputs);
		pl_span_fire(hook->targets.entries, pl_level(), inputs);
	}
	return 0;
}

static int on_any_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct call *call = (const struct call *)instance->data;
	u64 inputs[PL_INPUTS] = { [PL_VAR_RETVAL] = regs_return_value(regs) };

	memcpy(&inputs[PL_VAR_ARGS], call->args, sizeof(call->args));
	pl_span_fire(call->exit, pl_level(), inputs);
	return 0;
}

static kretprobe_handler_t choose_entry_handler(const struct pl_targets *targets)
{
	u32 i;

	if (!targets->ops)
		return on_any_entry;
	for (i = 0; i < targets->nr; i++) {
		if (targets->ops[i].points[PL_ENTER].plan.uses_caller)
			return on_entry_with_caller;
	}
	return on_entry;
}

/* Roughly what the kernel allocates for its pool of return hooks. */
size_t pl_return_hook_memory(u32 max_calls)
{
	return 128UL * max_calls +
	       sizeof(void *) * roundup_pow_of_two(max_calls) * num_possible_cpus();
}

/* Returns -EBUSY if ftrace is turned off. On failure, *@out stays as it was. */
int pl_return_hook_attach(struct pl_return_hook **out, struct pl_pair *pair,
			  const struct pl_targets *targets, u32 max_calls)
{
	struct pl_return_hook *hook;
	int err;

	if (!pl_memory_can_spare(pl_return_hook_memory(max_calls)))
		return -ENOMEM;
	hook = kzalloc(sizeof(*hook), GFP_KERNEL);
	if (!hook)
		return -ENOMEM;
	hook->targets = *targets;
	hook->returns.kp.addr = (kprobe_opcode_t *)never_called;
	hook->returns.kp.flags = KPROBE_FLAG_DISABLED;
	hook->returns.entry_handler = choose_entry_handler(targets);
	hook->returns.handler = targets->ops ? on_return : on_any_return;
	hook->returns.data_size = sizeof(struct call);
	hook->returns.maxactive = max_calls;

	err = register_kretprobe(&hook->returns);
	if (err)
		goto free;
	err = pl_ftrace_attach(&hook->entries, pair, targets->ops ? on_ftrace : on_any_ftrace,
			       targets->addresses, targets->nr);
	if (!err) {
		*out = hook;
		return 0;
	}
	unregister_kretprobe(&hook->returns);
free:
	kfree(hook);
	return err;
}

void pl_return_hook_detach(struct pl_return_hook *hook)
{
	/* This waits for the entries under way, so none takes from the pool after it. */
	pl_ftrace_detach(&hook->entries);
	/* Calls in flight still return through the kernel's trampoline, but not to us. */
	unregister_kretprobe(&hook->returns);
}

void pl_return_hook_free(struct pl_return_hook *hook)
{
	kfree(hook);
}

u64 pl_return_hook_missed(const struct pl_return_hook *hook)
{
	return atomic_long_read(&hook->missed);
}
