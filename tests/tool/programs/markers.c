// SPDX-License-Identifier: GPL-2.0
/* A program with markers. It is never run, so the operands can be anything. */
#define _SDT_HAS_SEMAPHORES 1
#include <sys/sdt.h>

#define SEMAPHORE(name) \
	unsigned short app_##name##_semaphore __attribute__((__section__(".probes")))

SEMAPHORE(job__start);
SEMAPHORE(job__done);
SEMAPHORE(call__entry);
SEMAPHORE(call__return);
SEMAPHORE(operands);

long table[4] = { 1 };

int main(void)
{
	STAP_PROBE(app, job__start);
	STAP_PROBE(app, job__done);
	STAP_PROBE(app, job__start);
	STAP_PROBE1(app, call__entry, -5);
	STAP_PROBE(app, call__return);
#ifdef OPERANDS
	__asm__(_SDT_ASM_BODY(app, operands, _SDT_ASM_STRING, (OPERANDS)));
#endif
	return 0;
}
