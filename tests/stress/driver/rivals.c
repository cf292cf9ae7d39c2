// SPDX-License-Identifier: GPL-2.0
/* Other tracers, which come and go on the events and functions that the pairs use. */
#include <linux/bpf.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "torture.h"

#define PMUS "/sys/bus/event_source/devices/"

/* Returns -1 if the CPU is offline or the event is gone. */
static int open_event(struct perf_event_attr *attr)
{
	attr->size = sizeof(*attr);
	return (int)syscall(SYS_perf_event_open, attr, -1, below(CPUS), -1, PERF_FLAG_FD_CLOEXEC);
}

static int open_tracepoint(const char *event)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT };
	char path[LINE] = "";
	const char *id;

	append(path, EVENTS "%s/id", event);
	id = slurp(path);
	if (!id)
		return -1;
	attr.config = number_after(id, "");
	return open_event(&attr);
}

/* A kprobe or uprobe, on the entry or the return. */
static int open_probe(void)
{
	bool user = one_in(2);
	const char *pmu = slurp(user ? PMUS "uprobe/type" : PMUS "kprobe/type");
	const char *function = ONE_OF("schedule", "handle_mm_fault", "kernel_clone", "do_exit");
	bool on_return = one_in(2);
	/*
	 * Subject 0 has the uretprobe event u_descend__return. With a second uretprobe there,
	 * Linux 7.3 frees memory twice after a fork, whether or not pairlat is loaded.
	 */
	unsigned int subject = on_return ? 1 : below(2);
	struct perf_event_attr attr = {
		.config = on_return,
		.config1 = (unsigned long)(user ? program : function),
		.config2 = user ? subject_offset(subject) : 0,
	};

	if (!pmu || !has_functions())
		return -1;
	attr.type = number_after(pmu, "");
	return open_event(&attr);
}

/* A program that returns 0 makes perf drop the hit for everyone. */
static int load_program(enum bpf_prog_type type)
{
	const struct bpf_insn code[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0, .imm = one_in(2) },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	union bpf_attr attr;
	int fd;

	memset(&attr, 0, sizeof(attr));
	attr.prog_type = type;
	attr.insn_cnt = ARRAY_SIZE(code);
	attr.insns = (unsigned long)code;
	attr.license = (unsigned long)"GPL";
	fd = (int)syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
	if (fd < 0)
		must(errno, "loading a BPF program");
	return fd;
}

static bool is_in_module(const char *event)
{
	return strstr(event, "storm/") || strstr(event, "fixture/") || strstr(event, "requests/");
}

static int attach_bpf(const char *event)
{
	/* With lockdep, 6.12.122's own bpf_put_raw_tracepoint() warns about any module's event. */
	bool raw = one_in(2) && !is_in_module(event);
	int code = load_program(raw ? BPF_PROG_TYPE_RAW_TRACEPOINT : BPF_PROG_TYPE_TRACEPOINT), fd;
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.raw_tracepoint.name = (unsigned long)strchr(event, '/') + 1;
	attr.raw_tracepoint.prog_fd = code;
	fd = raw ? (int)syscall(SYS_bpf, BPF_RAW_TRACEPOINT_OPEN, &attr, sizeof(attr)) :
		   open_tracepoint(event);
	if (!raw && fd >= 0 && ioctl(fd, PERF_EVENT_IOC_SET_BPF, code))
		must(errno, "attaching a BPF program");
	close(code);
	return fd;
}

static void hold(int fd, enum kind kind)
{
	if (fd < 0)
		return;
	did(kind);
	nap(below(100));
	close(fd);
}

static void trace(const char *event)
{
	char path[LINE] = "";

	append(path, EVENTS "%s/enable", event);
	if (put(path, "1"))
		return;
	did(K_TRACEFS);
	nap(below(100));
	put(path, "0");
}

void step_rival(void)
{
	static unsigned int turn;
	const char *event = random_event();

	switch (turn++ % 4) {
	case 0:
		hold(attach_bpf(event), K_BPF);
		break;
	case 1:
		hold(open_tracepoint(event), K_PERF);
		break;
	case 2:
		hold(open_probe(), K_PROBE);
		break;
	default:
		trace(event);
	}
}
