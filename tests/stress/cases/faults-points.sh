# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Fails each allocation of "add", for pairs that mix points of each kind.

# shellcheck source=tests/stress/starve.sh
. "$CASES/../starve.sh"

# Stages in a task's slot, and then in a shared table.
mixed_events() {
	load $SMALL enter=sys_enter_getppid via=sys_exit_getppid exit=fx_a_exit cancel=fx_b_enter \
		exit=sys_exit_getpgid by=exit.point counters=oncpu slow=1h max_rows=4 name=own \
		enter=fq_submit via=fx_a_enter via_key=op exit=fq_finish 'exit_if=id>1' \
		cancel=fx_b_exit cancel_key=op key=id max_open=4 max_rows=4 name=shared
	adds "fq 'submit 0-2'; calls getppid 2 getpgid 1
		fx 'spin a 1; spin b 1'; fq 'finish 2'"
}
check 'add: system calls among tracepoints, with stages, cancels and two exits' mixed_events

# Sets OFFSET to that of an instruction of the function $1, past its call of ftrace. The kernel
# itself warns if it has no memory to arm a kprobe on that call.
inner_offset() {
	for ((OFFSET = 10; OFFSET < 64; OFFSET++)); do
		echo "p:starved/trial $1+$OFFSET" 2>/dev/null >>$TRACING/kprobe_events || continue
		echo -:starved/trial >>$TRACING/kprobe_events
		return
	done
	fail "$1 has no place for a kprobe"
}

function_points() {
	FUNCTIONS=1
	inner_offset callee_middle
	load $SMALL enter=func:callee_outer "via=func:callee_middle+$OFFSET" \
		via=return:callee_middle exit=return:callee_outer cancel=func:callee_echo max_rows=4
	adds "send /sys/kernel/debug/pairlat_callee/command 'tree 2'"
}
check 'add: the entry of a kernel function, an offset and a return, as points' function_points

# A return that reads an argument has a table of its own.
program_points() {
	local subject=$SCRATCH/points/subject

	mkdir "${subject%/*}"
	mount -t tmpfs points "${subject%/*}"
	cp "$(command -v subject)" "$subject"
	load $SMALL
	pairlat add "enter=ufunc:$subject:subject_echo" "via=ureturn:$subject:subject_twice" \
		'via_if=arg1>0' "exit=usdt:$subject:subject:job__done" max_rows=4
	adds "$subject calls 2 jobs 1"
	"$subject" calls 2 semaphores 0
	eventually umount "${subject%/*}"
}
check 'add: the entry of a user function, a return and a marker, as points' program_points

# An event can be deleted only if no reference to it was left behind.
probe_events() {
	inner_offset callee_outer
	printf 'p:starved/begun callee_outer+%d number=\\7\n' $OFFSET >>$TRACING/kprobe_events
	load $SMALL enter=starved:begun if=number==7 via=fx_a_enter exit=fx_a_exit max_rows=4
	adds "send /sys/kernel/debug/pairlat_callee/command 'tree 1'; fx 'spin a 1'"
	echo -:starved/begun >>$TRACING/kprobe_events
}
check 'add: a kprobe event' probe_events
