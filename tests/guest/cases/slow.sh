# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# slow=, the slowest file and the pairlat_slow tracepoint.

open_figures
load_fixture
TRACING=/sys/kernel/tracing

# in_order PAIR: slowest first, and the first is the row's max.
in_order() {
	local n

	equal 'the slowest' "${DATA[$1/slow/0/value.wall]}" "${DATA[$1/wall/max]}"
	for ((n = 1; n < ${DATA[$1/kept]}; n++)); do
		at_most "span $n" "${DATA[$1/slow/$n/value.wall]}" \
			"${DATA[$1/slow/$((n - 1))/value.wall]}"
	done
}

planted_call() {
	local quick=() first=call/slow/0 n text entry=do_syscall_64

	on_x86 || entry=do_el0_svc
	for ((n = 0; n < 30; n++)); do
		quick+=(wait=2)
	done
	add syscall=rt_sigtimedwait name=call comm=waiter slow=1ms counters=oncpu,runq,blocked,cs \
		enter=fx_a_enter name=never slow=1000s enter=fx_a_enter name=span slow=1ms
	work 1 1 "${quick[@]}" begin sleep=5 outlast=300 end
	ledger call completed=31 unmatched=any
	equal 'the number kept' "${DATA[call/kept]}" 16
	in_order call
	within 'its wall time' "${DATA[$first/value.wall]}" "300000000:${ACCOUNT[0/wall]#*:}"
	equal 'its task' "${DATA[$first/comm]}-${DATA[$first/tid]}" "waiter-${ACCOUNT[0/tid]}"
	equal 'its key' "${DATA[$first/key]}" "${ACCOUNT[0/tid]}"
	equal 'its return value' "${DATA[$first/retval]}" -11
	within 'its switches' "${DATA[$first/value.cs]}" "1:${ACCOUNT[0/context-switches]#*:}"
	equal 'its parts' "${DATA[$first/value.wall]}" $((${DATA[$first/value.oncpu]} +
		${DATA[$first/value.runq]} + ${DATA[$first/value.blocked]}))
	within 'its longest wait' "${DATA[$first/wait_ns]}" \
		"$((${DATA[$first/value.wall]} / 2)):${DATA[$first/value.wall]}"
	matches 'its stack' "${DATA[$first/stack]}" "^[_a-z]*schedule.*sigtimedwait.*$entry"
	figure "the planted call took ${DATA[$first/value.wall]} ns, and the next" \
		"${DATA[call/slow/1/value.wall]}"

	# Of a span's two waits, the stack is the longer one's.
	contains "the span's stack" "${DATA[span/slow/0/stack]}" sigtimedwait
	equal "a tracepoint's return value" "${DATA[span/slow/0/retval]-}" ''
	equal 'the number kept under slow=1000s' "${DATA[never/kept]}" 0

	text=$(<"$PAIRLAT_DIR/slowest")
	matches slowest "${text%%"$entry"*}" \
		"waiter-${ACCOUNT[0/tid]}.*returned -11.*blocked.*longest wait.*sigtimedwait"
	fits_80_columns slowest
	control reset call
	read_counters
	equal 'the number kept after a reset' "${DATA[call/kept]}" 0
}
check 'a planted slow call is first, with its stack, return value and counters' planted_call

shared_key() {
	local began=${EPOCHREALTIME/./} us

	add enter=fx_a_enter name=p key=cpu slow=1us
	call_me beginner
	fx 'cpu 1; spin a 30 2000; enter a'
	us=$((${EPOCHREALTIME/./} - began + 50000))
	printf -v began '%d.%06d' $((us / 1000000)) $((us % 1000000))
	nap "$began"
	(call_me finisher && fx 'exit a')
	read_counters
	equal 'the number kept' "${DATA[p/kept]}" 16
	in_order p
	at_least 'its wall time' "${DATA[p/slow/0/value.wall]}" $((us * 999))
	equal 'its task' "${DATA[p/slow/0/comm]}-${DATA[p/slow/0/tid]}" "beginner-$BASHPID"
	equal 'its key' "${DATA[p/slow/0/key]}" 1
	equal 'its stack' "${DATA[p/slow/0/stack]-}" ''
}
check 'under a shared key, the slowest span names the task that began it' shared_key

stops_the_trace() {
	local event=$TRACING/events/pairlat/pairlat_slow

	add enter=fx_a_enter name=watched slow=20ms enter=fx_b_enter name=other slow=20ms \
		enter=fx_b_enter name=patient slow=1000s
	defer send "$TRACING/tracing_on" 1
	: >"$TRACING/trace"
	send "$event/enable" 1
	defer send "$event/enable" 0
	send "$event/trigger" 'traceoff:1 if pair == "watched" || pair == "patient"'
	defer send "$event/trigger" '!traceoff:1'

	fx 'sleep b 1 30000000'
	equal 'tracing_on, after a span of the others' "$(<"$TRACING/tracing_on")" 1
	read_counters
	matches 'the trace' "$(<"$TRACING/trace")" \
		"pairlat_slow: pair=other op=fx_b wall_ns=${DATA[other/wall/max]} tid=$BASHPID"
	fx 'sleep a 1 30000000'
	equal 'tracing_on, after a slow span' "$(<"$TRACING/tracing_on")" 0
}
check 'a traceoff trigger on pairlat_slow stops the trace' stops_the_trace
