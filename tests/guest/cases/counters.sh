# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Counters, against the thread's own CPU clock, schedstat, getrusage() and perf stat.

open_figures
load_fixture
# With slow=1ns, a pair keeps the figures of each of up to 16 spans.
EACH=(enter=fx_a_enter name=p slow=1ns)

late_workers() {
	add enter=fx_a_enter name=p counters=page-faults,minor-faults,major-faults,migrations,cs
	work 4 5 begin touch=50 move touch=50 end
	ledger p completed=20
	equal 'the calls counted' "${DATA[p/page-faults/count]}" 20
	at_least 'the fewest faults in a call' "${DATA[p/page-faults/min]}" 100
	within 'the faults' "${DATA[p/page-faults/sum]}" "${ACCOUNT[all/page-faults]}"
	equal 'minor and major faults' \
		$((${DATA[p/minor-faults/sum]} + ${DATA[p/major-faults/sum]})) \
		"${DATA[p/page-faults/sum]}"
	within 'the switches' "${DATA[p/cs/sum]}" "${ACCOUNT[all/context-switches]}"
	equal 'the migrations in a call' "${DATA[p/migrations/min]}-${DATA[p/migrations/max]}" 1-1
	figure "faults in a call: ${DATA[p/page-faults/min]} to ${DATA[p/page-faults/max]};" \
		"${DATA[p/page-faults/sum]} in all, getrusage ${ACCOUNT[all/page-faults]}"
}
check 'workers forked after the add migrate, and each call has its 100 faults' late_workers

like_perf_stat() {
	local count name
	local -A perf=()

	add enter=fx_a_enter name=p counters=cpu-migrations,context-switches,page-faults
	# So that the worker migrates only inside its spans.
	fx 'cpu 0'
	perf stat -x' ' -o "$SCRATCH/perf" -e cpu-migrations,context-switches,page-faults \
		worker 1 20 begin move sleep=1 touch=100 move end >/dev/null
	while read -r count name _; do
		[[ ! $name ]] || perf[$name]=$count
	done <"$SCRATCH/perf"
	read_counters
	equal 'the migrations' "${DATA[p/cpu-migrations/sum]}" 40
	equal "perf's migrations" "${perf[cpu-migrations]}" 40
	within 'the switches' "${DATA[p/context-switches/sum]}" "40:${perf[context-switches]}"
	within 'the faults' "${DATA[p/page-faults/sum]}" "2000:${perf[page-faults]}"
	for name in cpu-migrations context-switches page-faults; do
		figure "$name: ${DATA[p/$name/sum]}; perf stat, for the whole run, ${perf[$name]}"
	done
}
check 'migrations, switches and faults agree with perf stat' like_perf_stat

# near ACTUAL LEAST:MOST SLACK
near() {
	(($1 >= ${2%:*} - $3 && $1 <= ${2#*:} + $3))
}

# The scheduler reads its clock a little before its tracepoint fires. If the emulator stalls in
# between, the two accounts give the stall to different parts. That strikes some spans, where a
# fault would strike all, so a third of them must agree, to 2% of their wall time. The rest
# holds for every span.
parts_agree() {
	local n=0 agreed=0 span wall oncpu runq blocked w c r b slack

	for span in "${BY_END[@]}"; do
		wall=${DATA[$span/value.wall]} oncpu=${DATA[$span/value.oncpu]}
		runq=${DATA[$span/value.runq]} blocked=${DATA[$span/value.blocked]}
		w=${ACCOUNT[$n/wall]} c=${ACCOUNT[$n/oncpu]} r=${ACCOUNT[$n/runq]}
		echo "span $n: wall $wall, oncpu $oncpu, runq $runq, blocked $blocked"
		equal "the parts of span $n" $((oncpu + runq + blocked)) "$wall"
		within "the faults of span $n" "${DATA[$span/value.page-faults]}" \
			"${ACCOUNT[$n/page-faults]}"
		within "the switches of span $n" "${DATA[$span/value.cs]}" \
			"${ACCOUNT[$n/context-switches]}"
		slack=$((${w%:*} / 50))
		# What is neither on a CPU nor waiting for one is blocked.
		b=$((${w%:*} - ${c#*:} - ${r#*:})):$((${w#*:} - ${c%:*} - ${r%:*}))
		if near "$oncpu" "$c" $slack && near "$runq" "$r" $slack &&
			near "$blocked" "$b" $slack; then
			agreed=$((agreed + 1))
		fi
		n=$((n + 1))
	done
	equal 'the spans kept' $n "$1"
	equal 'the totals of the parts' \
		$((${DATA[p/oncpu/sum]} + ${DATA[p/runq/sum]} + ${DATA[p/blocked/sum]})) \
		"${DATA[p/wall/sum]}"
	figure "$agreed of $n spans agree; oncpu ${DATA[p/oncpu/sum]}, clock ${ACCOUNT[all/oncpu]};" \
		"runq ${DATA[p/runq/sum]}, schedstat ${ACCOUNT[all/runq]};" \
		"blocked ${DATA[p/blocked/sum]}"
	at_least 'the number of spans that agree' $agreed $((n / 3))
}

three_parts() {
	add "${EACH[@]}" counters=oncpu,runq,blocked,page-faults,cs
	work 1 15 begin spin=10 sleep=30 compete=30 end
	parts_agree 15
	differs 'the wait by schedstat' "${ACCOUNT[all/runq]%:*}" 0
}
check 'a span that spins, sleeps and competes gets each part right' three_parts

busy_neighbour() {
	add "${EACH[@]}" counters=oncpu,runq,blocked,page-faults,cs
	work 1 15 compete=1 begin compete=40 end
	parts_agree 15
	differs 'the wait by schedstat' "${ACCOUNT[all/runq]%:*}" 0
	equal 'the fewest faults in a span' "${DATA[p/page-faults/min]}" 0
	figure "faults: ${DATA[p/page-faults/sum]}, getrusage ${ACCOUNT[all/page-faults]}"
}
check "a neighbour that spins and faults adds nothing to a span's counters" busy_neighbour

nested() {
	local inner outer n

	add "${EACH[@]}" again=nest counters=oncpu,runq,blocked,page-faults,cs,self,migrations
	work 1 8 begin touch=30 spin=20 begin touch=70 move spin=20 sleep=20 end move sleep=20 end
	parts_agree 16
	set -- "${BY_END[@]}"
	for ((n = 0; n < 8; n++)); do
		inner=$1 outer=$2
		shift 2
		equal 'the inner migrations' "${DATA[$inner/value.migrations]}" 1
		equal 'the outer migrations' "${DATA[$outer/value.migrations]}" 2
		at_least 'the outer faults' "${DATA[$outer/value.page-faults]}" \
			$((${DATA[$inner/value.page-faults]} + 30))
		at_least 'the outer oncpu' "${DATA[$outer/value.oncpu]}" "${DATA[$inner/value.oncpu]}"
		at_least 'the outer time away' \
			$((${DATA[$outer/value.wall]} - ${DATA[$outer/value.oncpu]})) \
			$((${DATA[$inner/value.wall]} - ${DATA[$inner/value.oncpu]}))
		equal 'the inner self' "${DATA[$inner/value.self]}" "${DATA[$inner/value.wall]}"
		equal 'the outer self' "${DATA[$outer/value.self]}" \
			$((${DATA[$outer/value.wall]} - ${DATA[$inner/value.wall]}))
	done
}
check 'nested spans each have their own counters' nested

measures() {
	add enter=fx_a_enter name=p measure=migrations \
		enter=fx_a_enter name=q counters=oncpu,cpu-clock,task-clock measure=oncpu
	work 1 3 begin move end begin move move move sleep=20 end
	equal 'what p measures' "${DATA[p/measure]}" migrations
	equal 'its buckets' "${DATA[p/migrations/buckets]}" 1-1:3,3-3:3
	equal 'its sum of squares' "${DATA[p/migrations/sumsq]}" 30
	equal "the wall time's buckets" "${DATA[p/wall/buckets]-}" ''
	at_least 'the longest wall time' "${DATA[p/wall/max]}" 20000000
	matches "the buckets of oncpu" "${DATA[q/oncpu/buckets]}" '([0-9]+)-([0-9]+):[0-9]+$'
	within 'the longest oncpu' "${DATA[q/oncpu/max]}" "${BASH_REMATCH[1]}:${BASH_REMATCH[2]}"
	equal cpu-clock "${DATA[q/cpu-clock/sum]}" "${DATA[q/oncpu/sum]}"
	equal task-clock "${DATA[q/task-clock/sum]}" "${DATA[q/oncpu/sum]}"
	fits_80_columns stats hist
}
check 'measure= gives the histogram to a counter' measures

refusals() {
	load
	# A KVM guest may have a PMU, but none has an event for writes to the instruction cache.
	refused 'add enter=fx_a_enter counters=oncpu,^L1-icache-stores' 'cannot count' PMU
	if [[ ! -e /sys/bus/event_source/devices/cpu ]]; then
		refused 'add enter=fx_a_enter counters=^cycles' 'cannot count cycles' 'no PMU'
		refused 'add enter=fx_a_enter measure=^r00c0' 'cannot count r00c0' 'no PMU'
	fi
	refused 'add enter=fx_a_enter counters=runq,^page-fault' 'unknown counter' 'mean page-faults'
	refused 'add enter=fx_a_enter counters=cs,^cs' already
	refused 'add enter=fx_a_enter key=cpu counters=^oncpu' 'needs tid'
	refused 'add sched=runq measure=^oncpu' 'needs tid'
	refused 'add enter=fx_a_enter slow=^fast' duration
	refused 'add enter=fx_a_enter slow=^-1ms' duration
	attached 0
}
check 'a counter that cannot be had, or a bad duration, is refused with the reason' refusals

# hooked 0|1
hooked() {
	tally
	equal 'whether sched_switch has a probe' "${TALLY[sched_switch]}" "$1"
}

hooks_on_demand() {
	add enter=fx_a_enter name=plain counters=page-faults,cs,migrations,self
	hooked 0
	add enter=fx_a_enter name=one counters=oncpu enter=fx_a_enter name=two slow=1s
	hooked 1
	control del one
	hooked 1
	control del two
	hooked 0
	add sched=runq name=waits
	hooked 1
	control del waits
	hooked 0
}
check 'the scheduler is hooked only while a pair needs it' hooks_on_demand
