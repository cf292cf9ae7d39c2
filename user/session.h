/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs that last only as long as the tool, and what they have measured. */
#ifndef PAIRLAT_SESSION_H
#define PAIRLAT_SESSION_H

#include "result.h"
#include "words.h"

struct session {
	int owner_fd;		/* -1 when there are no pairs */
	__u64 owner;
	struct result added;	/* the pairs as they were typed, less those deleted since */
};

/* Narrows a task's own pairs to @command, unless 0. session_end() must follow, come what may. */
int session_begin(struct session *session, struct words *words, pid_t command);
/* All since the beginning. The caller frees @result, even after a failure. */
int session_read(struct session *session, struct result *result);
void session_end(struct session *session);

#endif /* PAIRLAT_SESSION_H */
