// SPDX-License-Identifier: GPL-2.0
/* Makes known numbers of system calls, as in "calls getppid 1000 getsid 5". */
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "helper.h"

static void call_getppid(void)
{
	syscall(SYS_getppid);
}

static void call_getpgid(void)
{
	syscall(SYS_getpgid, 0);
}

static void call_getsid(void)
{
	syscall(SYS_getsid, 0);
}

/* Returns -EBADF. */
static void call_fsync(void)
{
	syscall(SYS_fsync, -1);
}

/* Returns 2^40, which does not fit an int. */
static void call_lseek(void)
{
	int fd = open("/proc/self/mem", O_RDONLY);

	if (fd < 0 || lseek(fd, 1L << 40, SEEK_SET) != 1L << 40)
		err(1, "lseek");
	close(fd);
}

/* A number that no system call has. */
static void call_nothing(void)
{
	syscall(100000);
	syscall(-1);
}

/* Takes at least 2 ms. */
static void call_nanosleep(void)
{
	const struct timespec time = { .tv_nsec = 2000000 };

	if (syscall(SYS_nanosleep, &time, NULL))
		err(1, "nanosleep");
}

static void on_signal(int signal)
{
	(void)signal;
}

static void call_rt_sigreturn(void)
{
	if (signal(SIGUSR1, on_signal) == SIG_ERR || raise(SIGUSR1))
		err(1, "SIGUSR1");
}

/* The child runs this program with nothing to do, so it also makes one exit_group call. */
static void exec_in_child(long call)
{
	static const char path[] = "/proc/self/exe";
	static const char * const args[] = { "calls", NULL };
	pid_t child = fork();
	int status;

	if (!child) {
		if (call == SYS_execve)
			syscall(call, path, args, environ);
		else
			syscall(call, AT_FDCWD, path, args, environ, 0);
		err(1, "exec");
	}
	if (child < 0 || waitpid(child, &status, 0) != child || status)
		errx(1, "the child failed");
}

static void call_execve(void)
{
	exec_in_child(SYS_execve);
}

static void call_execveat(void)
{
	exec_in_child(SYS_execveat);
}

static const struct call {
	const char *name;
	void (*make)(void);
} calls[] = {
	{ "getppid", call_getppid },
	{ "getpgid", call_getpgid },
	{ "getsid", call_getsid },
	{ "fsync", call_fsync },
	{ "lseek", call_lseek },
	{ "nothing", call_nothing },
	{ "nanosleep", call_nanosleep },
	{ "rt_sigreturn", call_rt_sigreturn },
	{ "execve", call_execve },
	{ "execveat", call_execveat },
	{ NULL, NULL },
};

int main(int argc, char **argv)
{
	const struct call *call;
	long count;
	int i;

	if (argc % 2 == 0)
		errx(2, "usage: calls [NAME COUNT]...");
	for (i = 1; i < argc; i += 2) {
		for (call = calls; call->name && strcmp(call->name, argv[i]) != 0; call++)
			;
		if (!call->name)
			errx(2, "cannot call '%s'", argv[i]);
		for (count = number(argv[i + 1]); count; count--)
			call->make();
	}
	return 0;
}
