// SPDX-License-Identifier: GPL-2.0
/*
 * return-hook.h, on a kretprobe.
 *
 * An armed kretprobe for each function would take a pass over the kernel's text
 * for each, and would lose calls: while one kprobe's handler runs, the CPU drops
 * every other, those in interrupts too. So this does what fprobes do in Linux
 * 6.12. One ftrace_ops catches all the entries. One kretprobe, which is never
 * armed, lends it the pool of return hooks and the handler that sets them.
 *
 * Later fprobes are built on the function graph tracer, and this serves in their
 * place too. They follow only a few dozen nested calls and can drop the rest
 * uncounted, and Linux 7.3 can warn when a call outlives its fprobe.
 */
#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/slab.h>

#include "source/return-hook.h"

struct pl_return_hook {
	struct ftrace_ops entries;
	struct kretprobe returns;
	struct pl_targets targets;
};

/* From on_ftrace() to on_entry(), which the kernel calls without the address. */
static DEFINE_PER_CPU(const struct pl_op *, entering[PL_LEVELS]);

/* A kretprobe must be registered somewhere. */
static noinline void never_called(void)
{
	barrier();
}

static void on_ftrace(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		      struct ftrace_regs *fregs)
{
	struct pl_return_hook *hook = container_of(ops, struct pl_return_hook, entries);
	const struct pl_op *op = pl_targets_op(&hook->targets, ip), *outer;
	struct kprobe *kprobe = &hook->returns.kp;
	unsigned int level;
	int lock;

	if (pl_span_irrelevant(op))
		return;
	/* This also turns preemption off. */
	lock = ftrace_test_recursion_trylock(ip, parent_ip);
	/*
	 * The return would clear the CPU's current kprobe, which one that is
	 * stepping over a breakpoint still needs. Its handlers count as an NMI.
	 * Only an NMI or a fault can interrupt the step, and the functions that
	 * a fault runs first are on the list of unsafe ones.
	 */
	if (lock < 0 || in_nmi()) {
		/* Unlocked, as the kernel counts its own. */
		data_race(kprobe->nmissed++);
	} else {
		level = pl_level();
		outer = raw_cpu_read(entering[level]);
		raw_cpu_write(entering[level], op);
		kprobe->pre_handler(kprobe, ftrace_get_regs(fregs));
		raw_cpu_write(entering[level], outer);
	}
	if (lock >= 0)
		ftrace_test_recursion_unlock(lock);
}

static int on_entry(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	return !pl_call_enter((void *)instance->data, raw_cpu_read(entering[pl_level()]), regs);
}

static int on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	pl_call_return((void *)instance->data, regs);
	return 0;
}

struct pl_return_hook *pl_return_hook_attach(const struct pl_targets *targets, u32 max_calls)
{
	struct pl_return_hook *hook = kzalloc(sizeof(*hook), GFP_KERNEL);
	int err;

	if (!hook)
		return ERR_PTR(-ENOMEM);
	hook->targets = *targets;
	hook->returns.kp.addr = (kprobe_opcode_t *)never_called;
	hook->returns.kp.flags = KPROBE_FLAG_DISABLED;
	hook->returns.entry_handler = on_entry;
	hook->returns.handler = on_return;
	hook->returns.data_size = sizeof(struct pl_call);
	hook->returns.maxactive = max_calls;
	hook->entries.func = on_ftrace;
	hook->entries.flags = FTRACE_OPS_FL_SAVE_REGS;

	err = register_kretprobe(&hook->returns);
	if (err)
		goto free;
	err = ftrace_set_filter_ips(&hook->entries, targets->addresses, targets->meter->nr_ops, 0,
				    0) ?: register_ftrace_function(&hook->entries);
	if (!err)
		return hook;
	ftrace_free_filter(&hook->entries);
	unregister_kretprobe(&hook->returns);
free:
	kfree(hook);
	return ERR_PTR(err);
}

void pl_return_hook_detach(struct pl_return_hook *hook)
{
	/* This waits for the entries under way, so none takes from the pool after it. */
	unregister_ftrace_function(&hook->entries);
	ftrace_free_filter(&hook->entries);
	/* Calls in flight still return through the kernel's trampoline, but not to us. */
	unregister_kretprobe(&hook->returns);
}

void pl_return_hook_free(struct pl_return_hook *hook)
{
	kfree(hook);
}

u64 pl_return_hook_missed(const struct pl_return_hook *hook)
{
	/* Both are counted without a lock, so this can be a little low. */
	return data_race((unsigned int)hook->returns.nmissed + hook->returns.kp.nmissed);
}
