# SPDX-License-Identifier: GPL-2.0
# Judges the TAP stream of a program that exited with "status" (set with -v). Prints the number
# of tests that passed, then a line for each failure. Whatever hides a test is a failure too.

/^1\.\.[0-9]+/ {
	plans++
	planned = substr($1, 4) + 0
}

/^(not )?ok( |$)/ {
	ran++
	if (/^not/ || toupper($0) ~ /[^\\]# *(SKIP|TODO)/)
		failure[++failed] = $0
	else
		passed++
}

/^Bail out!/ {
	failure[++failed] = $0
}

END {
	if (plans != 1)
		failure[++failed] = "expected one plan, saw " plans + 0
	else if (ran != planned || !ran)
		failure[++failed] = "planned " planned " tests, ran " ran + 0
	if (status != 0 && (!failed || status != 1))
		failure[++failed] = "exited with status " status
	print passed + 0
	for (i = 1; i <= failed; i++)
		print failure[i]
}
