// SPDX-License-Identifier: GPL-2.0
/* The twin of syscall=* by=comm, in its usual form: each exit looks its row up in a hash map. */
#include "comm.h"

struct span {
	__u64 start;
	struct row_key key;
};

DEFINE_TASK_STORAGE(spans, struct span);
DEFINE_MAP(totals, PERCPU_HASH, ROWS, struct row_key, struct stats);

static struct stats empty;

SEC("tp_btf/sys_enter")
int on_enter(__u64 *args)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct span *span = bpf_task_storage_get(&spans, task, 0, BPF_LOCAL_STORAGE_GET_F_CREATE);

	if (!span)
		return 0;
	span->key.comm[0] = comm_words(task)[0];
	span->key.comm[1] = comm_words(task)[1];
	span->key.call = args[1];
	span->start = bpf_ktime_get_ns();
	return 0;
}

SEC("tp_btf/sys_exit")
int on_exit(void *args)
{
	struct span *span = bpf_task_storage_get(&spans, bpf_get_current_task_btf(), 0, 0);
	struct stats *s;
	__u64 ns;

	if (!span || !span->start)
		return 0;
	ns = bpf_ktime_get_ns() - span->start;
	span->start = 0;
	s = bpf_map_lookup_elem(&totals, &span->key);
	if (!s) {
		bpf_map_update_elem(&totals, &span->key, &empty, BPF_NOEXIST);
		s = bpf_map_lookup_elem(&totals, &span->key);
	}
	if (s)
		stats_add(s, ns);
	return 0;
}
