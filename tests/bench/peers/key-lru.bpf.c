// SPDX-License-Identifier: GPL-2.0
/*
 * A near twin of key=arg1 that never deletes, so a key that comes again costs two lookups. Its
 * limit is not keys in flight: finished keys fill the map, and push out a span that is still open.
 */
#include "stats.h"

DEFINE_MAP(starts, LRU_HASH, 16384, __u64, __u64);
DEFINE_MAP(totals, PERCPU_ARRAY, 1, __u32, struct stats);

SEC("tp_btf/sys_enter")
int on_enter(__u64 *args)
{
	__u64 key = args[0], *start = bpf_map_lookup_elem(&starts, &key), now = bpf_ktime_get_ns();

	if (start)
		*start = now;
	else
		bpf_map_update_elem(&starts, &key, &now, BPF_ANY);
	return 0;
}

SEC("tp_btf/sys_exit")
int on_exit(__u64 *args)
{
	__u64 key = args[0], *start = bpf_map_lookup_elem(&starts, &key), then;

	if (!start)
		return 0;
	then = __sync_lock_test_and_set(start, 0);
	if (then)
		stats_add_to_row(&totals, 0, bpf_ktime_get_ns() - then);
	return 0;
}
