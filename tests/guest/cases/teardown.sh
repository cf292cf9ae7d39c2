# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Nothing that a probe may be using is freed under it.

load_fixture

span_is_open() {
	peek
	((${DATA[witness/open]} == 1))
}

# outwaits COMMAND...: a softirq on one CPU stands for a probe that is under way. The command, on
# the other, must not return before it.
outwaits() {
	local spinner

	add enter=fx_a_enter name=witness enter=fx_b_enter name=victim
	fx 'clear; cpu 0'
	elsewhere 'cpu 1; softirq spin a 1 2000000000' &
	spinner=$!
	eventually span_is_open
	control "$@"
	tally
	equal "the spans that had ended when '$*' returned" "${TALLY[a/exits]}" 1
	wait "$spinner"
}
check 'del waits for the probes that are under way' outwaits del victim
check 'reset waits for the probes that are under way' outwaits reset victim
