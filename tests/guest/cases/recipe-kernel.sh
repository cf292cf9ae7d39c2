# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The irq and workqueue recipes, against /proc and the fixture's own work.

open_figures
load_fixture
declare -A COUNTED=()
# A write to the console interrupts only on x86. Elsewhere the timer is an ordinary interrupt.
DEVICE=ttyS0
on_x86 || DEVICE=arch_timer

# count_interrupts WHEN FILE...: sets COUNTED[WHEN/NAME] from copies of /proc/{softirqs,interrupts}.
count_interrupts() {
	local file name first second rest

	for file in "${@:2}"; do
		while read -r name first second rest; do
			[[ $name == *: && $second ]] || continue
			[[ $rest != *"$DEVICE" ]] || name=$DEVICE
			COUNTED[$1/${name%:}]=$((first + second))
		done <<<"$(<"$file")"
	done
}

# Interrupts never stop, so a count must lie between those just inside the run and just outside it.
# On each of the two CPUs, one may be in /proc and have yet to end.
between_readings() {
	local name=${1##*,} count=${DATA[$1/count]-0} inner outer

	inner=$((${COUNTED[end/$name]} - ${COUNTED[start/$name]}))
	outer=$((${COUNTED[after/$name]} - ${COUNTED[before/$name]}))
	((outer == 0)) || figure "$name: $count; /proc $inner inside the run, $outer outside it"
	at_least "the count of $name" "$count" $((inner - 2))
	at_most "the count of $name" "$count" $outer
}

interrupts() {
	local name files=(/proc/softirqs /proc/interrupts)

	load
	count_interrupts before "${files[@]}"
	run_recipe irq -- sh -c "cat ${files[*]} >$SCRATCH/start
		for i in 1 2 3 4 5 6 7 8; do printf '%64s\n' '' >/dev/console; done
		for i in 1 2 3 4 5 6 7 8; do echo 'softirq spin a 1 1000000' >$FIXTURE_DIR/command; done
		cat ${files[*]} >$SCRATCH/end"
	count_interrupts after "${files[@]}"
	count_interrupts start "$SCRATCH/start"
	count_interrupts end "$SCRATCH/end"
	between_readings "hardirq/irq_handler,$DEVICE"
	for name in HI TIMER NET_TX NET_RX BLOCK IRQ_POLL TASKLET SCHED HRTIMER RCU; do
		between_readings "softirq/softirq,$name"
	done
	at_least "the count of $DEVICE" "${DATA[hardirq/irq_handler,$DEVICE/count]}" 1
	at_least 'the total of HRTIMER' "${DATA[softirq/softirq,HRTIMER/sum]}" 8000000
}
check 'irq counts as /proc/interrupts and /proc/softirqs do' interrupts

work_items() {
	local function='fq_work [pairlat_fixture]'

	run_recipe workqueue -- write-once "$FIXTURE_DIR/request" 'offload 1-20 2'
	equal 'the number that waited' "${DATA[work_wait/workqueue,$function/count]}" 20
	equal 'the number that ran' "${DATA[work_run/workqueue_execute,$function/count]}" 20
	at_least 'the shortest run' "${DATA[work_run/workqueue_execute,$function/min]}" 2000000
	# Each waits for all those before it.
	at_least 'the total wait' "${DATA[work_wait/workqueue,$function/sum]}" \
		$((19 * 20 * 2000000 / 2))
}
check "workqueue times the fixture's items, waiting and running" work_items

by_comm() {
	run_recipe workqueue by=comm -- write-once "$FIXTURE_DIR/request" 'offload 1-20'
	at_least "the count of the writer's items" "${DATA[work_wait/workqueue,write-once/count]}" 20
}
check 'by=comm after workqueue names the task that queued the work' by_comm
