// SPDX-License-Identifier: GPL-2.0
/* The memory that a pair takes, and the work of reading its rows. */
#include "scale.h"

/* KiB in slabs, large kmalloc()s, vmalloc() and per-CPU areas, by the kernel's own count. */
static long kernel_kib(void)
{
	static const char * const names[] = { "SUnreclaim:", "VmallocUsed:", "Percpu:" };
	char line[128];
	FILE *meminfo;
	long sum = 0;

	/* Waits for what RCU is to free, then folds in each CPU's share of the counts. */
	sleep(1);
	write_file("/proc/sys/vm/stat_refresh", "1");
	meminfo = fopen("/proc/meminfo", "r");
	if (!meminfo)
		err(1, "/proc/meminfo");
	while (fgets(line, sizeof(line), meminfo)) {
		for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
			if (!strncmp(line, names[i], strlen(names[i])))
				sum += strtol(line + strlen(names[i]), NULL, 10);
		}
	}
	fclose(meminfo);
	return sum;
}

void measure_memory(long cpus, char **pairs)
{
	for (; *pairs; pairs++) {
		long before = kernel_kib();

		pair_add(*pairs);
		pair_count_from_here();
		for (int cpu = 0; cpu < cpus; cpu++) {
			use_cpu(cpu);
			time_getppids(0, 100);
		}
		use_cpu(0);
		pair_expect_timed(0);
		figure("memory", *pairs, data_sum("module ", "memory") / 1024.0);
		figure("meminfo", *pairs, kernel_kib() - before);
		pair_del();
	}
}

/* The pairs must split their rows by getppid's first argument. */
void measure_reading(long rows, char **pairs)
{
	long cpus = sysconf(_SC_NPROCESSORS_ONLN);
	char row[256];

	for (; *pairs; pairs++) {
		long least = 0;

		pair_add(*pairs);
		pair_count_from_here();
		for (int cpu = 0; cpu < cpus; cpu++) {
			use_cpu(cpu);
			time_getppids(0, rows);
		}
		use_cpu(0);
		pair_expect_timed(0);
		if (data_sum("row pair=it ", NULL) != rows)
			errx(1, "%s does not have %ld rows", *pairs, rows);
		for (int i = 0; i < 2; i++)
			keep_least(&least, data_read());
		snprintf(row, sizeof(row), "%ld CPU%s", cpus, cpus == 1 ? "" : "s");
		figure("reading", row, least);
		pair_del();
	}
}
