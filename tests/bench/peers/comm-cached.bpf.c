// SPDX-License-Identifier: GPL-2.0
/*
 * The twin of syscall=* by=comm that hashes nothing in the steady state: rows are numbered, and a
 * task remembers the row of each of its system calls until its name changes.
 */
#include "comm.h"

#define CALLS	512
/* Takes the spans that find no room. In a task's cache it means "not known". */
#define OTHER	0

struct span {
	__u64 start, row, comm[2];
	union {
		__u16 rows[CALLS];
		__u64 words[CALLS / 4];
	};
};

DEFINE_TASK_STORAGE(spans, struct span);
DEFINE_MAP(numbers, HASH, ROWS, struct row_key, __u32);
DEFINE_MAP(totals, PERCPU_ARRAY, ROWS, __u32, struct stats);

static __u64 last_row;

static __always_inline __u32 row_intern(const struct span *span, __u64 call)
{
	struct row_key key = { { span->comm[0], span->comm[1] }, call };
	__u32 *known = bpf_map_lookup_elem(&numbers, &key), row;

	if (known)
		return *known;
	row = __sync_fetch_and_add(&last_row, 1) + 1;
	if (row >= ROWS)
		return OTHER;
	bpf_map_update_elem(&numbers, &key, &row, BPF_NOEXIST);
	known = bpf_map_lookup_elem(&numbers, &key);
	return known ? *known : OTHER;
}

SEC("tp_btf/sys_enter")
int on_enter(__u64 *args)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct span *span = bpf_task_storage_get(&spans, task, 0, BPF_LOCAL_STORAGE_GET_F_CREATE);
	const __u64 *comm = comm_words(task);
	__u64 call = args[1];

	if (!span || call >= CALLS)
		return 0;
	if (span->comm[0] != comm[0] || span->comm[1] != comm[1]) {
		span->comm[0] = comm[0];
		span->comm[1] = comm[1];
		__builtin_memset(span->words, 0, sizeof(span->words));
	}
	if (span->rows[call] == OTHER)
		span->rows[call] = row_intern(span, call);
	span->row = span->rows[call];
	span->start = bpf_ktime_get_ns();
	return 0;
}

SEC("tp_btf/sys_exit")
int on_exit(void *args)
{
	struct span *span = bpf_task_storage_get(&spans, bpf_get_current_task_btf(), 0, 0);

	if (!span || !span->start)
		return 0;
	stats_add_to_row(&totals, span->row, bpf_ktime_get_ns() - span->start);
	span->start = 0;
	return 0;
}
