/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a program's tests and prints TAP. Any thread may make a check. */
#ifndef UNIT_TAP_H
#define UNIT_TAP_H

struct test {
	const char *name;
	void (*run)(int variant);
	int variant;
};

/* Each program defines this, and ends it with an empty entry. */
extern const struct test tests[];

bool tap_check(bool holds, const char *file, int line, const char *what);
bool tap_equal(u64 got, u64 want, const char *file, int line, const char *what);
bool tap_same(const char *got, const char *want, const char *file, int line);
__printf(1, 2) void note(const char *format, ...);
/* Whether the running test has yet to fail. Long loops stop when it has. */
bool passing(void);
/* Returns @pointer, or gives up on the whole program if it is NULL. */
void *must(void *pointer) SHIM_ATTRIBUTE(__returns_nonnull__);

#define check(holds)		tap_check(holds, __FILE__, __LINE__, #holds)
#define check_equal(got, want)	tap_equal(got, want, __FILE__, __LINE__, #got)
#define check_text(got, want)	tap_same(got, want, __FILE__, __LINE__)

#endif /* UNIT_TAP_H */
