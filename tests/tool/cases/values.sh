# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Rows with more than one value.

# counted N: a data file that measures self, after N rounds. One counter fails in every other span,
# and one in all.
counted() {
	local samples=() i

	for ((i = 0; i < $1; i++)); do
		samples+=(10 30)
	done
	data_pair entered=$((2 * $1)) completed=$((2 * $1)) | sed s/measure=wall/measure=self/
	data_row 'op=null_cmd_timer_expired by.comm=kworker/u16:12' "${samples[@]}" |
		sed "s/name=wall/name=self/
			1a value name=wall unit=ns count=$((2 * $1)) sum=$((5000 * $1)) min=1000 max=4000"
	echo "value name=context-switches unit=events count=$1 sum=$((3 * $1)) min=3 max=3"
	echo 'value name=cycles count=0'
}

# figures FILE OPTION: the lines between the heading and the ledger, with single spaces.
figures() {
	pairlat show "$@" | tr -s ' ' | sed '1,/^$/d; /^$/,$d'
}

shows_values() {
	counted 1 | save a.json
	equal 'the table' "$(figures a.json | tail -n +2)" "$(
		cat <<-EOF
			null_cmd_timer_expired kworker/u16:12 2 40ns 20ns 10ns 10ns 30ns 30ns
			 wall 2 5.00us 2.50us 1.00us - - 4.00us
			 context-switches 1 3 3.00 3 - - 3
			 cycles - - - - - - -
			(the first line of each row is self)
		EOF
	)"
	equal 'the wide lines' "$(pairlat show a.json --table --hist | awk 'length > 80')" ''
	sed 's/"comm"/"file->f_inode->i_sb->s_type->name"/g' a.json >long.json
	equal 'the wide lines' "$(pairlat show long.json | awk 'length > 80')" ''
	contains 'the chart' "$(figures a.json --hist)" '(self: count 2, mean 20ns, max 30ns)'
	holds a.json '.pairs[0].rows[0].values | [.self.p99, .wall.p99, .cycles]' '[30,null,null]'
}
check 'the table has a line for each value, and the chart is of the measured one' shows_values

adds_values() {
	local filter='.pairs[0].rows[0].values | map_values(.sum)'

	counted 1 >one
	counted 3 >three
	probe intervals one three >parts.json
	holds parts.json '.pairs[0].rows[0].values.wall | [.count, .max]' '[2,null] [4,null]'
	contains 'the table' "$(figures parts.json)" ' wall 6 15.0us 2.50us - - - -'
	save a.json <one
	pairlat show a.json parts.json --json >sum.json
	holds sum.json "$filter" '{"self":160,"wall":20000,"context-switches":12,"cycles":null}'
}
check 'intervals and merges keep every value' adds_values

measures_nothing() {
	counted 1 | sed '/name=self/d; s/measure=self/measure=cycles/' >data
	save a.json <data
	holds a.json '.pairs[0].rows[0] | [.count, .values.cycles, .values.wall.sum]' '[2,null,5000]'
	contains 'the table' "$(figures a.json a.json)" 'u16:12 - - - - - - -'
	contains 'the chart' "$(figures a.json --hist)" '(cycles: count 0, mean -, max -)'
	counted 1 | sed 's/name=cycles count=0/name=other count=0/; s/name=self unit=ns/name=cycles unit=events/
		s/measure=self/measure=cycles/' | save b.json
	pairlat show a.json b.json --json >sum.json
	holds sum.json '.pairs[0].rows[0] | [.count, .values.cycles.count, .values.cycles.unit]' \
		'[4,2,"events"]'
}
check 'a measured counter that could not be read is null, never 0' measures_nothing
