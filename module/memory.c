// SPDX-License-Identifier: GPL-2.0
/* Allocations whose size the user chooses. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "memory.h"

/* Whether the machine can spare @size bytes. An allocator would wake the OOM killer first. */
bool pl_memory_can_spare(size_t size)
{
	unsigned long available = si_mem_available();

	return size >> PAGE_SHIFT <= available / 2 && available >= totalram_pages() / 64;
}

/* The most that all pairs together may hold. */
size_t pl_memory_limit(void)
{
	return totalram_pages() / 2 << PAGE_SHIFT;
}

/**
 * pl_alloc() - allocate zeroed memory without endangering the machine
 * @size: in bytes
 * @node: where it should live, or NUMA_NO_NODE
 * @account: if not NULL, @size is added to it on success
 *
 * Return: memory for kvfree(), or NULL.
 */
void *pl_alloc(size_t size, int node, size_t *account)
{
	void *memory;

	/* A page that is not kept is always allowed, so that a refusal can still be explained. */
	if (size > INT_MAX || ((account || size > PAGE_SIZE) && !pl_memory_can_spare(size)))
		return NULL;
	memory = kvzalloc_node(size, GFP_KERNEL | __GFP_NOWARN, node);
	if (memory && account)
		*account += size;
	return memory;
}
