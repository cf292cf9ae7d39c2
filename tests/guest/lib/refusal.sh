# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Asserts on refusals. A bad command is written with a ^ before its fault.

# Marks the kernel log, for read_log.
mark_log() {
	LOG_MARK="test mark $EPOCHREALTIME"
	echo "<7>$LOG_MARK" >/dev/kmsg
}

# Sets LOG to what the kernel has logged since the mark.
read_log() {
	LOG=$(dmesg --notime | sed -n "/$LOG_MARK/,\$p" | sed 1d)
}

# caret_under WHAT TEXT FAULT: TEXT's last caret is under the start of FAULT, in the line above.
caret_under() {
	local lines i indent shown

	mapfile -t lines <<<"$2"
	for ((i = ${#lines[@]} - 1; i > 0; i--)); do
		[[ ${lines[i]} =~ ^(pairlat:)?\ *\^ ]] && break
	done
	((i > 0)) || fail "$1 has no caret:"$'\n'"$2"
	indent=${lines[i]%%^*}
	shown=${lines[i - 1]:${#indent}}
	shown=${shown%%[[:space:]]*}
	set -- "$1" "$2" "${3%%[[:space:]]*}"
	equal "what the caret points at in $1:"$'\n'"$2"$'\n' "${shown:0:16}" "${3:0:16}"
}

# says WHAT TEXT WORD...: whatever their case. A WORD is an extended regular expression.
says() {
	local word

	for word in "${@:3}"; do
		matches "$1" "${2,,}" "${word,,}"
	done
}

# refused COMMAND WORD...: the write fails and changes nothing, and the reasons given hold each
# WORD. Leaves the writer's error message in $OUTPUT.
refused() {
	local command=${1/^/} before=${1%%^*} fault=${1#*^} pairs seq

	peek
	pairs=$(<"$PAIRLAT_DIR/pairs") seq=${DATA[refusal/seq]-none}
	echo "trying: ${1:0:200}"
	fails control "$command"
	equal 'the pairs file' "$(<"$PAIRLAT_DIR/pairs")" "$pairs"

	peek
	differs "the latest refusal's seq" "${DATA[refusal/seq]-none}" "$seq"
	equal "the offset of '${DATA[refusal/cause]}'" "${DATA[refusal/offset]}" ${#before}
	caret_under errors "$(<"$PAIRLAT_DIR/errors")" "$fault"
	set -- "${DATA[refusal/cause]} ${DATA[refusal/remedy]-}" "${@:2}"
	says 'the reason' "${1//%20/ }" "${@:2}"
}

# refused_at_load 'WORDS' WORD...: likewise for insmod, whose reasons go to the kernel log.
refused_at_load() {
	local words fault=${1#*^}

	read -r -a words <<<"${1/^/}"
	mark_log
	fails load "${words[@]}"
	test ! -e /sys/module/pairlat
	test ! -e "$PAIRLAT_DIR"
	read_log
	caret_under 'the kernel log' "$LOG" "${fault%\"}"
	says 'the kernel log' "$LOG" "${@:2}"
}
