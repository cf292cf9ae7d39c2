// SPDX-License-Identifier: GPL-2.0
/* Finds the values in each word, and records an edit for each that is a C name. */
#include <string.h>

#include "choices.h"
#include "elf/resolve.h"
#include "names/lower.h"
#include "names/path.h"
#include "names/value.h"

/* With @label, the value goes on being called by what was typed. Frees what was lowered. */
static void apply(const struct syntax *syntax, struct meaning *meaning, bool label)
{
	struct place what = syntax->what, path = syntax->path;
	const char *text = what.word->text + what.offset;
	char *with = NULL;

	if (!meaning->lowered)
		return;
	if (label && !syntax->labelled)
		extend(&with, "%.*s=", (int)what.length, text);
	extend(&with, "%.*s%s", (int)(path.offset - what.offset), text, meaning->lowered);
	word_edit(what.word, what.offset, path.offset + path.length - what.offset, with);
	replace(&meaning->lowered, NULL);
}

static int lower_value(struct naming *scope, enum pair_side side, struct place value, bool label,
		       struct meaning *meaning)
{
	struct syntax syntax = syntax_parse(value);
	int status = value_lower(scope, side, &syntax, word_value(value.word, "by"), meaning);

	apply(&syntax, meaning, label);
	syntax_free(&syntax);
	return status;
}

static int lower_list(struct naming *scope, enum pair_side side, struct word *word)
{
	struct place item = { word, strcspn(word->text, "="), 0 };
	struct meaning meaning;
	int status = 0;

	while (!status && word->text[item.offset + item.length]) {
		item.offset += item.length + 1;
		item.length = strcspn(word->text + item.offset, ",");
		status = lower_value(scope, side, item, true, &meaning);
	}
	return status;
}

static bool same_edits(const struct word *a, const struct word *b)
{
	for (size_t i = 0; a->nr_edits == b->nr_edits && i < a->nr_edits; i++)
		if (a->edits[i].offset != b->edits[i].offset ||
		    strcmp(a->edits[i].with, b->edits[i].with) != 0)
			return false;
	return a->nr_edits == b->nr_edits;
}

/* Where the exit has the key's names elsewhere, the module needs an exit_key=. */
static int lower_key(struct naming *scope, size_t index)
{
	struct words *words = scope->words;
	struct word echo = words->list[index], *added;
	int status = lower_list(scope, SIDE_ENTER, &words->list[index]);

	if (status || words_find(words, scope->first, "exit_key"))
		return status;
	echo.text = copy(echo.text);
	echo.added = true;
	echo.echo = true;
	added = words_insert(words, index + 1, echo);
	status = lower_list(scope, SIDE_EXIT, added);
	if (same_edits(added, added - 1)) {
		words_remove(words, index + 1);
		return status;
	}
	word_edit(added, 0, strlen("key"), copy("exit_key"));
	return status;
}

/* Whether @name is one of those that a type such as u8/read/write gives to its numbers. */
static bool type_names(const char *type, const char *name)
{
	size_t length = strlen(name);

	while ((type = strchr(type, '/')))
		if (!strncmp(++type, name, length) && (!type[length] || type[length] == '/'))
			return true;
	return false;
}

/* Returns -1 if @right is not meant as a constant of the enum. */
static int lower_constant(struct naming *scope, enum pair_side side, struct type type,
			  const struct syntax *right)
{
	struct choices choices = { .wanted = right->name };
	const char *name;
	unsigned int i;
	__s64 value;

	for (i = 0; (name = enum_constant(type, i, &value)); i++) {
		if (strcmp(name, right->name) != 0)
			continue;
		word_edit(right->what.word, right->what.offset, right->what.length,
			  format("%lld", value));
		return 0;
	}
	if (!i || value_is_known(scope, side, right->name))
		return -1;
	words_blame(scope->words, right->what, "%s is not a constant of this enum", right->name);
	for (i = 0; (name = enum_constant(type, i, &value)); i++)
		choices_offer(&choices, "Its constants", name);
	choices_say(&choices, "");
	return EXIT_MISUSE;
}

/* What the operand is depends on the value at its left, as it does in the module. */
static int lower_operand(struct naming *scope, enum pair_side side, const struct syntax *left,
			 const struct meaning *meaning, struct place operand)
{
	const char *text = operand.word->text + operand.offset;
	struct syntax right = syntax_parse(operand);
	bool word = !right.plain && right.name_length == operand.length, constant = false;
	struct meaning other = {};
	int status = -1;

	if (meaning->is_string) {
		/* Text may look like anything, so only an arrow or a string's name is a value. */
		constant = !strstr(text, "->") && !right.fetched &&
			   strcmp(right.type, ":string") != 0;
		if (constant && word && meaning->type.btf &&
		    value_is_known(scope, side, right.name)) {
			constant = value_lower(scope, side, &right, false, &other) ||
				   !other.is_string;
			free(other.lowered);
		}
	} else if (word) {
		constant = type_names(left->type, text) ||
			   (!strcmp(left->type, ":errno") && *text == 'E');
		if (!constant && meaning->type.btf)
			status = lower_constant(scope, side, meaning->type, &right);
	}
	if (status < 0)
		status = constant ? 0 : lower_value(scope, side, operand, false, &other);
	syntax_free(&right);
	return status;
}

/* The length of the operator at @text, or 0. */
static size_t operator_length(const char *text)
{
	if (strchr("=!<>", text[0]) && text[1] == '=')
		return 2;
	return strchr("<>&~", text[0]) ? 1 : 0;
}

static int lower_test(struct naming *scope, enum pair_side side, struct word *word)
{
	size_t start = strcspn(word->text, "=") + 1, sign = start;
	struct place operand = { .word = word };
	struct meaning meaning;
	struct syntax left;
	int status;

	while (word->text[sign] && !operator_length(word->text + sign))
		sign += strncmp(word->text + sign, "->", 2) ? 1 : 2;
	if (!word->text[sign])
		return 0;
	operand.offset = sign + operator_length(word->text + sign);
	operand.length = strlen(word->text + operand.offset);
	left = syntax_parse((struct place){ word, start, sign - start });
	status = value_lower(scope, side, &left, false, &meaning);
	apply(&left, &meaning, true);
	if (!status)
		status = lower_operand(scope, left.at_exit ? SIDE_EXIT : side, &left, &meaning,
				       operand);
	syntax_free(&left);
	return status;
}

static int lower_word(struct naming *scope, size_t index)
{
	struct word *word = &scope->words->list[index];

	if (word->added)
		return 0;
	if (word_value(word, "key"))
		return lower_key(scope, index);
	if (word_value(word, "exit_key"))
		return lower_list(scope, SIDE_EXIT, word);
	if (word_value(word, "by"))
		return lower_list(scope, SIDE_ENTER, word);
	if (word_value(word, "if"))
		return lower_test(scope, SIDE_ENTER, word);
	if (word_value(word, "exit_if"))
		return lower_test(scope, SIDE_EXIT, word);
	return 0;
}

int words_lower(struct words *words, const char *tracefs, const char *btf)
{
	struct events events = { .path = tracefs };
	struct types types = { .path = btf };
	int status = 0;

	for (size_t first = 0; !status && first < words->nr; first = words_pair_end(words, first)) {
		struct naming scope = { words, &events, &types, .first = first };

		status = resolve_pair(words, first);
		for (size_t i = first + 1; !status && i < words_pair_end(words, first); i++)
			status = lower_word(&scope, i);
		free(scope.ops);
	}
	types_free(&types);
	events_free(&events);
	return status;
}
