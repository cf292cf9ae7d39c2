// SPDX-License-Identifier: GPL-2.0
/* A program or library with each kind of symbol. It is never run. */
#include <unistd.h>

#define LABELLED(name, label)	\
	int name(void) __asm__(label);	\
	int name(void) { return __LINE__; }

int some_data = 1;

LABELLED(one, "work_one")
LABELLED(two, "work_two")
LABELLED(two_part, "work_two.part.0")
LABELLED(two_cold, "work_two.cold")
LABELLED(sole, "sole.isra.0")
LABELLED(twice, "vfork")
LABELLED(old, "old_version")
LABELLED(new, "new_version")

__asm__(".globl __work_one, work_fork; .set __work_one, work_one; .set work_fork, vfork");
__asm__(".text; .type work_locked, @function; work_locked: lock incl (%rdi); ret");

#ifdef LIBRARY
__asm__(".symver old_version, versioned@OLD; .symver new_version, versioned@@NEW");
#endif

static int (*choose(void))(void)
{
	return one;
}

int work_chosen(void) __attribute__((__ifunc__("choose")));

int main(void)
{
	return getpid();
}
