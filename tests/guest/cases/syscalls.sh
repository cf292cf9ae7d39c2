# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# syscall=, and the tracepoints of system calls.

# getppid_counts WORD...
getppid_counts() {
	load "$@" comm=calls
	calls getsid 10 getppid 100000
	snapshot
	ledger getppid completed=100000
	rows getppid getppid=100000
	at_least 'the shortest' "${DATA[getppid/getppid/min]}" 1
}
check '100,000 getppid calls count 100,000' getppid_counts syscall=getppid
check 'syscalls:sys_enter_NAME is that system call' getppid_counts enter=syscalls:sys_enter_getppid

both_events_named() {
	add enter=syscalls:sys_enter_getsid exit=syscalls:sys_exit_getsid
	calls getsid 10 getppid 5
	snapshot
	rows getsid getsid=10
}
check 'syscalls:sys_exit_NAME may be spelt out' both_events_named

raw_tracepoints() {
	local overhead

	load enter=sys_enter exit=sys_exit comm=calls
	calls
	snapshot
	overhead=${DATA[sys/completed]}
	calls getppid 100000
	snapshot
	rows sys sys=$((100000 + 2 * overhead))
}
check 'sys_enter to sys_exit counts every call' raw_tracepoints

list_and_glob() {
	add syscall=getppid,getsid name=list 'syscall=getp?id,fsync' comm=calls name=glob
	calls getppid 1 getsid 2 getpgid 4 fsync 8
	snapshot
	ledger list completed=3
	rows list getppid=1 getsid=2
	ledger glob completed=13
	rows glob getppid=1 getpgid=4 fsync=8
}
check 'a list or a glob gives a row for each call' list_and_glob

named_twice() {
	add 'syscall=getsid,getsi*,getsid' name=twice
	calls getsid 3
	snapshot
	ledger twice completed=3
}
check 'a call that a list names twice counts once' named_twice

every_call() {
	add 'syscall=*' comm=calls name=all
	calls getppid 3 nothing 5 getsid 4
	snapshot
	equal getppid "${DATA[all/getppid/count]}" 3
	equal getsid "${DATA[all/getsid/count]}" 4
	equal 'replaced and evicted' "${DATA[all/replaced]} ${DATA[all/evicted]}" '0 0'
}
check 'syscall=* survives numbers that no call has' every_call

sleeping_call() {
	local began=${EPOCHREALTIME/./}

	add syscall=nanosleep
	calls nanosleep 20
	snapshot
	ledger nanosleep completed=20
	at_least 'the shortest' "${DATA[nanosleep/nanosleep/min]}" 2000000
	at_most 'the total' "${DATA[nanosleep/nanosleep/sum]}" \
		$(((${EPOCHREALTIME/./} - began) * 1000))
}
check 'a call that sleeps takes at least that long' sleeping_call

# The kernel's number at exit is execve's for both, and -1 for rt_sigreturn.
number_changes() {
	add syscall=execve,execveat,rt_sigreturn comm=calls name=all \
		syscall=execveat syscall=execve pid=$BASHPID
	calls execve 2 execveat 3 rt_sigreturn 4
	snapshot
	ledger all completed=9
	rows all execve=2 execveat=3 rt_sigreturn=4
	ledger execveat completed=3
	ledger execve completed=3
}
check 'execve, execveat and rt_sigreturn keep their names' number_changes

never_returns() {
	add syscall=exit_group pid=$BASHPID
	calls execve 9
	eventually reads exit_group/abandoned 10
	snapshot
	ledger exit_group abandoned=10
	equal 'the warnings' "${DATA[exit_group/warnings]}" ''
}
check 'exit_group never returns, and raises no warning' never_returns

fork_child() {
	add syscall=clone comm=calls
	calls execve 5
	snapshot
	ledger clone completed=5 unmatched=any
	equal 'the warnings' "${DATA[clone/warnings]}" ''
}
check "a child's return from fork is no sample" fork_child

deleting_one() {
	add syscall=getppid name=one syscall=getppid,getsid name=two
	control del one
	calls getppid 3 getsid 2
	snapshot
	rows two getppid=3 getsid=2
}
check 'deleting a pair leaves another on the same call' deleting_one
