# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Runs helpers/worker.c, and reads the records that say why its spans took their time.

declare -gA DATA ACCOUNT=()

# Sets DATA[PAIR/VALUE/WORD] from a pair's last row, DATA[PAIR/slow/N/WORD] from 0, the slowest,
# and DATA[PAIR/kept]. BY_END lists the last pair's PAIR/slow/N in the order of their ending.
read_counters() {
	local - IFS=$'\n' line lines pair span end

	set -f
	DATA_TEXT=$(<"$PAIRLAT_DIR/data")
	echo "${DATA_TEXT:0:3000}"
	# shellcheck disable=SC2206
	lines=($DATA_TEXT)
	IFS=' ' DATA=()
	for line in "${lines[@]}"; do
		# shellcheck disable=SC2086
		set -- $line
		case $1 in
		pair)
			pair=${2#name=} BY_END=()
			keep_words "$pair" "${@:2}" kept=0
			;;
		ledger) keep_words "$pair" "${@:3}" ;;
		value) keep_words "$pair/${3#name=}" "${@:4}" ;;
		slow)
			span=$pair/slow/${DATA[$pair/kept]}
			keep_words "$span" "${@:3}"
			DATA[$pair/kept]=$((${span##*/} + 1))
			end=${DATA[$span/end_ns]}
			# shellcheck disable=SC2034 # For the case files.
			BY_END[end]=$span
			;;
		esac
	done
}

# work WORKERS ROUNDS STEP...: sets ACCOUNT[N/NAME] to INNER:OUTER for its Nth span, from 0, and
# ACCOUNT[all/NAME] to their sums. Then reads the counters.
work() {
	local lines n word name range sum

	worker "$@" >"$SCRATCH/accounts"
	mapfile -t lines <"$SCRATCH/accounts"
	ACCOUNT=()
	for n in "${!lines[@]}"; do
		echo "${lines[n]}"
		for word in ${lines[n]}; do
			name=${word%=*} range=${word#*=} sum=${ACCOUNT[all/${word%=*}]-0:0}
			ACCOUNT[$n/$name]=$range
			ACCOUNT[all/$name]=$((${sum%:*} + ${range%:*})):$((${sum#*:} + ${range#*:}))
		done
	done
	read_counters
}

# within WHAT ACTUAL LEAST:MOST
within() {
	at_least "$1" "$2" "${3%:*}"
	at_most "$1" "$2" "${3#*:}"
}

# in_state TID LETTER: for "eventually".
in_state() {
	[[ $(<"/proc/$1/stat") == *") $2 "* ]]
}
