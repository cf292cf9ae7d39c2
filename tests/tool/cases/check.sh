# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# pairlat check, as far as it goes on any machine. tests/guest has the rest.

covers_the_machine() {
	local subject status=0 as=()

	# As root it would add pairs, were the module loaded here.
	((EUID)) || as=(setpriv --reuid 65534)
	# By descriptor, since others may not be able to reach the build directory.
	ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 "${as[@]}" /proc/self/fd/3 check \
		3<"$(command -v pairlat)" >out || status=$?
	equal 'the status' $status 1
	for subject in privileges debugfs lockdown signing options module BTF PMU clock; do
		grep -E "^(ok|unknown|limited|FAILED) +$subject " out
	done
	grep -E '^FAILED +privileges' out
	equal 'the number of remedies' "$(grep -c '^ *remedy ' out)" \
		"$(grep -cE '^(unknown|limited|FAILED) ' out)"
	equal 'what is over 80 columns' "$(awk 'length > 80' out)" ''
	contains 'the report' "$(<out)" 'floors need root'
}
check 'without root, every subject has a finding, and every fault a remedy' covers_the_machine

takes_nothing() {
	exits 2 'no arguments' pairlat check nfs
	exits 2 'no option --json' pairlat check --json
}
check 'misuse exits 2' takes_nothing
