// SPDX-License-Identifier: GPL-2.0
#include <time.h>

#include "child.h"
#include "command/command.h"
#include "input/tasks.h"
#include "output/output.h"
#include "session.h"

#define NEVER	(~0ULL)

struct run {
	const struct options *options;
	struct session session;
	struct child child;
	struct report report;
	sigset_t signals;	/* blocked, and taken by wait_for_stop() */
	int farewell;		/* the signal that the command still has to be sent, or 0 */
};

static __u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* Waits until @deadline for SIGINT, SIGTERM or the command's end. False if none came. */
static bool wait_for_stop(struct run *run, __u64 deadline)
{
	while (!child_has_ended(&run->child)) {
		__u64 now = now_ns(), left = deadline > now ? deadline - now : 0;
		struct timespec timeout = {
			(time_t)(left / NS_PER_SECOND), (long)(left % NS_PER_SECOND),
		};
		siginfo_t info;
		int taken = sigtimedwait(&run->signals, &info, deadline == NEVER ? NULL : &timeout);

		if (taken == SIGINT || taken == SIGTERM) {
			/* The terminal's Ctrl-C has reached the command already. */
			run->farewell = info.si_code == SI_KERNEL ? 0 : taken;
			return true;
		}
		if (taken < 0 && !left)
			return false;
	}
	return true;
}

static int report_now(struct run *run, bool last)
{
	struct result result;
	int status = session_read(&run->session, &result);

	if (!status && outputs_show_tasks(run->options->outputs))
		tasks_inspect(&result, "/proc");
	if (!status && run->options->interval_ns)
		status = report_interval(&run->report, &result, last);
	else if (!status)
		status = report_write(&run->report, &result);
	result_free(&result);
	return status;
}

static int measure(struct run *run)
{
	__u64 start = now_ns(), step = run->options->interval_ns;
	__u64 end = run->options->duration_ns ? start + run->options->duration_ns : NEVER;

	for (;;) {
		/* Ticks keep to the start's grid; those that a slow reader missed are skipped. */
		__u64 tick = step ? start + ((now_ns() - start) / step + 1) * step : NEVER;
		bool last = wait_for_stop(run, tick < end ? tick : end) || now_ns() >= end;
		int status = report_now(run, last);

		if (status || last)
			return status;
	}
}

static int begin(struct run *run, struct words *words)
{
	const struct options *options = run->options;
	const struct result *added = &run->session.added;
	int status = session_begin(&run->session, words, options->all ? 0 : run->child.pid);

	if (status)
		return status;
	if (options->command)
		return child_release(&run->child);
	say("timing %s%s; Ctrl-C stops", added->nr_pairs ? added->pairs[0].name : "nothing",
	    added->nr_pairs > 1 ? " and more" : "");
	return 0;
}

/* The tool never leaves its command behind, and exits with its status. */
static int end_command(struct run *run)
{
	child_cancel(&run->child);
	if (!run->child.pid || child_has_ended(&run->child))
		return run->child.status;
	if (run->farewell)
		kill(run->child.pid, run->farewell);
	/* Signals in this grace are taken as echoes of the first: timeout(1) sends two. */
	for (__u64 grace = now_ns() + NS_PER_SECOND; wait_for_stop(run, grace);)
		if (run->child.ended)
			return run->child.status;
	say("waiting for %s to end; Ctrl-C kills it", run->child.name);
	while (wait_for_stop(run, NEVER) && !run->child.ended)
		kill(run->child.pid, SIGKILL);
	return run->child.status;
}

static int run_words(const struct options *options, struct words *words)
{
	struct run run = { .options = options, .session.owner_fd = -1, .farewell = SIGTERM };
	sigset_t original;
	int status, command_status;

	sigemptyset(&run.signals);
	sigaddset(&run.signals, SIGINT);
	sigaddset(&run.signals, SIGTERM);
	sigaddset(&run.signals, SIGCHLD);
	/* A reader that has gone then fails the write, and the command is still ended. */
	sigaddset(&run.signals, SIGPIPE);
	sigprocmask(SIG_BLOCK, &run.signals, &original);

	status = report_open(&run.report, options->outputs, options->path);
	/* Before the owner file is opened, so that the child never has it. */
	if (!status && options->command)
		status = child_hold(&run.child, options->command, &original);
	if (!status)
		status = begin(&run, words);
	if (!status)
		status = measure(&run);
	session_end(&run.session);
	status = report_close(&run.report, status);
	command_status = end_command(&run);
	return status ? status : command_status;
}

int command_run(const struct options *options)
{
	struct words words = {};
	int status = words_parse(&words, options->args, options->nr_args);

	if (!status && words_have(&words, "owner"))
		status = misuse("run owns its pairs; owner= is for 'pairlat add'");
	if (!status)
		status = run_words(options, &words);
	words_free(&words);
	return status;
}
