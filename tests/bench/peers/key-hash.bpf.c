// SPDX-License-Identifier: GPL-2.0
/* The twin of key=arg1, in its usual form: enter adds the key to a hash map, exit deletes it. */
#include "stats.h"

DEFINE_MAP(starts, HASH, 16384, __u64, __u64);
DEFINE_MAP(totals, PERCPU_ARRAY, 1, __u32, struct stats);

SEC("tp_btf/sys_enter")
int on_enter(__u64 *args)
{
	__u64 key = args[0], now = bpf_ktime_get_ns();

	bpf_map_update_elem(&starts, &key, &now, BPF_ANY);
	return 0;
}

SEC("tp_btf/sys_exit")
int on_exit(__u64 *args)
{
	__u64 key = args[0], *start = bpf_map_lookup_elem(&starts, &key), ns;

	if (!start)
		return 0;
	ns = bpf_ktime_get_ns() - *start;
	if (!bpf_map_delete_elem(&starts, &key))
		stats_add_to_row(&totals, 0, ns);
	return 0;
}
