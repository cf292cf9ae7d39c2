# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What differs between architectures: the system calls, and what only x86-64 has.

# The kernel's events are named after implementations, such as newuname and arm64_personality.
event_names() {
	local names=(/sys/kernel/tracing/events/syscalls/sys_enter_*) i IFS=,

	names=("${names[@]##*/sys_enter_}")
	at_least 'the number of events' ${#names[@]} 200
	load
	for ((i = 0; i < ${#names[@]}; i += 100)); do
		control "add syscall=${names[*]:i:100} comm=nobody name=from$i"
	done
	control 'add syscall=personality by=personality'
}
check "syscall= takes the name of each of the kernel's events" event_names

# The rest is for arm64.
! on_x86 || return 0

# The new program's calls have other numbers, but the exec leaves with the one that it entered with.
exec_32_bits() {
	add syscall=execve,execveat comm=exec-arm32 name=p
	exec-arm32 execve
	exec-arm32 execveat
	snapshot
	ledger p completed=2
	rows p execve=1 execveat=1
}
check 'the exec of a 32-bit program is timed' exec_32_bits

# module_refuses 'WORDS': with a ^ before the source.
module_refuses() {
	refused_at_load "$1" 'not support' 'need x86-64'
	load
	refused "add $1" 'not support' 'need x86-64'
}
check 'the module refuses func=' module_refuses '^func=vfs_read'
check 'the module refuses ufunc=' module_refuses '^ufunc=/bin/true:0x1000'
check 'the module refuses usdt:' module_refuses \
	'^enter=usdt:/bin/true:a@0x1000 exit=usdt:/bin/true:b@0x1004'

# tool_refuses 'WORDS'...
tool_refuses() {
	local words

	load
	for words; do
		fails pairlat run "$words" -- touch "$SCRATCH/ran"
		equal "the status for $words" "$STATUS" 2
		matches "the reason for $words" "$OUTPUT" 'need[[:space:]]+x86-64'
		test ! -e "$SCRATCH/ran"
		equal 'the pairs' "$(<"$PAIRLAT_DIR/pairs")" ''
	done
}
check 'the tool refuses func=' tool_refuses func=vfs_read 'func=vfs_read by=count'
check 'the tool refuses ufunc=' tool_refuses ufunc=libc:malloc ufunc=subject:subject_echo
check 'the tool refuses usdt:' tool_refuses enter=usdt:subject:subject:job__start

no_cycles() {
	mark_log
	fails load clock=cycles
	read_log
	says 'the kernel log' "$LOG" x86 clock=mono
	load
	snapshot
	equal 'the clock' "${DATA[module/clock]}" mono
}
check 'clock=cycles is refused, and the default is mono' no_cycles
