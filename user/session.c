// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "kernel.h"
#include "session.h"

static bool is_owned(const struct pair *pair, const void *session)
{
	return pair->owner == ((const struct session *)session)->owner;
}

/* The words that the tool added differ from run to run, and would keep results from merging. */
static void restore_definition(const struct session *session, struct pair *pair)
{
	char *pid = format("%d", session->command);

	definition_drop(pair->definition, "owner", NULL);
	if (session->command && definition_has(pair->definition, "pid", pid)) {
		definition_drop(pair->definition, "pid", pid);
		definition_drop(pair->definition, "from", "exec");
		pair->scope = SCOPE_COMMAND;
	}
	free(pid);
}

static int read_own(const struct session *session, struct result *result)
{
	int status = kernel_read(result);

	if (status)
		return status;
	result_keep(result, is_owned, session);
	for (size_t i = 0; i < result->nr_pairs; i++)
		restore_definition(session, &result->pairs[i]);
	return 0;
}

int session_begin(struct session *session, struct words *words, pid_t command)
{
	int status = kernel_connect(true);

	*session = (struct session){ .owner_fd = -1, .command = command };
	if (!status)
		status = kernel_open_owner(&session->owner_fd, &session->owner);
	if (status)
		return status;
	words_claim(words, session->owner, command);
	status = kernel_control("add", words);
	return status ? status : read_own(session, &session->added);
}

static bool survives(const struct pair *pair, const void *now)
{
	if (result_find_id(now, pair->id))
		return true;
	say("warning: %s: deleted during the run; what it had not reported is lost", pair->name);
	return false;
}

int session_read(struct session *session, struct result *result)
{
	int status = read_own(session, result);

	if (status)
		return status;
	result_keep(&session->added, survives, result);
	for (size_t i = 0; i < result->nr_pairs; i++)
		if (result->pairs[i].epoch)
			pair_add_notice(&result->pairs[i], "reset",
					"reset during the run; what it had not reported is lost");
	return result->nr_pairs ? 0 : fail("no pair is left to report");
}

void session_end(struct session *session)
{
	if (session->owner_fd >= 0)
		close(session->owner_fd);
	session->owner_fd = -1;
	result_free(&session->added);
}
