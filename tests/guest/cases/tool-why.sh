# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The tool's --slowest and --open, against the real module and /proc.

load_fixture

# ask FILTER: what jq makes of the report.
ask() {
	jq -c "$1" "$SCRATCH/report"
}

slowest() {
	local words=(syscall=rt_sigtimedwait 'counters=oncpu,blocked' slow=1ms)

	run_tool "${words[@]}" -- worker 1 1 wait=2 wait=2 outlast=300
	equal 'the spans' "$(ask '.pairs[0] | [(.slowest | length), (.slowest[0] | .comm, .retval,
		(.stack | any(test("sigtimedwait")))),
		.slowest[0].values.wall == .rows[0].values.wall.max]')" '[3,"waiter","-11",true,true]'
	matches 'the view' "$(pairlat show "$SCRATCH/report" --slowest)" \
		'rt_sigtimedwait.  waiter-[0-9]+, .*returned -11,.*blocked [0-9.]+m?s.*wait was.*schedule'

	pairlat run "${words[@]}" -i 100ms --json -o "$SCRATCH/report" -- worker 1 6 wait=80
	equal "each interval's slow spans, less its count" \
		"$(jq -sc 'map(.pairs[0] | (.slowest | length) - ([.rows[].count] | add // 0)) |
			[length > 1, add]' "$SCRATCH/report")" '[true,0]'
}
check '--slowest has the planted call, and intervals have each span once' slowest

is_waiting() {
	reads p/open 1 && in_state "${DATA[p/open/0/tid]}" S
}

hang() {
	local tid

	add syscall=rt_sigtimedwait comm=waiter name=p
	worker 1 1 wait=600000 &
	eventually is_waiting
	tid=${DATA[p/open/0/tid]}
	matches 'the view' "$(pairlat show --open)" \
		"$tid +waiter +S .*waiter-$tid blocked at:.*sigtimedwait"
	pairlat show --json -o "$SCRATCH/report"
	equal 'the stack' "$(jq -r '.pairs[0].open_spans[0].stack[]' "$SCRATCH/report")" \
		"$(cut -d' ' -f2- "/proc/$tid/stack")"
	lacks 'the view from a pid namespace' \
		"$(unshare --pid --fork --mount-proc pairlat show --open)" state
	kill -KILL "$tid"
	fails wait $!
}
check '--open says where a hung task is blocked' hang

# The module cannot tell that the task that began a shared key's span has gone.
reused_tid() {
	local tid

	add enter=fx_a_enter key=cpu name=p
	fx 'cpu 0; enter a'
	elsewhere 'cpu 1; enter a'
	peek
	tid=${DATA[p/open/1/tid]}
	nap 2
	echo $((tid - 1)) >/proc/sys/kernel/ns_last_pid
	nap 600 &
	equal "the new task's tid" $! "$tid"
	pairlat show --json -o "$SCRATCH/report"
	equal 'which spans have a state' "$(ask '[.pairs[0].open_spans[] | has("state")]')" \
		'[true,false]'
}
check "--open does not take a tid's next owner for the task" reused_tid
