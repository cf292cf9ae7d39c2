/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Probes on the kernel's own tracepoints. Those are not exported, so they are
 * found by name; but their headers are public, so the compiler still checks
 * each probe against the tracepoint's prototype.
 */
#ifndef PAIRLAT_HOOK_H
#define PAIRLAT_HOOK_H

#include <linux/tracepoint.h>
#include <trace/events/sched.h>

#define pl_hook_add(name, probe, data) \
	(check_trace_callback_type_##name(probe), pl_hook_add_named(#name, probe, data))
#define pl_hook_remove(name, probe, data) \
	tracepoint_probe_unregister(pl_hook_find(#name), probe, data)

struct tracepoint *pl_hook_find(const char *name);
int pl_hook_add_named(const char *name, void *probe, void *data);
void pl_hook_synchronize(void);

#endif /* PAIRLAT_HOOK_H */
