// SPDX-License-Identifier: GPL-2.0
/* Allocations whose size the user chooses. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "memory.h"

/**
 * pl_alloc() - allocate zeroed memory without endangering the machine
 * @size: in bytes
 * @node: where it should live, or NUMA_NO_NODE
 * @account: if not NULL, @size is added to it on success
 *
 * vmalloc() would wake the OOM killer before it failed, so this refuses first.
 *
 * Return: memory for kvfree(), or NULL.
 */
void *pl_alloc(size_t size, int node, size_t *account)
{
	unsigned long available = si_mem_available();
	void *memory;

	if (size > INT_MAX || size >> PAGE_SHIFT > available / 2)
		return NULL;
	if (size > PAGE_SIZE && available < totalram_pages() / 64)
		return NULL;
	memory = kvzalloc_node(size, GFP_KERNEL | __GFP_NOWARN, node);
	if (memory && account)
		*account += size;
	return memory;
}
