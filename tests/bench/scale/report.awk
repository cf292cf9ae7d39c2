# SPDX-License-Identifier: GPL-2.0
# Turns lines of table, row, column and value into Markdown tables. Fails if a limit is missed.

BEGIN { FS = "\t" }

!(($1, $2) in has_row) { has_row[$1, $2]; row[$1, ++rows[$1]] = $2 }
!(($1, $3) in has_column) { has_column[$1, $3]; column[$1, ++columns[$1]] = $3 }
# Of repeated runs, the least counts.
!(($1, $2, $3) in value) || $4 < value[$1, $2, $3] { value[$1, $2, $3] = $4 + 0 }

function commas(number,    text)
{
	text = sprintf("%.0f", number)
	while (text ~ /[0-9][0-9][0-9][0-9]/)
		sub(/[0-9][0-9][0-9]($|,)/, ",&", text)
	return text == "-0" ? "0" : text
}

function code(words)
{
	return words ~ /=/ ? "`" words "`" : words
}

function show(table, corner, title,    r, c, rule, cell)
{
	if (!rows[table])
		return
	printf "\n%s\n\n| %s |", title, corner
	for (c = 1; c <= columns[table]; c++) {
		printf " %s |", column[table, c]
		rule = rule "--:|"
	}
	print "\n|---|" rule
	for (r = 1; r <= rows[table]; r++) {
		printf "| %s |", code(row[table, r])
		for (c = 1; c <= columns[table]; c++) {
			cell = table SUBSEP row[table, r] SUBSEP column[table, c]
			printf " %s |", (cell in value) ? commas(value[cell]) : ""
		}
		print ""
	}
	print ""
}

# Prints a @figure, in @unit, beside its @limit.
function judge(what, figure, limit, unit)
{
	printf "- %s%s: %.1f%s; the limit is %s%s.\n", (figure > limit ? "**Missed.** " : ""), what,
	       figure, unit, limit, unit
	if (figure > limit)
		missed = 1
}

# No figure of a pair may be a tenth above its first.
function flat(table,    r, c, name, most)
{
	for (r = 1; r <= rows[table]; r++) {
		name = row[table, r]
		if (name !~ /=/)
			continue
		most = 0
		for (c = 1; c <= columns[table]; c++) {
			if (value[table, name, column[table, c]] > most)
				most = value[table, name, column[table, c]]
		}
		judge(code(name) ", rise", 100 * most / value[table, name, column[table, 1]] - 100,
		      10, "%")
	}
}

function judge_memory(    r, c, name, cpus, what, own, seen)
{
	for (r = 1; r <= rows["memory"]; r++) {
		for (c = 1; c <= columns["memory"]; c++) {
			name = row["memory", r]
			cpus = column["memory", c]
			what = code(name) " with " cpus (cpus == 1 ? " CPU" : " CPUs")
			own = value["memory", name, cpus] / 1024
			seen = value["meminfo", name, cpus] / 1024
			# With by=, the memory is mostly what max_rows= asks for.
			if (name !~ /by=/)
				judge(what ", the larger figure", own > seen ? own : seen, 16 + cpus,
				      " MiB")
			judge(what ", their difference",
			      100 * (own > seen ? own - seen : seen - own) / seen, 10, "%")
		}
	}
}

function judge_reading(    r, name)
{
	for (r = 1; r <= rows["reading"]; r++) {
		name = row["reading", r]
		judge("With " name ", ten times the rows take",
		      value["reading", name, "4,000"] / value["reading", name, "400"], 11, " times")
	}
}

function judge_tool(    r, c, name, what)
{
	for (r = 1; r <= rows["tool"]; r++) {
		for (c = 1; c <= columns["tool"]; c++) {
			name = row["tool", r]
			what = column["tool", c]
			if (name ~ /^pairlat/ && what ~ /^(Elapsed|CPU|Peak)/)
				judge(name ", share of bpftrace's \"" what "\"",
				      100 * value["tool", name, what] / value["tool", "bpftrace", what],
				      10, "%")
		}
	}
}

END {
	added = "Instructions that a pair adds to a call"
	show("threads", "Live threads", added ", when threads make 10 calls in a turn:")
	flat("threads")
	show("threads-yield", "Live threads", "The same, with one call in a turn:")
	flat("threads-yield")
	show("keys", "Keys in flight", added ", with a shared key:")
	flat("keys")
	show("cpus", "CPUs", added ", on the CPU where it adds most:")
	flat("cpus")
	show("others", "Other pairs", added ", on top of what other pairs add:")
	flat("others")
	show("together", "Other pairs", "The same, together with what they add:")
	show("nested", "Other spans open", added ", inside other pairs' spans:")
	show("migration", "The task", "Instructions that a pair adds to `sched_setaffinity`:")
	show("switches", "Added by", "Instructions for each context switch:")
	show("memory", "CPUs", "Memory in KiB, as `data` reports it:")
	show("meminfo", "CPUs", "The same, as the growth of SUnreclaim, VmallocUsed and Percpu:")
	judge_memory()
	show("reading", "Rows", "Instructions to read `data`, with every row used on every CPU:")
	judge_reading()
	show("tool", "Tool", "From start to report, where an instruction takes a nanosecond:")
	judge_tool()
	exit missed
}
