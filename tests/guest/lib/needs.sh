# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Leaves out the tests of what one of the guests lacks. On all other kernels, every test runs.

# docs/internals/testing.md explains these.
declare -gA LACKED=(
	[5.10]='func= module-btf cgroup-paths contention_begin mmap_lock io_uring tcp_cong_state_set'
	[6.12-rt]=numa
	[arm64]='32-bit-calls blocked-stacks scsi_debug rustc kvm sys_mkdir data-symbols kprobe-jumps'
	[debug]='xfs f2fs kvm security numa'
)
LACKED[arm64-6.12]=${LACKED[arm64]}
LACKED[kcsan]=${LACKED[debug]}
LACKED[cfi]="${LACKED[debug]} all-arguments init-names"
NEEDED=

on_x86() {
	[[ $HOSTTYPE == x86_64 ]]
}

# has WHAT
has() {
	[[ " ${LACKED[$PAIRLAT_KERNEL]-} " != *" $1 "* ]]
}

# Clang keeps only the name that module_init() gives a static function.
NULL_INIT=null_init
# shellcheck disable=SC2034 # For the cases.
has init-names || NULL_INIT=init_module

# needs WHAT [check ...]: that check, or else the rest of the file, uses WHAT.
# shellcheck disable=SC2034 # For "check".
needs() {
	if (($# == 1)); then
		NEEDED+=" $1"
	else
		NEEDED="$NEEDED $1" "${@:2}"
	fi
}

# left_out 'WHAT...' TITLE: whether a test that uses each WHAT cannot run here. If so, tells the
# runner.
left_out() {
	local what

	for what in $1; do
		! has "$what" && echo "left out - $2 (for $what)" && return
	done
	return 1
}

# words_need TEXT: prints what a definition, or a command that has one, may need.
words_need() {
	local what
	local -A signs=(
		[func=]='[ =|'\''](func[=:]|return:|(fs|faults) )'
		[module-btf]='task->|@mine'
		[contention_begin]='contention_begin| locks '
		[mmap_lock]=mmap_lock [io_uring]=io_uring [tcp_cong_state_set]=tcp_cong_state_set
		[kvm]=kvm_ [f2fs]=f2fs [security]=security_ [numa]=migrate_misplaced
		[sys_mkdir]='syscall=[a-z,]*mkdir[ ,]'
	)

	for what in "${!signs[@]}"; do
		[[ ! " $1 " =~ ${signs[$what]} ]] || echo "$what"
	done
}
