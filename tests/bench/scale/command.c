// SPDX-License-Identifier: GPL-2.0
/* The time and memory of a whole run of a program. */
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "scale.h"

static double milliseconds(struct timeval time)
{
	return time.tv_sec * 1e3 + time.tv_usec / 1e3;
}

/* Takes the row's name and then the command, whose output goes to the descriptor @output. */
void measure_command(long output, char **words)
{
	long start = instructions();
	struct rusage usage;
	pid_t child = fork();
	int status;

	if (!child) {
		sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){});
		if (dup2(output, STDOUT_FILENO) >= 0)
			execvp(words[1], words + 1);
		err(1, "%s", words[1]);
	}
	if (child < 0 || wait4(child, &status, 0, &usage) < 0)
		err(1, "cannot run %s", words[0]);
	if (status)
		errx(1, "%s failed", words[0]);
	/* The TSC also runs on while the guest is idle. */
	figure_in("tool", words[0], "Elapsed ms", (instructions() - start) / 1e6);
	figure_in("tool", words[0], "CPU ms",
		  milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime));
	figure_in("tool", words[0], "Peak RSS KiB", usage.ru_maxrss);
}
