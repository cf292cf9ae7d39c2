# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# sched=runq, against schedstat. The scheduler is never at rest, so these only peek.

open_figures

idle() {
	local key rows=0

	add sched=runq name=p by=tid
	nap 0.2
	nap 0.2
	peek
	for key in "${!DATA[@]}"; do
		[[ $key == p/runq,*/max ]] || continue
		rows=$((rows + 1))
		at_most "$key" "${DATA[$key]}" "${DATA[p/duration_ns]}"
	done
	at_least "this shell's waits" "${DATA[p/runq,$BASHPID/count]}" 2
	equal "the idle tasks' waits" "${DATA[p/runq,0/count]-0}" 0
	figure "${DATA[p/completed]} waits of $rows tasks, none of tid 0"
}
check 'on an idle guest, tid 0 never waits and no wait outlasts the run' idle

# The pairs come and are read while the worker is stopped, so both accounts cover the same waits.
like_schedstat() {
	local tid waited runs waited_before runs_before row

	coproc WORKER { exec worker 1 1 stop sleep=5 sleep=5 compete=1000 move sleep=5 stop; }
	read -r tid <&"${WORKER[0]}"
	eventually in_state "$tid" T
	add sched=runq name=named comm=waiter by=comm,tid \
		sched=runq name=tested "if=tid==$tid" by=exit.cpu \
		sched=runq name=family "pid=$tid" by=comm
	read -r _ waited_before runs_before <"/proc/$tid/schedstat"
	kill -CONT "$tid"
	read -r <&"${WORKER[0]}"
	eventually in_state "$tid" T
	peek
	read -r _ waited runs <"/proc/$tid/schedstat"
	waited=$((waited - waited_before)) runs=$((runs - runs_before)) row=runq,waiter,$tid
	echo "$DATA_TEXT"
	figure "${DATA[named/$row/count]} waits, ${DATA[named/$row/sum]} ns;" \
		"schedstat $runs, $waited ns"

	# It was woken by this shell, by timers and by its rival's preemption: none has a row.
	rows named "$row=$runs"
	# A stall of the emulator inside the scheduler can fall in one account and not the other.
	within 'the total wait' "${DATA[named/$row/sum]}" $((waited * 3 / 4)):$((waited * 5 / 4))
	equal 'the waits that if= chose' "${DATA[tested/completed]}" $runs
	at_least 'the waits for CPU 0' "${DATA[tested/runq,0/count]}" 2
	at_least 'the waits for CPU 1' "${DATA[tested/runq,1/count]}" 1
	equal 'the waits that pid= chose' "${DATA[family/runq,waiter/count]}" $runs
	at_least "its rival's waits" "${DATA[family/runq,rival/count]}" 1
	equal 'the rows of the family' "${DATA[family/rows]}" 2
}
check 'waits agree with schedstat, and values and filters describe the task that waits' \
	like_schedstat

with_a_command() {
	# An outsider that keeps waking.
	while :; do nap 0.02; done &
	run_recipe runq -- worker 1 5 sleep=2 compete=20
	equal 'the scope' "${DATA[runq/scope]}" command
	at_least "the worker's waits" "${DATA[runq/runq,waiter/count]}" 5
	at_least "its rival's waits" "${DATA[runq/runq,rival/count]}" 1
	equal 'the other tasks' \
		"$(jq -c '[.pairs[].rows[].by.comm] - ["worker", "waiter", "rival"]' "$SCRATCH/report")" []
	run_tool sched=runq by=tid -a -- worker 1 1 sleep=300
	equal 'the scope' "${DATA[runq/scope]}" system
	at_least "the outsider's waits" "${DATA[runq/runq,$!/count]}" 1
}
check 'the runq recipe covers a command and its descendants, or with -a everything' with_a_command

refusals() {
	load
	refused 'add sched=^runqueue' runq
	refused 'add sched=runq ^key=cpu' 'waiting task'
}
check 'sched= takes only runq, and no key' refusals
