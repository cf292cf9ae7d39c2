// SPDX-License-Identifier: GPL-2.0
/* Probes on sys_enter and sys_exit that do nothing: the least that any tracer can cost. */
#include <linux/module.h>
#include <linux/ptrace.h>
#include <linux/string.h>
#include <linux/tracepoint.h>

static struct tracepoint *sys_enter, *sys_exit;

static void empty_probe(void *data, struct pt_regs *regs, long value)
{
}

static void empty_match(struct tracepoint *tracepoint, void *unused)
{
	if (!strcmp(tracepoint->name, "sys_enter"))
		sys_enter = tracepoint;
	else if (!strcmp(tracepoint->name, "sys_exit"))
		sys_exit = tracepoint;
}

static int __init empty_init(void)
{
	int err;

	for_each_kernel_tracepoint(empty_match, NULL);
	if (!sys_enter || !sys_exit)
		return -ENOENT;
	err = tracepoint_probe_register(sys_enter, empty_probe, NULL);
	if (err)
		return err;
	err = tracepoint_probe_register(sys_exit, empty_probe, NULL);
	if (err) {
		tracepoint_probe_unregister(sys_enter, empty_probe, NULL);
		tracepoint_synchronize_unregister();
	}
	return err;
}
module_init(empty_init);

static void __exit empty_exit(void)
{
	tracepoint_probe_unregister(sys_exit, empty_probe, NULL);
	tracepoint_probe_unregister(sys_enter, empty_probe, NULL);
	tracepoint_synchronize_unregister();
}
module_exit(empty_exit);

MODULE_DESCRIPTION("Empty system call probes, the floor of pairlat's benchmark");
MODULE_LICENSE("GPL");
