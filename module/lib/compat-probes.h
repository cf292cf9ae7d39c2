/* SPDX-License-Identifier: GPL-2.0 */
/* As compat.h, for the sources that probe kernel and user functions. */
#ifndef PAIRLAT_LIB_COMPAT_PROBES_H
#define PAIRLAT_LIB_COMPAT_PROBES_H

#include <linux/err.h>
#include <linux/kprobes.h>
#include <linux/mm_types.h>
#include <linux/ptrace.h>
#include <linux/uaccess.h>
#include <linux/uprobes.h>

/* Kbuild leaves those sources out on other architectures. */
#ifdef CONFIG_ARM64
#include "lib/compat-arm64.h"
#else
#include "lib/compat-x86.h"
#endif

struct pl_register {
	char name[4];
	int offset;	/* in struct pt_regs */
};

/* Returns NULL past the last. */
static inline const struct pl_register *pl_register_at(size_t index)
{
	static const struct pl_register registers[] = { PL_REGISTERS };

	return index < ARRAY_SIZE(registers) ? &registers[index] : NULL;
}

/* Returns the offset of the register @name in struct pt_regs, or -1. */
static inline int pl_register_offset(const char *name, size_t len)
{
	const struct pl_register *reg;
	size_t i;

	for (i = 0; (reg = pl_register_at(i)); i++) {
		if (strlen(reg->name) == len && !memcmp(reg->name, name, len))
			return reg->offset;
	}
	return -1;
}

/* Whether the code at @kprobe has the jump that the kernel's optimizer puts for a breakpoint. */
static inline bool pl_kprobe_has_jump(const struct kprobe *kprobe)
{
#ifdef CONFIG_OPTPROBES
	kprobe_opcode_t first;

	return !(kprobe->flags & KPROBE_FLAG_GONE) && !get_kernel_nofault(first, kprobe->addr) &&
	       first == JMP32_INSN_OPCODE && first != kprobe->opcode;
#else
	return false;
#endif
}

/*
 * Whether register_kprobe() could oops in the function whose symbol reaches to @end. A module's
 * last symbol reaches to the end of its page. can_optimize() decodes all of that, and may take a
 * last zero for the start of an instruction that goes on in the next page.
 */
static inline bool pl_kprobe_would_overrun(const u8 *end)
{
	u8 byte;

	return IS_ENABLED(CONFIG_OPTPROBES) && !get_kernel_nofault(byte, end - 1) && !byte &&
	       get_kernel_nofault(byte, end);
}

#ifdef CONFIG_UPROBES
/* A process that uses @mm, or NULL if that is not known. Under RCU. */
static inline struct task_struct *pl_mm_owner(struct mm_struct *mm)
{
#ifdef CONFIG_MEMCG
	return rcu_dereference(mm->owner);
#else
	return NULL;
#endif
}

/* The last parameters of a consumer's handlers. */
#ifdef PL_HAVE_UPROBE_COOKIES
#define PL_UPROBE_REGS_PARAMS	struct pt_regs *regs, __u64 *cookie
#else
#define PL_UPROBE_REGS_PARAMS	struct pt_regs *regs
#endif

/* Kbuild defines this where a uprobe is unregistered by its handle, in two steps. */
#ifdef PL_HAVE_UPROBE_HANDLES
#define pl_uprobe_register		uprobe_register
#define pl_uprobe_unregister_sync	uprobe_unregister_sync

static inline void pl_uprobe_unregister(void *handle, u64 offset, struct uprobe_consumer *consumer)
{
	uprobe_unregister_nosync(handle, consumer);
}

/* The parameters of a consumer's filter. */
#define PL_UPROBE_FILTER_PARAMS	struct uprobe_consumer *consumer, struct mm_struct *mm
#else
static inline void *pl_uprobe_register(struct inode *inode, u64 offset, u64 semaphore,
				       struct uprobe_consumer *consumer)
{
	int err = uprobe_register_refctr(inode, offset, semaphore, consumer);

	return err ? ERR_PTR(err) : inode;
}

static inline void pl_uprobe_unregister(void *handle, u64 offset, struct uprobe_consumer *consumer)
{
	uprobe_unregister(handle, offset, consumer);
}

/* Nothing to wait for: handlers run under a lock that uprobe_unregister() has taken. */
static inline void pl_uprobe_unregister_sync(void)
{
}

#define PL_UPROBE_FILTER_PARAMS \
	struct uprobe_consumer *consumer, enum uprobe_filter_ctx why, struct mm_struct *mm
#endif
#endif /* CONFIG_UPROBES */

#endif /* PAIRLAT_LIB_COMPAT_PROBES_H */
