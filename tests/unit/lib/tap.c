// SPDX-License-Identifier: GPL-2.0
#include "lib/random.h"
#include "lib/tap.h"

#define DEFAULT_SEED	1
#define MAX_COMPLAINTS	5

static unsigned int failures;

void note(const char *format, ...)
{
	char line[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	/* Random input must not be able to break the TAP. */
	for (char *c = line; *c; c++)
		*c = isprint((u8)*c) ? *c : '?';
	printf("# %s\n", line);
}

bool passing(void)
{
	return !__atomic_load_n(&failures, __ATOMIC_RELAXED);
}

/* Returns whether this failure is still worth describing. */
static bool fail(void)
{
	return __atomic_add_fetch(&failures, 1, __ATOMIC_RELAXED) <= MAX_COMPLAINTS;
}

bool tap_check(bool holds, const char *file, int line, const char *what)
{
	if (!holds && fail())
		note("%s:%d: not true: %s", file, line, what);
	return holds;
}

bool tap_equal(u64 got, u64 want, const char *file, int line, const char *what)
{
	if (got != want && fail())
		note("%s:%d: %s is %lld, not %lld", file, line, what, (s64)got, (s64)want);
	return got == want;
}

bool tap_same(const char *got, const char *want, const char *file, int line)
{
	bool same = !strcmp(got, want);

	if (!same && fail())
		note("%s:%d: got '%s', not '%s'", file, line, got, want);
	return same;
}

void *must(void *pointer)
{
	if (!pointer) {
		puts("Bail out! could not set a test up");
		exit(2);
	}
	return pointer;
}

int main(void)
{
	const char *chosen = getenv("PAIRLAT_SEED");
	u64 seed = chosen ? strtoull(chosen, NULL, 0) : DEFAULT_SEED;
	const struct shim_context fresh = shim;
	unsigned int nr = 0;
	int status = 0;

	setvbuf(stdout, NULL, _IOLBF, 0);
	while (tests[nr].name)
		nr++;
	printf("1..%u\n# PAIRLAT_SEED=%llu\n", nr, seed);
	for (unsigned int i = 0; i < nr; i++) {
		failures = 0;
		shim = fresh;
		random_seed(seed << 16 ^ i);
		tests[i].run(tests[i].variant);
		printf("%s %u - %s\n", passing() ? "ok" : "not ok", i + 1, tests[i].name);
		status |= !passing();
	}
	return status;
}
