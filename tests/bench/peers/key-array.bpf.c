// SPDX-License-Identifier: GPL-2.0
/*
 * The twin of key=arg1 that calls no map helper: like pairlat, it keeps a table of its own, here
 * in an array map. A key has one bucket, cmpxchg claims an entry, and a full bucket loses its
 * oldest start.
 */
#include "stats.h"

#define BITS	16
#define WAYS	4

/* A tag stands for exactly one key. 0 is a free entry, which rules out one key of the 2^64. */
struct entry { __u64 tag, start; };
struct bucket { struct entry way[WAYS]; };

DEFINE_MAP(starts, ARRAY, 1 << BITS, __u32, struct bucket);
DEFINE_MAP(totals, PERCPU_ARRAY, 1, __u32, struct stats);

/* The programs are raw_tp, since tp_btf would type the argument as a pointer and refuse this. */
static __always_inline __u64 tag_of(const __u64 *args)
{
	return args[0] * 0x61c8864680b583ebULL + 1;
}

static __always_inline struct bucket *bucket_of(__u64 tag)
{
	__u32 index = tag >> (64 - BITS);

	return bpf_map_lookup_elem(&starts, &index);
}

static __always_inline struct entry *entry_find(struct bucket *bucket, __u64 tag)
{
#pragma unroll
	for (int i = 0; i < WAYS; i++)
		if (bucket->way[i].tag == tag)
			return &bucket->way[i];
	return NULL;
}

static __always_inline struct entry *entry_claim(struct bucket *bucket, __u64 tag)
{
	struct entry *oldest = bucket->way;
	__u64 seen;

#pragma unroll
	for (int i = 0; i < WAYS; i++) {
		struct entry *entry = &bucket->way[i];

		/* Enters of one key that race try the ways in the same order, and meet here. */
		seen = __sync_val_compare_and_swap(&entry->tag, 0, tag);
		if (!seen || seen == tag)
			return entry;
		if (entry->start < oldest->start)
			oldest = entry;
	}
	seen = oldest->tag;
	return __sync_val_compare_and_swap(&oldest->tag, seen, tag) == seen ? oldest : NULL;
}

SEC("raw_tp/sys_enter")
int on_enter(__u64 *args)
{
	__u64 tag = tag_of(args);
	struct bucket *bucket = bucket_of(tag);
	struct entry *entry;

	if (!bucket)
		return 0;
	entry = entry_find(bucket, tag) ?: entry_claim(bucket, tag);
	if (entry)
		entry->start = bpf_ktime_get_ns();
	return 0;
}

SEC("raw_tp/sys_exit")
int on_exit(__u64 *args)
{
	__u64 tag = tag_of(args), start;
	struct bucket *bucket = bucket_of(tag);
	struct entry *entry = bucket ? entry_find(bucket, tag) : NULL;

	if (!entry)
		return 0;
	start = *(volatile __u64 *)&entry->start;
	if (__sync_val_compare_and_swap(&entry->tag, tag, 0) == tag)
		stats_add_to_row(&totals, 0, bpf_ktime_get_ns() - start);
	return 0;
}
