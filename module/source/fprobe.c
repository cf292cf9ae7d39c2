// SPDX-License-Identifier: GPL-2.0
/* return-hook.h, on an fprobe. */
#include <linux/fprobe.h>
#include <linux/slab.h>

#include "source/return-hook.h"

struct pl_return_hook {
	struct fprobe fprobe;
	struct pl_targets targets;
};

static int on_entry(struct fprobe *fprobe, unsigned long ip, unsigned long return_ip,
		    struct pt_regs *regs, void *call)
{
	const struct pl_return_hook *hook = container_of(fprobe, struct pl_return_hook, fprobe);

	return !pl_call_enter(call, pl_targets_op(&hook->targets, ip), regs);
}

static void on_return(struct fprobe *fprobe, unsigned long ip, unsigned long return_ip,
		      struct pt_regs *regs, void *call)
{
	pl_call_return(call, regs);
}

struct pl_return_hook *pl_return_hook_attach(const struct pl_targets *targets, u32 max_calls)
{
	struct pl_return_hook *hook = kzalloc(sizeof(*hook), GFP_KERNEL);
	int err;

	if (!hook)
		return ERR_PTR(-ENOMEM);
	hook->targets = *targets;
	hook->fprobe.entry_handler = on_entry;
	hook->fprobe.exit_handler = on_return;
	hook->fprobe.entry_data_size = sizeof(struct pl_call);
	hook->fprobe.nr_maxactive = max_calls;
	err = register_fprobe_ips(&hook->fprobe, targets->addresses, targets->meter->nr_ops);
	if (!err)
		return hook;
	kfree(hook);
	return ERR_PTR(err);
}

void pl_return_hook_detach(struct pl_return_hook *hook)
{
	/*
	 * Unregistering stops the pool before the entries. An entry in between
	 * would give its hook to call_rcu(), from whatever context it was in.
	 */
	disable_fprobe(&hook->fprobe);
	synchronize_rcu();
	unregister_fprobe(&hook->fprobe);
}

/* Only after pl_hook_synchronize(): a return's handler may still be running. */
void pl_return_hook_free(struct pl_return_hook *hook)
{
	kfree(hook);
}

u64 pl_return_hook_missed(const struct pl_return_hook *hook)
{
	return data_race(hook->fprobe.nmissed);
}
