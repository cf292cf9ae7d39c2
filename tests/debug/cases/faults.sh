# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Fails each allocation in turn. What is asked must fail and change nothing, or be done in full.
# tests/debug/guest looks for leaks afterwards.

TRACING=/sys/kernel/tracing
CGROUP=/sys/fs/cgroup/starved
# A small table of tasks is made sooner, and with the same allocations.
SMALL=max_tasks=256

load_fixture || exit
insmod "${FIXTURE_KO%/*}/pairlat_callee.ko" || exit
defer rmmod pairlat_callee

# Any allocation of a marked task fails, but for single pages: there are thousands of those behind
# each table, and all that their failure can do is to fail its vmalloc().
for kind in failslab fail_page_alloc; do
	for setting in ignore-gfp-wait=N verbose=0 task-filter=Y times=-1 probability=100; do
		send "/sys/kernel/debug/$kind/${setting%=*}" "${setting#*=}" || exit
	done
	defer send "/sys/kernel/debug/$kind/probability" 0
done
send /sys/kernel/debug/fail_page_alloc/ignore-gfp-highmem N || exit

# Sets HELD to all that a pair can have hold of.
held() {
	local file

	tally
	HELD="attached=${TALLY[attached]}"
	for file in /sys/module/pairlat{,_fixture,_callee}/refcnt "$PAIRLAT_DIR/pairs" \
		${FUNCTIONS:+"$TRACING/enabled_functions"}; do
		[[ ! -e $file ]] || HELD+=$'\n'"$file: $(<"$file")"
	done
}

# Sets COUNTS to what the pairs have counted: their rows, and their ledgers.
counts() {
	local lines line

	COUNTS=
	mapfile -t lines <<<"$(<"$PAIRLAT_DIR/data")"
	for line in "${lines[@]}"; do
		[[ $line != @(row|ledger|note|warning)\ * ]] || COUNTS+=$line$'\n'
	done
}

# sweep IF_REFUSED IF_DONE WORD...: gives "starve" those words, with each allocation failing alone,
# and then with all that follow it. The two functions judge, and find its output in $OUTPUT.
sweep() {
	local mode n status errors

	for mode in once onward; do
		errors=
		for ((n = 1, status = 0; status != 4; n++)); do
			status=0
			starve $mode $n "${@:3}" >"$SCRATCH/output" || status=$?
			OUTPUT=$(<"$SCRATCH/output") WHEN="with allocation $n failing $mode"
			case $status in
			0 | 4) "$2" ;;
			3) errors+=$OUTPUT$'\n' && "$1" ;;
			*) fail "$WHEN, starve exits with $status" ;;
			esac
		done
		contains "the errors" "$errors" ENOMEM
		errors=$(printf %s "$errors" | sort | uniq -c | xargs)
		echo "# $3 ${4##*/}, $mode: $((n - 2)) allocations, $errors" >&3
	done
}
exec 3>&1

unchanged() {
	held
	equal "$WHEN, after $OUTPUT, what is held" "$HELD" "$BEFORE"
}

# Sets OUTCOME to what the new pairs hold, and what they make of $WORK. Then deletes them.
outcome() {
	local name

	held
	eval "$WORK"
	counts
	OUTCOME=$HELD$'\n'$COUNTS
	for name in "${NAMES[@]}"; do
		control del "$name"
	done
}

added() {
	outcome
	equal "$WHEN, the outcome" "$OUTCOME" "$WHOLE"
	unchanged
}

# adds WORK: sweeps the "add" of the pairs that are there, which must count something in WORK.
adds() {
	local words

	WORK=$1
	words=$(<"$PAIRLAT_DIR/pairs")
	peek
	NAMES=("${PAIRS[@]}")
	outcome
	WHOLE=$OUTCOME
	lacks 'the outcome with no fault' "$WHOLE" ' completed=0 '
	held
	BEFORE=$HELD
	sweep unchanged added write "$PAIRLAT_DIR/control" "add ${words//$'\n'/ }"
}

tracepoints() {
	load $SMALL enter=fx_a_enter max_rows=4 slow=1h 'enter=fixture:fx_b_*' by=comm max_rows=4 \
		"${REQUESTS[@]}" key=id by=text,exit.result 'if=id>1' max_open=64 max_rows=8
	adds "fx 'spin a 3; spin b 2'; fq 'both 1-3'"
}
check 'add: a tracepoint with slow=, a glob with by=, and named fields as a key' tracepoints

no_dying_cgroups() {
	[[ $(<"${CGROUP%/*}/cgroup.stat") == *$'nr_dying_descendants 0'* ]]
}

system_calls() {
	mkdir $CGROUP
	send $CGROUP/cgroup.procs 0
	load $SMALL
	add syscall=getppid pid=$BASHPID counters=oncpu,page-faults max_rows=4 \
		'syscall=getp[gp]id' cgroup=$CGROUP by=cgroup,retval 'if=retval<0' max_rows=4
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

not_loaded() {
	unchanged
	test ! -e /sys/module/pairlat
	test ! -e "$PAIRLAT_DIR"
}

loaded() {
	equal "$WHEN, the files" "$(echo "$PAIRLAT_DIR"/*)" "$FILES"
	fx 'spin a 3'
	held
	counts
	equal "$WHEN, the outcome" "$HELD$COUNTS" "$WHOLE"
	unload
}

loading() {
	local words="$SMALL clock=mono enter=fx_a_enter max_rows=4"

	strip --strip-debug -o "$SCRATCH/pairlat.ko" "$PAIRLAT_KO"
	held
	BEFORE=$HELD
	load "$words"
	FILES=$(echo "$PAIRLAT_DIR"/*)
	fx 'spin a 3'
	held
	counts
	WHOLE=$HELD$COUNTS
	unload
	sweep not_loaded loaded load "$SCRATCH/pairlat.ko" "$words"
}
check 'loading, with a pair' loading

# Two pairs, with rows that have names, slow spans and open ones.
fill() {
	fx 'spin a 2'
	fq 'both 1-3 0 text'
}

load_and_fill() {
	load $SMALL enter=fx_a_enter by=cgroup slow=1ns counters=oncpu max_rows=4 name=a \
		"${REQUESTS[@]}" key=id by=text max_open=64 max_rows=4 name=q
	fails control del nothing
	fx 'enter a; exit a'
	fq 'submit 9 0 open'
	fill
}

not_reset() {
	counts
	equal "$WHEN, after $OUTPUT, the counts" "$COUNTS" "$BEFORE"
}

# The span that is carried over keeps its row.
was_reset() {
	fq 'finish 9; submit 9 0 open'
	fill
	snapshot >/dev/null
	rows a fx_a,/=2
	rows q fq,open=1 fq,text=3
	counts
	BEFORE=$COUNTS
}

resetting() {
	load_and_fill
	counts
	BEFORE=$COUNTS
	sweep not_reset was_reset write "$PAIRLAT_DIR/control" reset
}
check 'reset, of all the pairs or of none' resetting

# Prints a report's TEXT without what depends on when it was read.
timeless() {
	sed -E 's/(now|duration|age)_ns=[0-9]+//g; s/[0-9.]+ ?([num]?s|min)\b//g; s/ +/ /g' <<<"$1"
}

read_whole() {
	equal "$WHEN, the report" "$(timeless "$OUTPUT")" "$WHOLE"
}

reading() {
	local file

	load_and_fill
	for file in data stats hist open slowest pairs errors; do
		# The first reading of a row keeps its name for the later ones, so that is swept too.
		control reset
		fill
		sweep : : read "$PAIRLAT_DIR/$file" 3>/dev/null
		WHOLE=$(timeless "$(<"$PAIRLAT_DIR/$file")")
		sweep : read_whole read "$PAIRLAT_DIR/$file"
	done
	sweep : : read "$PAIRLAT_DIR/owner"
}
check 'reading each report' reading
