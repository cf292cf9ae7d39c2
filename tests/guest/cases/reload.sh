# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Pairs follow a module as it is unloaded, edited and loaded again, and wait= for its first load.

M=pairlat_draft
FIRST=${FIXTURE_KO%/*}/$M.ko
EDITED=$SCRATCH/edited.ko
sed s/pairlat_edit2/$M/g "${FIXTURE_KO%/*}/pairlat_edit2.ko" >"$EDITED" || exit

gone() {
	[[ ! -d /sys/module/$1 ]] || rmmod "$1"
}

# draft FILE [PARAMETER...]: loads that build, whose init does one job.
draft() {
	insmod "$@"
	defer gone $M
}

more_jobs() {
	send /sys/module/$M/parameters/jobs "$1"
}

hints() {
	equal "the hints of $1" "${DATA[$1/hints]}" "${*:2}"
}

# null_rounds N: sets READS to what the disk counted, over N loads.
null_rounds() {
	local i count

	defer gone null_blk
	READS=0
	for ((i = 1; i <= $1; i++)); do
		modprobe null_blk queue_mode=2 irqmode=0 gb=1
		dd if=/dev/nullb0 of=/dev/null bs=4k count=$i iflag=direct status=none
		read -r count _ </sys/block/nullb0/stat
		at_least 'the reads of this load' "$count" $i
		READS=$((READS + count))
		rmmod null_blk
	done
}

null_blk() {
	load "func=null_blk:$NULL_INIT,null_queue_rq" wait=yes name=p
	null_rounds 20
	snapshot
	ledger p completed=$((READS + 20))
	rows p "$NULL_INIT=20" null_queue_rq=$READS
	warnings p
	hints p waiting
	contains stats "$(<"$PAIRLAT_DIR/stats")" 'waiting for null_blk'
}
needs func= check 'null_blk is loaded, used and unloaded 20 times under one pair' null_blk

tracepoints() {
	local pair

	draft "$FIRST"
	load enter=draft_enter name=raw enter=draft_enter by=size name=fields \
		'enter=draft:*' key=arg1 name=keyed
	equal "the traced module's users" "$(</sys/module/$M/refcnt)" 0
	more_jobs 3
	rmmod $M
	snapshot
	for pair in raw fields keyed; do
		ledger $pair completed=4
		hints $pair waiting
	done
	draft "$FIRST"
	more_jobs 10
	snapshot
	for pair in raw fields keyed; do
		ledger $pair completed=15
		hints $pair
		warnings $pair
	done
	rows fields draft,512=15
}
check 'a pair lets its module go, keeps its results, and times the next init' tracepoints

open_spans() {
	local pair

	draft "$FIRST" unfinished=1
	load enter=draft_enter name=own enter=draft_enter key=arg1 name=keyed
	rmmod $M
	draft "$FIRST"
	snapshot
	for pair in own keyed; do
		ledger $pair completed=2 abandoned=1
		warnings $pair detached
		equal "the open spans that $pair lists" "${DATA[$pair/listed]}" 0
	done
}
check 'spans that are open as the module goes are abandoned' open_spans

first_load() {
	load
	refused 'add enter=^draft:draft_enter' 'no such tracepoint' wait=yes
	control add enter=draft:draft_enter by=size,comm sum=size wait=yes name=p
	snapshot
	ledger p
	hints p waiting
	contains stats "$(<"$PAIRLAT_DIR/stats")" 'waiting for a module'
	draft "$FIRST"
	snapshot
	hints p
	rows p draft,512,insmod=1
	stages p/draft,512,insmod size=1:512
	refused 'add enter=draft:^draft_entre wait=yes' 'no such tracepoint' draft_enter
	refused 'add enter=draft_enter wait=^maybe' yes
}
check 'wait=yes starts before the first load, and still refuses a mistake in a loaded module' \
	first_load

failed_init() {
	load enter=draft_enter by=size wait=yes name=p
	fails insmod "$FIRST" fail=1
	fails insmod "$FIRST" fail=1
	snapshot
	ledger p completed=2
	hints p waiting
	draft "$FIRST"
	snapshot
	rows p draft,512=3
}
check 'an init that fails is timed too' failed_init

other_fields() {
	draft "$FIRST"
	load enter=draft_enter by=size name=named enter=draft_enter 'by=+0(arg1):s64' name=offset \
		enter=draft_enter by=doomed name=lost
	rmmod $M
	mark_log
	draft "$EDITED"
	snapshot
	rows named draft,512=2
	warnings named
	rows offset draft,512=1 draft,0=1
	warnings offset build
	rows lost draft,1=1
	warnings lost attach
	says 'the warning' "${DATA[lost/warning/attach]}" $M doomed
	read_log
	says 'the kernel log' "$LOG" 'lost: could not attach' doomed

	rmmod $M
	draft "$FIRST"
	snapshot
	rows lost draft,1=2
	warnings lost
}
check 'in another build, fields are found anew, offsets warn, and a lost field fails no load' \
	other_fields

same_build() {
	draft "$FIRST"
	load enter=draft_enter 'by=+0(arg1):s64' name=p
	rmmod $M
	draft "$FIRST"
	snapshot
	rows p draft,512=2
	warnings p
}
check 'offsets raise no warning while the build is the same' same_build

other_functions() {
	load "func=$M:draft_*" wait=yes name=glob func=$M:draft_job,draft_dropped wait=yes name=list \
		enter=func:$M:draft_load via=func:$M:draft_job wait=yes name=points
	draft "$FIRST"
	rmmod $M
	draft "$EDITED"
	more_jobs 5
	snapshot
	rows glob draft_load=2 draft_job=8 draft_dropped=2 draft_added=6
	rows list draft_job=8 draft_dropped=2
	contains "the list's notes" "${DATA[list/notes]}" draft_dropped
	stages points/draft_load draft_load=2 draft_job=2
	equal 'the hooks left on freed code' \
		"$(grep -c draft_load /sys/kernel/tracing/enabled_functions)" 0
}
needs func= check 'a glob takes the functions of each build, its init among them' other_functions

several_modules() {
	load_callee
	draft "$FIRST"
	load func=pairlat_callee:callee_echo,$M:draft_job name=p
	callee echo
	rmmod $M
	callee echo
	snapshot
	rows p callee_echo=2 draft_job=1
	contains stats "$(<"$PAIRLAT_DIR/stats")" 'still timed'
}
needs func= check 'while one module is away, the rest of a pair is still timed' several_modules

# The second module's init is likely to be put where the first one's was.
bystander() {
	load func=$M:draft_load,draft_job wait=yes name=p
	draft "$EDITED"
	load_callee
	load_fixture
	defer unload_fixture
	more_jobs 2
	snapshot
	rows p draft_load=1 draft_job=3
}
needs func= check "other modules' loads leave a pair as it was" bystander

while_waiting() {
	draft "$FIRST"
	load enter=draft_enter slow=0 show=size name=kept enter=draft_enter name=cleared \
		enter=draft_enter name=deleted
	rmmod $M
	control reset cleared
	control del deleted
	draft "$FIRST"
	snapshot
	pairs kept cleared
	ledger kept completed=2
	ledger cleared completed=1
	equal 'the slowest spans' "$(grep -c 'size=512' "$PAIRLAT_DIR/slowest")" 2
	drain
	matches slow_pipe "$PIPED" $'^slow pair=kept [^\n]*comm=rmmod[^\n]*\nslow [^\n]*comm=insmod[^\n]*$'
	control reset
	snapshot
	rows kept
}
check 'slow spans outlast a reload, and a waiting pair can be reset or deleted' while_waiting

through_the_tool() {
	local loop="for i in 1 2 3; do insmod $FIRST; rmmod $M; done"

	defer gone $M
	run_tool enter=draft_enter by=size wait=yes name=p -- sh -c "$loop"
	rows p draft,512=6
	pairlat run enter=queued=draft_enter via=never=sched_process_exec wait=yes -i 50ms --json \
		-o "$SCRATCH/intervals" -- sh -c "sleep 0.1; $loop"
	equal 'the sum of the intervals' \
		"$(jq -s '[.[].pairs[].rows[].count] | add' "$SCRATCH/intervals")" 6
	fails pairlat run enter=draft_enter 'by=job->size' wait=yes -- true
	contains 'the refusal' "$OUTPUT" 'C names'
}
check "the tool waits too, and keeps to its command's tasks across loads" through_the_tool

modprobe_under_the_tool() {
	defer gone null_blk
	run_tool 'func=null_blk:*' wait=yes name=p -- modprobe null_blk nr_devices=3
	equal 'the count of its init' "${DATA[p/$NULL_INIT/count]}" 1
	equal 'the count of null_add_dev' "${DATA[p/null_add_dev/count]}" 3
}
needs func= check "pairlat run 'func=MODULE:*' wait=yes -- modprobe MODULE" modprobe_under_the_tool

offsets_in_init() {
	load_callee
	find_offset
	load enter=func:$M:draft_load+0 "via=func:$M:draft_load+$OFFSET" exit=func:$M:draft_job \
		wait=yes name=p
	draft "$FIRST"
	rmmod $M
	draft "$FIRST"
	snapshot
	# On 6.12, only zeros lie between this function and a page that is not mapped. Other
	# kernels may lay a module out so too.
	if on_x86 && [[ $(uname -r) == 6.12.* || $DATA_TEXT == *last%20in* ]]; then
		warnings p attach
		contains 'the reason' "${DATA_TEXT//%20/ }" "draft_load is last in its module's code"
		return
	fi
	# The module's exit does a job too.
	ledger p completed=2 unmatched=1
	stages p/draft draft_load+0=2 "draft_load+$OFFSET=2"
}
needs func= check "offsets in a module's init are timed at each load, or refused if unsafe" \
	offsets_in_init

# Each of these is last in its part of a module, and has no call of ftrace.
last_functions() {
	refused_at_load func=^pairlat_init 'no such function'
	draft "$FIRST"
	load
	refused 'add enter=^cleanup_module exit=draft_exit' 'That is a function'
	refused 'add func=vmlinux:^draft_unload' 'no such function'
	refused 'add func=vmlinux:^cleanup_module' 'no such function'
	refused "add func=vmlinux:^$M:draft_unload" 'no such function'
}
needs func= check "the name of a module's exit function is looked up with no kprobe" last_functions

shared_name() {
	draft "$FIRST"
	load func=vmlinux:__x64_sys_getpid name=p
	snapshot
	contains 'the row' "$DATA_TEXT" __x64_sys_getpid
}
if on_x86; then
	needs func= check 'an alias in vmlinux is found though a module has that name' shared_name
fi

# Whether the kprobe at OFFSET in callee_echo() is, or is about to be, a jump and no breakpoint.
is_a_jump() {
	grep -q "callee_echo+$(printf %#x "$OFFSET") .*OPTIMIZED" /sys/kernel/debug/kprobes/list
}

# The kernel takes such a jump out some ticks after its kprobe is unregistered. With quick grace
# periods, an unload or a refused add comes sooner than that. The guest stops at any warning.
optimized_kprobe() {
	local callee=${FIXTURE_KO%/*}/pairlat_callee.ko enter round

	defer send /sys/kernel/rcu_expedited "$(</sys/kernel/rcu_expedited)"
	send /sys/kernel/rcu_expedited 1
	insmod "$callee"
	defer gone pairlat_callee
	load
	for ((OFFSET = 5; ; OFFSET++)); do
		at_most 'the offset of the first place for a jump' $OFFSET 40
		enter=enter=func:callee_echo+$OFFSET
		control add $enter exit=return:callee_echo name=p 2>/dev/null || continue
		! is_a_jump || break
		control del p
	done
	for round in 1 2 3; do
		nap 0.1
		control del p
		fails control add $enter exit=return:callee_ehco
		rmmod pairlat_callee
		insmod "$callee"
		control add $enter exit=return:callee_echo name=p
		callee echo
		nap 0.1
		rmmod pairlat_callee
		insmod "$callee"
		callee echo
		snapshot
		ledger p completed=2
		is_a_jump || fail "in round $round, the kprobe is no jump"
	done
}
needs 'func= kprobe-jumps' \
	check "an offset's jump is gone before an unload or a refused add can strand it" \
	optimized_kprobe
