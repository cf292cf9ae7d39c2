# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Fails each allocation of "add", for each source but tracepoints.

# shellcheck source=tests/stress/starve.sh
. "$CASES/../starve.sh"

no_dying_cgroups() {
	[[ $(<"${CGROUP%/*}/cgroup.stat") == *$'nr_dying_descendants 0'* ]]
}

system_calls() {
	mkdir $CGROUP
	send $CGROUP/cgroup.procs 0
	load $SMALL
	add syscall=getppid pid=$BASHPID counters=oncpu,page-faults max_rows=4 \
		'syscall=getp[gp]id' cgroup=$CGROUP by=cgroup,retval 'if=retval>0' max_rows=4
	adds 'calls getppid 3'
	send ${CGROUP%/*}/cgroup.procs 0
	rmdir $CGROUP
	eventually no_dying_cgroups
}
check 'add: system calls with pid=, cgroup= and counters=' system_calls

# Other tasks wait too, so only this one's are wanted, and their number varies.
run_queue() {
	load $SMALL sched=runq comm=waiter max_rows=4
	counts() { [[ $(<"$PAIRLAT_DIR/data") =~ \ completed=[1-9] ]] && COUNTS=some; }
	adds '(call_me waiter; nap 0.01)'
}
check 'add: the run queue' run_queue

functions() {
	FUNCTIONS=1
	load $SMALL 'func=pairlat_callee:callee_*er' counters=self max_open=4 max_rows=4 \
		func=pairlat_callee:callee_echo by=retval max_open=4 max_rows=4
	adds "send /sys/kernel/debug/pairlat_callee/command 'tree 2'
		send /sys/kernel/debug/pairlat_callee/command 'echo 7'"
}
check 'add: kernel functions' functions

# Each label, each sum's name and each test of a symbol has memory of its own.
single_spans() {
	FUNCTIONS=1
	load $SMALL func=pairlat_callee:callee_echo by=caller,stack,retval:log2 'if=caller!=schedule' \
		sum=arg1:bytes,retval measure=retval show=comm,exit.caller stuck=1h \
		max_open=4 max_rows=4 \
		"${REQUESTS[@]}" key=id sum=value show=text,address:ipv6 'exit_if=caller~*' \
		max_open=4 max_rows=4
	adds "send /sys/kernel/debug/pairlat_callee/command 'echo 7'; fq 'both 1-3 5 text'"
}
check 'add: callers, stacks, sums, shown values and stuck=' single_spans

# The program lies on a file system of its own, which a reference left behind would keep busy.
programs() {
	local subject=$SCRATCH/programs/subject

	mkdir "${subject%/*}"
	mount -t tmpfs programs "${subject%/*}"
	cp "$(command -v subject)" "$subject"
	load $SMALL
	pairlat add "ufunc=$subject:subject_echo,subject_twice" max_rows=4 \
		"enter=usdt:$subject:subject:job__start" "exit=usdt:$subject:subject:job__done" \
		by=arg2 max_rows=4
	adds "$subject calls 2 jobs 1 semaphores 1"
	"$subject" calls 2 semaphores 0
	eventually umount "${subject%/*}"
}
check 'add: user functions and markers' programs
