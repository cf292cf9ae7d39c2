/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs that last only as long as the tool, and what they have measured. */
#ifndef PAIRLAT_SESSION_H
#define PAIRLAT_SESSION_H

#include "options.h"
#include "result.h"
#include "words.h"

struct session {
	int owner_fd;		/* -1 when it has no pairs of its own */
	__u64 owner;
	struct result added;	/* the pairs as they were typed, less those deleted since */
};

/* Reads the arguments as the words of a session. The caller frees @words. */
int session_parse(struct words *words, const struct options *options);
/* Narrows a task's own pairs to @command, unless 0. session_end() must follow, come what may. */
int session_begin(struct session *session, struct words *words, pid_t command);
/* Begins with no pairs of its own, to watch all that the module has. */
int session_join(struct session *session);
/* All since the beginning. The caller frees @result, even after a failure. */
int session_read(struct session *session, struct result *result);
void session_end(struct session *session);

#endif /* PAIRLAT_SESSION_H */
