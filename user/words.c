// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include <pairlat/words.h>

#include "text.h"
#include "words.h"

#define SPACE		" \t\n\v\f\r"
#define IDENTIFIER	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* The value of @word if it is called @name, else NULL. */
static const char *value_of(const char *word, const char *name)
{
	size_t length = strlen(name);

	return !strncmp(word, name, length) && word[length] == '=' ? word + length + 1 : NULL;
}

static bool is_source(const char *word)
{
	for (unsigned int i = 0; i < PL_NR_WORDS; i++)
		if (value_of(word, pl_word_info(i)->name))
			return pl_word_info(i)->flags & PL_WORD_SOURCE;
	return false;
}

static void append(struct words *words, char *text, bool added)
{
	struct word *word = APPEND(words->list, words->nr);

	word->text = text;
	word->added = added;
}

static char *escape_space(const char *bytes, size_t length)
{
	char *word = zalloc(length * 3 + 1, 1), *end = word;

	for (size_t i = 0; i < length; i++) {
		if (strchr(SPACE, bytes[i]))
			end += sprintf(end, "%%%02X", bytes[i]);
		else
			*end++ = bytes[i];
	}
	return word;
}

/* White space belongs to a value, as in 'comm=Web Content', unless NAME= or NAME: follows. */
static size_t word_length(const char *word)
{
	size_t length = strcspn(word, SPACE);

	if (!memchr(word, '=', length))
		return length;
	for (;;) {
		const char *next = word + length + strspn(word + length, SPACE);
		size_t name = strspn(next, IDENTIFIER);

		if (!*next || (name && (next[name] == '=' || next[name] == ':')))
			return length;
		length = next - word + strcspn(next, SPACE);
	}
}

/* Adds the words that the user's @word stands for. Shorthands are expanded here. */
static int expand(struct words *words, const char *word)
{
	if (word[0] == '@')
		return misuse("%s: this version does not read words from a file", word);
	if (strchr(word, '='))
		append(words, copy(word), false);
	else if (strchr(word, ':'))
		append(words, format("enter=%s", word), false);
	else
		return misuse("'%s' is not WORD=VALUE or SYSTEM:GLOB, and this version has no %s",
			      word, "recipes; a command goes after --");
	return 0;
}

int words_parse(struct words *words, char * const *args, size_t nr_args)
{
	for (size_t i = 0; i < nr_args; i++) {
		const char *next = args[i] + strspn(args[i], SPACE);

		while (*next) {
			size_t length = word_length(next);
			char *word = escape_space(next, length);
			int status = expand(words, word);

			free(word);
			if (status)
				return status;
			next += length + strspn(next + length, SPACE);
		}
	}
	return words->nr ? 0 : misuse("say what to time, such as syscall=read or 'nfs:*'");
}

/* Adds @arg as one word, whatever it holds. */
void words_add_literal(struct words *words, const char *arg)
{
	append(words, escape_space(arg, strlen(arg)), false);
}

static const char *find_value(const struct word *list, size_t nr, const char *name)
{
	const char *value = NULL;

	for (size_t i = 0; !value && i < nr; i++)
		value = value_of(list[i].text, name);
	return value;
}

bool words_have(const struct words *words, const char *name)
{
	return find_value(words->list, words->nr, name);
}

/* The index after the last word of the pair that begins at @first. */
static size_t pair_end(const struct words *words, size_t first)
{
	size_t end = first + 1;

	while (end < words->nr && !is_source(words->list[end].text))
		end++;
	return end;
}

/* Whether a list of [LABEL=]WHAT[:TYPE] has the task's tid in it. */
static bool lists_tid(const char *values)
{
	char *list = copy(values), *rest = list;
	bool found = false;

	while (rest && !found) {
		char *what = strsep(&rest, ","), *equals = strchr(what, '=');

		if (equals)
			what = equals + 1;
		what[strcspn(what, ":")] = '\0';
		found = !strcmp(what, "tid") || !strcmp(what, "current.tid");
	}
	free(list);
	return found;
}

/* Gives each pair to @owner and, if there is a @command, narrows a task's own pairs to it. */
void words_claim(struct words *words, __u64 owner, pid_t command)
{
	struct words claimed = {};

	for (size_t first = 0, nr; first < words->nr; first += nr) {
		const struct word *pair = &words->list[first];
		const char *key;

		nr = pair_end(words, first) - first;
		for (size_t i = 0; i < nr; i++)
			append(&claimed, pair[i].text, false);
		append(&claimed, format("owner=%llu", owner), true);
		key = find_value(pair, nr, "key");
		if (!command || (key && !lists_tid(key)) || find_value(pair, nr, "pid"))
			continue;
		append(&claimed, format("pid=%d", command), true);
		if (!find_value(pair, nr, "from"))
			append(&claimed, copy("from=exec"), true);
	}
	free(words->list);
	*words = claimed;
}

char *words_command(const struct words *words, const char *verb)
{
	char *command;
	size_t size;
	FILE *stream = must(open_memstream(&command, &size));

	fputs(verb, stream);
	for (size_t i = 0; i < words->nr; i++)
		fprintf(stream, " %s", words->list[i].text);
	fputc('\n', stream);
	return must(fclose(stream) ? NULL : command);
}

static size_t width_of(const char *bytes, size_t length)
{
	char *part = must(strndup(bytes, length));
	size_t width = text_width(part);

	free(part);
	return width;
}

/* Quotes on stderr the pair that holds byte @offset of words_command(), with a caret there. */
void words_point(const struct words *words, const char *verb, size_t offset, size_t length)
{
	size_t start = strlen(verb) + 1, fault = 0, first = 0, column = 0, width;
	const char *text;

	if (offset < start || !words->nr)
		return;
	while (fault + 1 < words->nr && offset > start + strlen(words->list[fault].text))
		start += strlen(words->list[fault++].text) + 1;
	while (pair_end(words, first) <= fault)
		first = pair_end(words, first);
	text = words->list[fault].text;
	offset = strnlen(text, offset - start);

	fputs(" ", stderr);
	for (size_t i = first, end = pair_end(words, first); i < end; i++) {
		if (words->list[i].added && i != fault)
			continue;
		fputc(' ', stderr);
		text_print(stderr, words->list[i].text);
		if (i < fault)
			column += text_width(words->list[i].text) + 1;
	}
	fprintf(stderr, "\n  %*s^", (int)(column + width_of(text, offset)), "");
	for (width = width_of(text + offset, length); width > 1; width--)
		fputc('~', stderr);
	fputc('\n', stderr);
}

void words_free(struct words *words)
{
	for (size_t i = 0; i < words->nr; i++)
		free(words->list[i].text);
	free(words->list);
}

static const char *definition_find(const char *word, const char *name, const char *value)
{
	while (*word) {
		const char *found = value_of(word, name), *end = strchrnul(word, ' ');

		if (found && (!value || (strlen(value) == (size_t)(end - found) &&
					 !strncmp(found, value, end - found))))
			return word;
		word = end + strspn(end, " ");
	}
	return NULL;
}

bool definition_has(const char *definition, const char *name, const char *value)
{
	return definition_find(definition, name, value);
}

void definition_drop(char *definition, const char *name, const char *value)
{
	char *word = (char *)definition_find(definition, name, value);
	const char *end;

	if (!word)
		return;
	end = strchrnul(word, ' ');
	if (word > definition)
		word--;
	else if (*end)
		end++;
	memmove(word, end, strlen(end) + 1);
}
