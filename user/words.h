/* SPDX-License-Identifier: GPL-2.0 */
/* From the user's arguments to the words of a control command. */
#ifndef PAIRLAT_TOOL_WORDS_H
#define PAIRLAT_TOOL_WORDS_H

#include <sys/types.h>

#include "util.h"

struct word {
	char *text;	/* as the module gets it */
	bool added;	/* by the tool: hidden when a refusal quotes the user */
};

struct words {
	struct word *list;
	size_t nr;
};

int words_parse(struct words *words, char * const *args, size_t nr_args);
void words_add_literal(struct words *words, const char *arg);
bool words_have(const struct words *words, const char *name);
void words_claim(struct words *words, __u64 owner, pid_t command);
char *words_command(const struct words *words, const char *verb);
void words_point(const struct words *words, const char *verb, size_t offset, size_t length);
void words_free(struct words *words);

/* A definition is a pair's words with a space between them. A NULL @value matches any. */
bool definition_has(const char *definition, const char *name, const char *value);
void definition_drop(char *definition, const char *name, const char *value);

#endif /* PAIRLAT_TOOL_WORDS_H */
