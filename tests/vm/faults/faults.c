// SPDX-License-Identifier: GPL-2.0
/* Commits the fault that its parameter names, to prove that the harness notices. Guests only. */
#include <linux/bug.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/preempt.h>
#include <linux/string.h>

static char *fault = "";
module_param(fault, charp, 0);
MODULE_PARM_DESC(fault, "warn, oops, atomic or spin");

static int *nowhere;

static int __init faults_init(void)
{
	if (!strcmp(fault, "warn")) {
		WARN_ON(1);
	} else if (!strcmp(fault, "oops")) {
		WRITE_ONCE(*READ_ONCE(nowhere), 1);
	} else if (!strcmp(fault, "atomic")) {
		/* The scheduler repairs the count, so there is no preempt_enable(). */
		preempt_disable();
		msleep(20);
	} else if (!strcmp(fault, "spin")) {
		preempt_disable();
		for (;;)
			cpu_relax();
	} else {
		return -EINVAL;
	}
	return 0;
}
module_init(faults_init);

MODULE_DESCRIPTION("Planted kernel faults for pairlat's test harness");
MODULE_LICENSE("GPL");
