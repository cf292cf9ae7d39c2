/* SPDX-License-Identifier: GPL-2.0 */
/* As compat.h, for an ftrace handler that reads a function's registers or hooks its return. */
#ifndef PAIRLAT_LIB_COMPAT_FTRACE_H
#define PAIRLAT_LIB_COMPAT_FTRACE_H

#include <linux/ftrace.h>
#include <linux/kcsan-checks.h>
#include <linux/kprobes.h>

#include "lib/compat-probes.h"

/*
 * Guards a handler against recursion, and turns preemption off. Returns a negative number if it
 * must not run. KCSAN is kept off the guard, as it is off the kernel's own tracers.
 */
static __always_inline int pl_ftrace_trylock(unsigned long ip, unsigned long parent_ip)
{
	/* An interrupt puts current->trace_recursion back as it found it. */
	return data_race(ftrace_test_recursion_trylock(ip, parent_ip));
}

static __always_inline void pl_ftrace_unlock(int lock)
{
	kcsan_disable_current();
	ftrace_test_recursion_unlock(lock);
	kcsan_enable_current();
}

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_REGS
#define PL_FTRACE_SAVE_REGS	FTRACE_OPS_FL_SAVE_REGS

/* The registers at a function's entry. Where ftrace keeps no pt_regs, they are put in @copy. */
static __always_inline struct pt_regs *pl_entry_regs(struct ftrace_regs *fregs,
						     struct pt_regs *copy)
{
	return ftrace_get_regs(fregs);
}

/* Makes a return hook that was set in @regs take effect. */
static __always_inline void pl_entry_regs_apply(struct ftrace_regs *fregs,
						const struct pt_regs *regs)
{
}
#else /* arm64, from Linux 6.2 */
#define PL_FTRACE_SAVE_REGS	0

#ifndef arch_ftrace_regs
#define arch_ftrace_regs(fregs)	(fregs)
#endif

static __always_inline struct pt_regs *pl_entry_regs(struct ftrace_regs *fregs,
						     struct pt_regs *copy)
{
	memcpy(copy->regs, arch_ftrace_regs(fregs)->regs, sizeof(arch_ftrace_regs(fregs)->regs));
	copy->regs[29] = arch_ftrace_regs(fregs)->fp;
	copy->regs[30] = arch_ftrace_regs(fregs)->lr;
	copy->sp = arch_ftrace_regs(fregs)->sp;
	copy->pc = arch_ftrace_regs(fregs)->pc;
	return copy;
}

static __always_inline void pl_entry_regs_apply(struct ftrace_regs *fregs,
						const struct pt_regs *regs)
{
	arch_ftrace_regs(fregs)->lr = regs->regs[30];
}
#endif

#ifdef CONFIG_ARM64
/*
 * A breakpoint's handler, and its single step, run with debug exceptions masked, as does an NMI.
 * Unlike a rethook, a kretprobe does not check that RCU is watching.
 */
#define pl_may_hook_return() \
	(!in_nmi() && !(read_sysreg(daif) & PSR_D_BIT) && rcu_is_watching())

static __always_inline unsigned long pl_true_return_address(const struct pt_regs *regs)
{
	unsigned long address = regs->regs[30];
	const struct kretprobe_instance *hook;

	llist_for_each_entry(hook, current->kretprobe_instances.first, llist) {
		if (likely((unsigned long)hook->fp != regs->regs[29]))
			break;
		address = (unsigned long)hook->ret_addr;
	}
	return address;
}
#else
/*
 * A breakpoint's handler counts as an NMI. Only an NMI or a fault can interrupt its single step,
 * and the functions that a fault runs first are in unsafe[] in source/function-list.c.
 */
#define pl_may_hook_return()	(!in_nmi())

/* After a tail call, or another probe's hook, @slot on the stack holds a trampoline instead. */
static __always_inline unsigned long pl_return_address_in(const unsigned long *slot)
{
	unsigned long address = *slot;
	const struct rethook_node *hook;

	llist_for_each_entry(hook, current->rethooks.first, llist) {
		if (likely(hook->frame != (unsigned long)slot))
			break;
		address = hook->ret_addr;
	}
	return address;
}

/* At a function's entry. */
#define pl_true_return_address(regs)	pl_return_address_in((unsigned long *)(regs)->sp)
#endif

#endif /* PAIRLAT_LIB_COMPAT_FTRACE_H */
