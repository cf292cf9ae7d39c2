# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Fails each allocation of loading the module.

# shellcheck source=tests/stress/starve.sh
. "$CASES/../starve.sh"

# The kernel itself warns if it has no memory to link a module to one of its static keys.
spare jump_label_module_notify || exit

not_loaded() {
	unchanged
	test ! -e /sys/module/pairlat
	test ! -e "$PAIRLAT_DIR"
}

loaded() {
	equal "$WHEN, the files" "$(echo "$PAIRLAT_DIR"/*)" "$FILES"
	calls getsid 3
	held
	counts
	equal "$WHEN, the outcome" "$HELD$COUNTS" "$WHOLE"
	unload
}

loading() {
	local words="$SMALL clock=mono syscall=getsid max_rows=4"

	strip --strip-debug -o "$SCRATCH/pairlat.ko" "$PAIRLAT_KO"
	held
	BEFORE=$HELD
	load "$words"
	FILES=$(echo "$PAIRLAT_DIR"/*)
	calls getsid 3
	held
	counts
	WHOLE=$HELD$COUNTS
	unload
	sweep not_loaded loaded load "$SCRATCH/pairlat.ko" "$words"
}
check 'loading, with a pair' loading
