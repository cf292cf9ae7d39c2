# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# pid=, from= and comm=.

load_fixture

# start_waiter COMMAND...: starts it in a new process, WAITER, and returns when it has called
# "await_go". The rest of it runs during "let_go".
start_waiter() {
	coproc WAITING { "$@"; }
	WAITER=$!
	read -r <&"${WAITING[0]}"
}

await_go() {
	echo && read -r
}

let_go() {
	echo >&"${WAITING[1]}"
	wait "$WAITER"
}

spin_on_go() {
	await_go && fx "spin a $1"
}

one_process() {
	start_waiter spin_on_go 3
	add enter=fx_a_enter pid="$WAITER"
	fx 'spin a 10; exit a'
	elsewhere 'spin a 100'
	let_go
	snapshot
	ledger fx_a completed=3
}
check 'pid= leaves out parents and siblings, and their exits are not unmatched' one_process

present_threads() {
	hold_threads 4 '' 'spin a 2'
	add enter=fx_a_enter pid="$HELD_PID"
	fx 'spin a 100'
	release_threads
	snapshot
	ledger fx_a completed=8
}
check "pid= takes a process's threads" present_threads

# The commands after each subshell keep bash from running it in place.
in_grandchild() {
	( ("$@") && :) && :
}

present_descendants() {
	start_waiter in_grandchild spin_on_go 5
	add enter=fx_a_enter pid="$WAITER" by=pid
	let_go
	snapshot
	ledger fx_a completed=5
	equal "the waiter's own count" "${DATA[fx_a/fx_a,$WAITER/count]-0}" 0
}
check 'pid= takes descendants that are already running' present_descendants

future_descendants() {
	add enter=fx_a_enter pid=$BASHPID
	in_grandchild fx 'spin a 1'
	hold_threads 3 'spin a 10' ''
	release_threads
	exec-chain 2
	snapshot
	ledger fx_a completed=33
}
check 'pid= takes future children, grandchildren and threads, across exec' future_descendants

orphan() {
	mkfifo "$SCRATCH/orphan"
	defer rm "$SCRATCH/orphan"
	add enter=fx_a_enter pid=$BASHPID
	({ read -r <"$SCRATCH/orphan" && fx 'spin a 3'; } &)
	echo >"$SCRATCH/orphan"
	eventually reads fx_a/completed 3
}
check 'pid= keeps a descendant whose parent has died' orphan

several_processes() {
	hold_threads 1 '' 'spin a 2'
	sleep 600 &
	add enter=fx_a_enter pid="$!,$HELD_PID" enter=fx_a_enter pid=$! name=sleeper \
		enter=fx_a_enter name=all
	fx 'spin a 10'
	release_threads
	snapshot
	ledger fx_a completed=2
	ledger sleeper
	ledger all completed=12
}
check 'pid= takes a list, and each pair has its own' several_processes

pid_namespace() {
	load
	# shellcheck disable=SC2016 # The inner shell expands these.
	start_waiter exec unshare --pid --fork --kill-child bash -c '
		echo add enter=fx_a_enter pid=1 >"$0" && echo && read -r && echo spin a 3 >"$1"' \
		"$PAIRLAT_DIR/control" "$FIXTURE_DIR/command"
	# This process descends from the first namespace's pid 1.
	fx 'spin a 10'
	let_go
	snapshot
	ledger fx_a completed=3
}
check "pid= is read in the writer's pid namespace" pid_namespace

from_exec() {
	# shellcheck disable=SC2016 # The inner shell expands these. Its first exec fails.
	start_waiter exec bash -O execfail -c 'echo && read -r
		echo spin a 10 >"$0"
		exec /dev/null
		echo spin a 100 >"$0"
		exec write-once "$0" "spin a 3"' "$FIXTURE_DIR/command"
	add enter=fx_a_enter pid="$WAITER" from=exec name=exec \
		enter=fx_a_enter pid="$WAITER" from=now name=now
	let_go
	snapshot
	ledger exec completed=3
	ledger now completed=113
}
check 'from=exec counts only after a successful exec' from_exec

sees_own_exec() {
	run_tool enter=sched_process_exec exit=sched_process_exit by=filename 'if=arg1!=0' name=p \
		-- /bin/true
	equal 'the spans, and the missed hits' "${DATA[p/completed]}:${DATA[p/missed]}" 1:0
}
check 'from=exec takes that exec itself, with its fields and its arguments' sees_own_exec

comm_glob() {
	local name

	add enter=fx_a_enter 'comm=wor?er*' by=comm name=glob \
		enter=fx_a_enter comm=worker name=whole
	for name in worker worker-2 my-worker work; do
		call_me "$name"
		fx 'spin a 2'
	done
	snapshot
	ledger glob completed=4
	rows glob fx_a,worker=2 fx_a,worker-2=2
	ledger whole completed=2
}
check 'comm= is a glob for the whole name' comm_glob

comm_at_enter() {
	add enter=fx_a_enter comm=two%20words
	call_me 'two words'
	fx 'enter a'
	call_me other
	fx 'exit a'
	snapshot
	ledger fx_a completed=1
}
check 'comm= is tested at enter, and takes %XX' comm_at_enter

interrupts_are_not_the_task() {
	call_me me
	add enter=fx_a_enter pid=$BASHPID name=pid enter=fx_a_enter comm=me name=comm \
		enter=fx_a_enter 'comm=<hardirq>' name=irq
	fx 'spin a 1; hardirq spin a 10; softirq spin a 100; nmi spin a 1000'
	snapshot
	ledger pid completed=1
	ledger comm completed=1
	ledger irq completed=10
}
check 'pid= and comm= leave out interrupts that hit the task' interrupts_are_not_the_task

both_filters() {
	hold_threads 1 '' 'spin a 100'
	add enter=fx_a_enter pid="$HELD_PID" comm=threads name=both \
		enter=fx_a_enter pid="$HELD_PID" comm=me name=neither
	call_me me
	fx 'spin a 1'
	release_threads
	snapshot
	ledger both completed=100
	ledger neither
}
check 'pid= and comm= must both hold' both_filters
