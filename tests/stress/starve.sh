# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Fails each allocation in turn. What is asked must fail and change nothing, or be done in full.
# tests/stress/debug-guest looks for leaks afterwards.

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
send /sys/kernel/debug/fail_usercopy/verbose 0 || exit

# pairlat has no cache of its own. The rest hold the kernel's files and kmemleak's records.
for cache in /sys/kernel/slab/kmalloc-*; do
	send "$cache/failslab" 1 || exit
done
send /sys/kernel/debug/failslab/cache-filter Y || exit

# filter require|reject START END: an allocation fails only if, or never if, its stack has such code.
filter() {
	local kind

	for kind in /sys/kernel/debug/{failslab,fail_page_alloc}; do
		send "$kind/$1-start" "$2" && send "$kind/$1-end" "$3" || return
	done
}

# spare FUNCTION: no allocation fails under it. The kernel can spare only one function at a time.
spare() {
	local start end

	read -r start end < <(grep -m1 -A1 " $1\$" /proc/kallsyms | cut -c-16 | xargs)
	filter reject "0x$start" "0x$end"
}

# The kernel itself warns if it has no memory for one CPU's part of the ring buffer of slow=.
spare rb_allocate_cpu_buffer || exit

# Sets HELD to all that a pair can have hold of.
held() {
	local file

	tally
	HELD="attached=${TALLY[attached]}"
	for file in /sys/module/pairlat{,_fixture,_callee}/refcnt "$PAIRLAT_DIR/pairs"; do
		[[ ! -e $file ]] || HELD+=$'\n'"$file: $(<"$file")"
	done
	# After the count comes ftrace's trampoline, which it does without if it cannot have one.
	[[ ! ${FUNCTIONS-} ]] || HELD+=$(cut -d ')' -f1 $TRACING/enabled_functions)
}

# Sets COUNTS to what the pairs have counted: their rows, and their ledgers.
counts() {
	local lines line

	COUNTS=
	# Rows come in the order of their total times, which vary.
	mapfile -t lines <<<"$(sort "$PAIRLAT_DIR/data")"
	for line in "${lines[@]}"; do
		[[ $line != @(row|ledger|note|warning)\ * ]] || COUNTS+=$line$'\n'
	done
}

# sweep IF_REFUSED IF_DONE WORD...: gives "starve" those words, with each allocation failing alone,
# and then with all that follow it. The two functions judge, and find its output in $OUTPUT.
# SEES_ENOMEM=lacks says that no failure may reach it.
sweep() {
	local mode n status errors

	for mode in once onward; do
		errors=
		for ((n = 1, status = 0; status != 4; n++)); do
			status=0
			starve $mode $n "${@:3}" >"$SCRATCH/output" || status=$?
			OUTPUT=$(<"$SCRATCH/output") WHEN="with allocation $n failing $mode"
			echo "$3 $mode $n: $status" >>"$PAIRLAT_OUT/attempts"
			case $status in
			0 | 4) "$2" ;;
			3) errors+=$OUTPUT$'\n' && "$1" ;;
			*) fail "$WHEN, starve exits with $status" ;;
			esac
		done
		"${SEES_ENOMEM:-contains}" 'the errors' "$errors" ENOMEM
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
