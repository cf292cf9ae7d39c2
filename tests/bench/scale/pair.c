// SPDX-License-Identifier: GPL-2.0
/* Adds the pair under test, which is named "it", and checks its counts in the data file. */
#include "scale.h"

static const char *pair;
static char data[4 << 20];

/* The calls that experiments make of a syscall= pair. */
static const struct {
	const char *name;
	long nr;
} known[] = {
	{ "getppid", SYS_getppid },
	{ "sched_yield", SYS_sched_yield },
	{ "sched_setaffinity", SYS_sched_setaffinity },
};

/* Of the calls that the pair selects, how many it has timed, and how many have returned. */
struct tally {
	long timed, made;
};

static struct tally start_tally;

void pair_add(const char *words)
{
	char command[256];

	pair = words;
	if (pair) {
		snprintf(command, sizeof(command), "add %s name=it", words);
		write_file(CONTROL, command);
	}
	/* Lets the work that attaching left behind finish. */
	usleep(50000);
}

void pair_del(void)
{
	if (pair)
		write_file(CONTROL, "del it");
	pair = NULL;
}

/* Returns the instructions that it took. */
long data_read(void)
{
	long start = instructions(), length = 0, got;
	long fd = call(SYS_open, (long)DATA, O_RDONLY, 0);

	if (fd < 0)
		err(1, DATA);
	while ((got = call(SYS_read, fd, (long)(data + length), sizeof(data) - length)) > 0)
		length += got;
	if (got < 0)
		err(1, DATA);
	if (length == sizeof(data))
		errx(1, DATA " is too long");
	data[length] = '\0';
	call(SYS_close, fd, 0, 0);
	return instructions() - start;
}

/* Adds up @word over the lines that begin with @record. With no @word, counts them. */
long data_sum(const char *record, const char *word)
{
	size_t length = strlen(record);
	char needle[32];
	long sum = 0;

	snprintf(needle, sizeof(needle), " %s=", word ?: "");
	for (char *line = data, *end; (end = strchr(line, '\n')); line = end + 1) {
		const char *found;

		if (strncmp(line, record, length) != 0)
			continue;
		if (!word) {
			sum++;
			continue;
		}
		found = memmem(line, end - line, needle, strlen(needle));
		if (!found)
			errx(1, "data has no %s in '%s'", word, record);
		sum += strtol(found + strlen(needle), NULL, 10);
	}
	return sum;
}

/* A syscall= pair has a row for each call. A pair on sys_enter has one for all of them. */
static struct tally take_tally(void)
{
	struct tally tally = { .made = calls_returned(ANY_CALL) };
	char record[64];

	data_read();
	if (strncmp(pair, "syscall=", strlen("syscall=")) != 0) {
		tally.timed = data_sum("row pair=it ", "count");
		return tally;
	}
	tally.made = 0;
	for (size_t i = 0; i < sizeof(known) / sizeof(*known); i++) {
		if (!strchr(pair, '*') && !strstr(pair, known[i].name))
			continue;
		snprintf(record, sizeof(record), "row pair=it op=%s ", known[i].name);
		tally.timed += data_sum(record, "count");
		tally.made += calls_returned(known[i].nr);
	}
	return tally;
}

void pair_count_from_here(void)
{
	if (pair)
		start_tally = take_tally();
}

/* Fails unless the pair timed exactly the calls that were made, and has that many spans open. */
void pair_expect_timed(long least_open)
{
	static const char * const losses[] = { "evicted", "no_room", "missed" };
	long timed, made, open;
	struct tally now;

	if (!pair)
		return;
	now = take_tally();
	timed = now.timed - start_tally.timed;
	made = now.made - start_tally.made;
	if (timed != made || !made)
		errx(1, "%s timed %ld calls of %ld", pair, timed, made);
	open = data_sum("ledger pair=it ", "open");
	if (open < least_open)
		errx(1, "%s has %ld spans open, not %ld", pair, open, least_open);
	for (size_t i = 0; i < sizeof(losses) / sizeof(*losses); i++) {
		if (data_sum("ledger pair=it ", losses[i]))
			errx(1, "%s has %s in its ledger", pair, losses[i]);
	}
}
