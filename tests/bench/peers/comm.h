/* SPDX-License-Identifier: GPL-2.0 */
/* What names a row of syscall=* by=comm. */
#ifndef PEERS_COMM_H
#define PEERS_COMM_H

#include "stats.h"

#define ROWS	1024

struct task_struct {
	char comm[16];
} __attribute__((preserve_access_index));

struct row_key {
	__u64 comm[2];
	__u64 call;
};

#define DEFINE_TASK_STORAGE(name, value_type)			\
	struct {						\
		__uint(type, BPF_MAP_TYPE_TASK_STORAGE);	\
		__uint(map_flags, BPF_F_NO_PREALLOC);		\
		__type(key, int);				\
		__type(value, value_type);			\
	} name SEC(".maps")

/* Two loads, in place of a call to bpf_get_current_comm(). The kernel pads the name with zeros. */
static __always_inline const __u64 *comm_words(struct task_struct *task)
{
	return (const __u64 *)task->comm;
}

#endif /* PEERS_COMM_H */
