// SPDX-License-Identifier: GPL-2.0
#include <assert.h>

static struct task_struct first_task = { .pid = 1, .tgid = 1, .comm = "init" };

_Thread_local struct shim_context shim = { .task = &first_task };
unsigned int tsc_khz, shim_fail_in;
int init_pid_ns;
char shim_statics[SHIM_CPUS][SHIM_STATIC_BYTES] ____cacheline_aligned;
char shim_page[PAGE_SIZE] SHIM_ATTRIBUTE(__aligned__(PAGE_SIZE));

/* So that the section exists in every program. */
DEFINE_PER_CPU(long, shim_anchor);

static SHIM_ATTRIBUTE(__constructor__) void check_statics_fit(void)
{
	assert((size_t)__stop_shim_percpu - (size_t)__start_shim_percpu <= SHIM_STATIC_BYTES);
}

static bool must_fail(void)
{
	return shim_fail_in && !--shim_fail_in;
}

void *kmalloc(size_t size, int flags)
{
	return must_fail() ? NULL : malloc(size);
}

void *kzalloc(size_t size, int flags)
{
#ifdef SHIM_REAL_CORES
	/* The kernel aligns all but its smallest objects to cache lines; calloc() does not. */
	void *memory = aligned_alloc(L1_CACHE_ALIGN(1), L1_CACHE_ALIGN(size));

	return memory ? memset(memory, 0, size) : NULL;
#else
	return must_fail() ? NULL : calloc(1, size);
#endif
}

void *shim_alloc_percpu(size_t size)
{
	assert(size <= SHIM_PERCPU_BYTES);
	return kzalloc((size_t)SHIM_CPUS * SHIM_PERCPU_BYTES, GFP_KERNEL);
}

long copy_from_kernel_nofault(void *to, const void *from, size_t size)
{
	size_t offset = (size_t)from - (size_t)shim_page;

	if (offset > PAGE_SIZE || size > PAGE_SIZE - offset)
		return -EFAULT;
	memcpy(to, from, size);
	return 0;
}
