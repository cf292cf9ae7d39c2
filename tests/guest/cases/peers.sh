# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Attaches the commands that docs/guide/tools.md gives in place of other tools.
#
# Any one kernel will do.

PAGE=$GUEST_DIR/../../docs/guide/tools.md

# What no guest can offer, by a part of the command: ZFS, POWER, events that Debian's kernels are
# built without, programs that are not among the guest's packages, and a marker that Python lost.
LACKING=(zpl_ hcall_entry irq_disable libjvm.so usdt:postgres: usdt:mysqld: python:function__entry)

# These go by the row of the page's tables.
SECTIONS=() TOOLS=() COMMANDS=() UNTRIED=()

read_page() {
	# shellcheck disable=SC2016 # This is Markdown.
	local line section row='^\| `([^|]+)` \| `(pairlat [^`]+)` \| ([^|]+\.) \|$'

	while IFS= read -r line; do
		case $line in
		'## '*) section=${line#'## '} ;;
		'| Tool |'* | '|---'*) ;;
		'|'*)
			# A bare | would end the cell, even in a command.
			if [[ ! $line =~ $row || ${BASH_REMATCH[2]} == *[^\\]'|'* ]]; then
				echo "This row is malformed: $line"
				return 1
			fi
			SECTIONS+=("$section")
			TOOLS+=("${BASH_REMATCH[1]}")
			COMMANDS+=("${BASH_REMATCH[2]//'\|'/|}")
			[[ $line != *' Untried. |' ]] || UNTRIED[${#TOOLS[@]} - 1]=1
			;;
		esac
	done <"$PAGE"
}

names_the_tools() {
	local -A within=() beyond=()
	local i

	for i in "${!TOOLS[@]}"; do
		equal "an earlier row of ${TOOLS[i]}" "${within[${TOOLS[i]}]-}" ''
		case ${SECTIONS[i]} in
		'Out of reach') beyond[${TOOLS[i]}]=$i ;;
		'Other uses of these tools') ;;
		*) within[${TOOLS[i]}]=$i ;;
		esac
	done
	equal 'the number of tools' ${#within[@]} 63
	equal 'the number out of reach' ${#beyond[@]} 5
	contains 'the page' "$(<"$PAGE")" 'each of 63 latency tools'
}

# words_of pairlat run ARGUMENT...: sets WORDS to the arguments, less the options of the report.
words_of() {
	equal 'the command' "$1 $2" 'pairlat run'
	shift 2
	WORDS=()
	while (($#)) && [[ $1 != -- ]]; do
		case $1 in
		--hist) ;;
		--follow) contains 'a command that follows' "${WORDS[*]}" ' slow=' ;;
		-i) shift && matches 'the interval' "$1" '^[0-9]+s$' ;;
		*) WORDS+=("$1") ;;
		esac
		shift
	done
}

# attach TOOL: adds WORDS and deletes them, and says what went wrong.
attach() {
	local line status=0 pairs=0

	pairlat add "${WORDS[@]}" >"$SCRATCH/said" 2>&1 || status=$?
	((status == 0)) || echo "$1: status $status"
	while IFS= read -r line; do
		if [[ $line == 'pairlat: added '* ]]; then
			pairs=$((pairs + 1))
		else
			echo "$1: $line"
		fi
	done <"$SCRATCH/said"
	if ((pairs > 0)); then
		control del '*'
	else
		echo "$1: no pair came of it"
	fi
}

# Attaching is slow, so words that another command begins with, as "fs slow=10ms" does with "fs",
# are attached only there.
commands_attach() {
	local -A rows=()
	local i words all

	load
	for i in "${!TOOLS[@]}"; do
		if [[ ${COMMANDS[i]} == 'pairlat list' ]]; then
			contains 'the list' "$(pairlat list)" 'enter=irq:softirq_entry'
		elif [[ ! ${UNTRIED[i]-} ]]; then
			eval "words_of ${COMMANDS[i]}"
			rows[${WORDS[*]}]=$i
		fi
	done
	printf -v all '\n%s' "${!rows[@]}"
	: >"$SCRATCH/faults"
	for words in "${!rows[@]}"; do
		[[ $all != *$'\n'"$words "* ]] || continue
		i=${rows[$words]}
		! left_out "$(words_need "$words")" "${TOOLS[i]}" >&"$FIGURES" || continue
		# As the page says for klockstat.
		[[ ! -e /proc/lockdep ]] || COMMANDS[i]=${COMMANDS[i]//:mutex_lock /:mutex_lock_nested }
		eval "words_of ${COMMANDS[i]}"
		attach "${TOOLS[i]}" >>"$SCRATCH/faults"
	done
	at_least 'the number of commands' ${#rows[@]} 40
	equal 'what went wrong' "$(<"$SCRATCH/faults")" ''
}

marks_are_right() {
	local i part lacking

	for i in "${!TOOLS[@]}"; do
		lacking=
		for part in "${LACKING[@]}"; do
			[[ ${COMMANDS[i]} != *"$part"* ]] || lacking=1
		done
		equal "the mark of ${TOOLS[i]}" "${UNTRIED[i]-}" "$lacking"
	done
	for part in "${LACKING[@]}"; do
		contains 'the commands' "${COMMANDS[*]}" "$part"
	done
}

# For "fs", ext4 is enough: the recipe takes the functions that are loaded.
load_subjects() {
	local module

	for module in ext4 f2fs sunrpc kvm; do
		has "$module" || continue
		[[ ! -d /sys/module/$module ]] || continue
		modprobe "$module" || return
		defer modprobe -r "$module"
	done
}

open_figures
read_page && load_subjects || exit
check 'the page names 63 tools, and 5 out of reach' names_the_tools
check 'only what the guest lacks is marked as untried' marks_are_right
check 'every other command attaches, with no warning' commands_attach
