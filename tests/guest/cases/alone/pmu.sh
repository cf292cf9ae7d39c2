# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Hardware counters, against loops of known length. A span's label is the length of its loops.
#
# QEMU runs the CPUs in turns, and each one's PMU counts the instructions of both. So the other
# CPU stays idle, and a tick on either only ever adds: the least of several spans is exact.

LENGTHS=(2000 20000 200000)
# More than one probe runs, with its system call and one counter.
PROBES=2500
# More than the kernel runs for a task that leaves its CPU and comes back.
SWITCH=20000

declare -A VALUE=()

load_fixture

# count WORD...: adds "p", which every test reads, and "around", whose wall time limits p's counts.
# The wall time of p will not do: a tick can land between its readings of a counter and the clock.
count() {
	add enter=spin:spin_enter by=arg1 name=p "$@" &&
		add enter=spin:spin_before exit=spin:spin_after by=arg1 again=nest name=around
}

# value LABEL QUANTITY [PAIR]: sets VALUE[WORD] from that row's record, in the latest reading.
value() {
	local type words label='' word

	VALUE=()
	while read -r type words; do
		if [[ $type == row ]]; then
			label=${words#* by.arg1=} label=${label%% *}
		elif [[ $type == value && $label == "$1" && $words == "pair=${3:-p} name=$2 "* ]]; then
			for word in $words; do
				VALUE[${word%%=*}]=${word#*=}
			done
		fi
	done <<<"$DATA_TEXT"
	equal "the name of a value in row $1" "${VALUE[name]-}" "$2"
}

look() {
	peek
	echo "$DATA_TEXT"
}

# counted LENGTH SPANS SLACK [QUANTITY]: that many spans each counted their loops, and the least
# of them at most SLACK besides. Leaves that excess in $EXCESS.
counted() {
	local quantity=${4:-instructions} longest

	value "$1" wall around
	longest=${VALUE[max]}
	value "$1" "$quantity"
	equal "the number of $quantity readings in row $1" "${VALUE[count]}" "$2"
	EXCESS=$((VALUE[min] - $1))
	at_least "the excess of $quantity over $1" "$EXCESS" 1
	at_most "the excess of $quantity over $1" "$EXCESS" "$3"
	# An instruction takes a nanosecond here.
	at_most "the most $quantity in row $1" "${VALUE[max]}" "$longest"
}

# unread LABEL QUANTITY
unread() {
	value "$1" "$2"
	equal "the number of $2 readings" "${VALUE[count]}" 0
	equal "the figures of $2" "${VALUE[sum]-}${VALUE[min]-}${VALUE[max]-}" ''
}

# Prints a measurement after the tests, whose own output shows only if they fail.
figure() {
	echo "$*" >>"$SCRATCH/figures"
}

# constant_excess WHAT SPANS SLACK [QUANTITY]: as "counted", and alike for each of the LENGTHS.
constant_excess() {
	local length first

	for length in "${LENGTHS[@]}"; do
		counted "$length" "${@:2}"
		equal "the excess over $length" "$EXCESS" "${first:=$EXCESS}"
	done
	figure "$1: the loop and $EXCESS ${4:-instructions}"
}

# online 0|1
online() {
	echo "$1" >/sys/devices/system/cpu/cpu1/online
}

kernel_loops() {
	count counters=instructions
	steps 20 "${LENGTHS[@]/#/span=}"
	look
	constant_excess 'a loop between two tracepoints' 20 "$PROBES"
	equal 'the unit' "${VALUE[unit]}" events
}
check 'loops in the kernel count their length and a constant' kernel_loops

user_loops() {
	local length

	count counters=instructions
	for length in "${LENGTHS[@]}"; do
		steps 20 "enter=$length" "spin=$length" exit
	done
	look
	constant_excess 'a loop between two system calls' 20 "$PROBES"
}
check 'loops in a program count their length and a constant' user_loops

raw_and_cycles() {
	local least

	count counters=instructions,r08,cycles
	steps 20 "${LENGTHS[@]/#/span=}"
	look
	constant_excess 'with three counters' 20 $((3 * PROBES))
	least=$EXCESS
	constant_excess 'with three counters' 20 $((3 * PROBES)) r08
	# They are read one after the other, on paths that may differ a little.
	at_most 'the gap between r08 and instructions' $(((EXCESS - least) ** 2)) $((50 ** 2))
	constant_excess 'with three counters' 20 $((3 * PROBES)) cycles
}
check 'r08 counts instructions, and so do the emulated cycles' raw_and_cycles

# interrupted WHAT STEP...: takes the STEPs in the middle of each loop.
interrupted() {
	local length half

	count counters=instructions
	for length in "${LENGTHS[@]}"; do
		half=spin=$((length / 2))
		steps 20 cpu=0 "enter=$length" "$half" "${@:2}" "$half" exit
	done
	look
	for length in "${LENGTHS[@]}"; do
		counted "$length" 20 "$SWITCH"
		figure "$1: $length and $EXCESS instructions"
	done
}
check 'a sleep adds only the switch' interrupted 'across a sleep' sleep=1000
check 'a migration adds only the switch' interrupted 'across a migration' cpu=1

# Keeps CPU 0 busy, outside any span.
start_neighbour() {
	coproc NEIGHBOUR { exec steps 1 cpu=0 pause spin=1000000000000; }
	read -r <&"${NEIGHBOUR[0]}"
	echo >&"${NEIGHBOUR[1]}"
}

neighbour_in_sleep() {
	taskset -p 1 "$BASHPID"
	start_neighbour
	interrupted 'across a sleep, with a busy neighbour' sleep=1000
}
check 'a neighbour that runs during a sleep adds nothing' neighbour_in_sleep

neighbour_preempts() {
	local length=40000000

	taskset -p 1 "$BASHPID"
	count counters=instructions
	start_neighbour
	steps 3 "enter=$length" "spin=$length" exit
	look
	value "$length" wall
	at_least 'the wall time on a shared CPU' "${VALUE[min]}" $((length * 3 / 2))
	# The ticks that land in a span are its own.
	counted "$length" 3 $((length / 100))
	at_most 'the most instructions' "${VALUE[max]}" $((length * 5 / 4))
	figure "preempted by a busy neighbour: $length and $EXCESS instructions"
}
check 'a neighbour that preempts the span adds nothing' neighbour_preempts

# nested SLACK [STEP...]: three deep, with the STEPs in the innermost.
nested() {
	count counters=instructions again=nest
	steps 20 cpu=0 enter=700000 spin=200000 enter=300000 spin=100000 \
		enter=100000 spin=50000 "${@:2}" spin=50000 exit spin=100000 exit spin=200000 exit
	look
	counted 100000 20 $(($1 + PROBES))
	counted 300000 20 $(($1 + 3 * PROBES))
	counted 700000 20 $(($1 + 5 * PROBES))
}
check 'nested spans each count their own loops' nested 0
check 'and do so across a sleep and a migration' nested $((2 * SWITCH)) sleep=1000 cpu=1

forked_later() {
	local round=(span=2000 enter=200000 spin=100000 sleep=1000 spin=100000 exit sleep=10000) pid

	coproc PARENT { exec steps 1 pause fork "${round[@]}" "${round[@]}" "${round[@]}" \
		"${round[@]}" "${round[@]}"; }
	pid=$!
	read -r <&"${PARENT[0]}"
	count counters=instructions "pid=$pid"
	echo >&"${PARENT[1]}"
	wait "$pid"
	look
	counted 2000 5 "$PROBES"
	counted 200000 5 "$SWITCH"
}
check 'a task forked after the add is counted from its first span' forked_later

agrees_with_perf() {
	local total

	count counters=instructions
	# Without this, perf would also count the program's being read from the host.
	steps 1 spin=2
	perf stat -x , -e instructions -o "$SCRATCH/perf" -- steps 50 enter=4000000 \
		cpu=0 spin=2000000 sleep=1000 cpu=1 spin=2000000 exit
	look
	matches "perf's report" "$(<"$SCRATCH/perf")" '([0-9]+),,instructions,[0-9]+,100\.00'
	total=${BASH_REMATCH[1]}
	counted 4000000 50 $((5 * SWITCH))
	# perf also sees the program start and end.
	at_most 'the total' "${VALUE[sum]}" "$total"
	at_least 'the total' "${VALUE[sum]}" $((total * 99 / 100))
	figure "in all: ${VALUE[sum]} instructions, and $total by perf stat"
}
check 'the total is within 1% of perf stat' agrees_with_perf

histogram() {
	local bucket short=0 long=0

	count measure=instructions
	# The sleeps would put a histogram of wall time far from either.
	steps 10 enter=1 spin=200000 sleep=20000 exit
	steps 5 enter=1 spin=2000000 sleep=20000 exit
	look
	equal 'the measure' "${DATA[p/measure]}" instructions
	value 1 wall
	equal "the wall time's buckets" "${VALUE[buckets]-}" ''
	value 1 instructions
	for bucket in ${VALUE[buckets]//,/ }; do
		matches 'a bucket' "$bucket" '^([0-9]+)-([0-9]+):([0-9]+)$'
		set -- "${BASH_REMATCH[@]:1}"
		if (($2 >= 200000 && $2 < 2000000)); then
			short=$((short + $3))
		elif (($2 >= 2000000 && $1 < 10000000)); then
			long=$((long + $3))
		else
			fail "no span belongs in $bucket"
		fi
	done
	equal 'the short and long spans' "$short $long" '10 5'
}
check 'measure=instructions has the histogram' histogram

lacking() {
	load
	contains "perf's report" "$(perf stat -e branch-misses true 2>&1)" 'not supported'
	refused 'add enter=spin:spin_enter counters=instructions,^branch-misses' \
		branch-misses 'PMU|machine|CPU'
}
check 'a counter that the PMU lacks is refused, with the reason' lacking

# The PMU has six counters besides that of cycles.
too_many() {
	load
	if count counters=r01,r02,r03,r04,r05,r06,instructions; then
		steps 5 span=2000
		look
		unread 2000 instructions
		control del p
		control del around
		figure 'a seventh counter is shown as unread'
	else
		look
		says 'the reason' "${DATA[refusal/cause]//%20/ }" instructions
		figure "a seventh counter is refused: ${DATA[refusal/cause]//%20/ }"
	fi
	count counters=r01,r02,r03,r04,r05,instructions
	steps 5 span=2000
	look
	counted 2000 5 $((6 * PROBES))
}
check 'a counter too many is never 0, and six fit afterwards' too_many

# right_or_left_out LENGTH SLACK
right_or_left_out() {
	value "$1" instructions
	figure "${FUNCNAME[1]//_/ }: ${VALUE[count]} spans of $1 were counted"
	if ((VALUE[count] == 0)); then
		unread "$1" instructions
	else
		counted "$1" "${VALUE[count]}" "$2"
	fi
}

after_hotplug() {
	defer online 1
	count counters=instructions
	steps 10 cpu=1 span=2000
	online 0
	steps 10 span=4000
	online 1
	steps 10 cpu=1 span=6000
	steps 10 cpu=0 enter=200000 spin=100000 cpu=1 spin=100000 exit
	steps 10 cpu=1 enter=400000 spin=200000 cpu=0 spin=200000 exit
	look
	counted 2000 10 "$PROBES"
	counted 4000 10 "$PROBES"
	right_or_left_out 6000 "$PROBES"
	right_or_left_out 200000 "$SWITCH"
	right_or_left_out 400000 "$SWITCH"
}
check 'after a CPU comes back, counts are right or left out' after_hotplug

# A real-time task gets to the CPU ahead of the worker that gives it a new counter.
ahead_of_the_counter() {
	local pid

	defer online 1
	count counters=instructions
	online 0
	coproc TASK { exec steps 1 realtime pause await=1 span=2000 span=2000 span=2000 \
		enter=200000 spin=100000 sleep=100000 spin=100000 exit; }
	pid=$!
	read -r <&"${TASK[0]}"
	echo >&"${TASK[1]}"
	online 1
	wait "$pid"
	look
	rows p spin,2000=3 spin,200000=1
	# The other CPU is not idle, so only the wall time limits these.
	right_or_left_out 2000 100000000
	right_or_left_out 200000 100000000
}
check 'so are those of its first moments' ahead_of_the_counter

open_during_hotplug() {
	local pid round

	defer online 1
	count counters=instructions
	# The short sleep and the nap keep this shell from running while the task counts.
	coproc TASK { exec steps 5 cpu=1 pause sleep=50000 \
		enter=400000 spin=200000 sleep=3000000 cpu=1 spin=200000 exit; }
	pid=$!
	for ((round = 0; round < 5; round++)); do
		read -r <&"${TASK[0]}"
		echo >&"${TASK[1]}"
		nap 0.1
		online 0
		online 1
		peek
		equal 'the number of open spans' "${DATA[p/open]}" 1
	done
	wait "$pid"
	look
	rows p spin,400000=5
	right_or_left_out 400000 $((2 * SWITCH))
}
check 'and those of a span that was open meanwhile' open_during_hotplug

added_while_offline() {
	defer online 1
	online 0
	count counters=instructions
	online 1
	steps 10 cpu=0 span=2000 cpu=1 span=4000
	look
	counted 2000 10 "$PROBES"
	right_or_left_out 4000 "$PROBES"
}
check 'and those of a CPU that was offline at the add' added_while_offline

[[ ! -f $SCRATCH/figures ]] || echo "$(<"$SCRATCH/figures")"
