/* SPDX-License-Identifier: GPL-2.0 */
/* The calling convention of x86-64, for compat-probes.h. compat-arm64.h has the same names. */
#ifndef PAIRLAT_LIB_COMPAT_X86_H
#define PAIRLAT_LIB_COMPAT_X86_H

#include <asm/text-patching.h>

/* The bytes that a return instruction pops off the stack. */
#define PL_RETURN_POPS		8
/* How many words, down from the caller's stack pointer, may hold a call's return address. */
#define PL_RETURN_WORDS		1
#define PL_INSN_ALIGNMENT	1

/* Kernel and user functions pass their arguments in the same registers. */
static __always_inline void pl_function_arguments(const struct pt_regs *regs, u64 *args)
{
	args[0] = regs->di;
	args[1] = regs->si;
	args[2] = regs->dx;
	args[3] = regs->cx;
	args[4] = regs->r8;
	args[5] = regs->r9;
}

static inline bool pl_user_is_native(struct pt_regs *regs)
{
	return user_64bit_mode(regs);
}

/* At a user function's first or last instruction, where the stack is at @frame. May sleep. */
#define pl_get_return_address(address, frame)	get_user(address, (unsigned long __user *)(frame))
/* A return address without what the function may have added as it saved that. */
#define pl_plain_address(address)		(address)
/* The return address of the call at @frame, if that is still in a register; or else 0. */
#define pl_unsaved_address(frame)		0UL
/* Whether a live frame that has PL_RETURN_WORDS down to @address may keep it lower still. */
#define pl_frame_may_go_on(address)		false

#define PL_REGISTER(name)	{ #name, offsetof(struct pt_regs, name) }
#define PL_REGISTERS									\
	PL_REGISTER(ax), PL_REGISTER(bx), PL_REGISTER(cx), PL_REGISTER(dx), PL_REGISTER(si),	\
	PL_REGISTER(di), PL_REGISTER(bp), PL_REGISTER(sp), PL_REGISTER(ip), PL_REGISTER(r8),	\
	PL_REGISTER(r9), PL_REGISTER(r10), PL_REGISTER(r11), PL_REGISTER(r12),		\
	PL_REGISTER(r13), PL_REGISTER(r14), PL_REGISTER(r15)
#define PL_SOME_REGISTER	"bx"

#endif /* PAIRLAT_LIB_COMPAT_X86_H */
