// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a command while a BPF program that returns 0 is attached to a trace event. Perf then drops
 * the event's hits, for all its users.
 */
#include <linux/bpf.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "helper.h"

static int load_program(void)
{
	static const struct bpf_insn code[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0, .imm = 0 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	static union bpf_attr attr;

	attr.prog_type = BPF_PROG_TYPE_TRACEPOINT;
	attr.insn_cnt = sizeof(code) / sizeof(code[0]);
	attr.insns = (unsigned long)code;
	attr.license = (unsigned long)"GPL";
	return (int)syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr) };
	int program, event;

	if (argc < 3)
		errx(2, "usage: bpf-veto EVENT_ID COMMAND...");
	attr.config = number(argv[1]);
	program = load_program();
	if (program < 0)
		err(1, "bpf");
	/* COMMAND inherits it, so the program stays until COMMAND ends. */
	event = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0);
	if (event < 0 || ioctl(event, PERF_EVENT_IOC_SET_BPF, program))
		err(1, "attaching to event %s", argv[1]);
	execvp(argv[2], argv + 2);
	err(1, "%s", argv[2]);
}
