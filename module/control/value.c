// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/kernel.h>

#include "control/value.h"

#define MAX_LABEL	127

static const struct {
	const char *name;
	enum pl_type type;
	u8 size;
} types[] = {
	{ "u8", PL_TYPE_UNSIGNED, 1 }, { "u16", PL_TYPE_UNSIGNED, 2 },
	{ "u32", PL_TYPE_UNSIGNED, 4 }, { "u64", PL_TYPE_UNSIGNED, 8 },
	{ "s8", PL_TYPE_SIGNED, 1 }, { "s16", PL_TYPE_SIGNED, 2 },
	{ "s32", PL_TYPE_SIGNED, 4 }, { "s64", PL_TYPE_SIGNED, 8 },
	{ "x8", PL_TYPE_HEX, 1 }, { "x16", PL_TYPE_HEX, 2 },
	{ "x32", PL_TYPE_HEX, 4 }, { "x64", PL_TYPE_HEX, 8 },
	{ "string", PL_TYPE_STRING, 8 }, { "ustring", PL_TYPE_STRING, 8 },
	{ "symbol", PL_TYPE_SYMBOL, 8 }, { "dev", PL_TYPE_DEV, 4 }, { "errno", PL_TYPE_ERRNO, 4 },
};

/* bWIDTH@OFFSET/CONTAINER, in bits, as in kprobe events. */
static int parse_bitfield(struct pl_token text, struct pl_format *format, struct pl_error *error)
{
	struct pl_token rest = pl_token_from(text, 1), first, second;
	u64 width, offset, container;

	if (!pl_token_split(&rest, '@', &first) || !pl_token_split(&rest, '/', &second) ||
	    !pl_token_to_u64(first, &width) || !pl_token_to_u64(second, &offset) ||
	    !pl_token_to_u64(rest, &container) ||
	    (container != 8 && container != 16 && container != 32 && container != 64) ||
	    !width || width > container || offset > container - width) {
		pl_remedy(error, "Write bWIDTH@OFFSET/CONTAINER, in bits, as in b3@4/32.");
		return pl_fail(error, -EINVAL, text, "bad bit field");
	}
	*format = (struct pl_format){ PL_TYPE_UNSIGNED, container / 8, 64 - width - offset,
				      64 - width };
	return 0;
}

static int parse_type(struct pl_token text, struct pl_value *value, struct pl_error *error)
{
	struct pl_nearest nearest = {};
	struct pl_token name = text;
	size_t i;

	if (text.len > 1 && text.text[0] == 'b' && isdigit(text.text[1]))
		return parse_bitfield(text, &value->format, error);
	if (pl_token_split(&text, '/', &name))
		value->names = text;
	nearest.wanted = name;
	for (i = 0; i < ARRAY_SIZE(types); i++) {
		pl_nearest_offer(&nearest, types[i].name);
		if (!pl_token_is(name, types[i].name))
			continue;
		if (value->names.text && types[i].type != PL_TYPE_UNSIGNED)
			return pl_fail(error, -EINVAL, text,
				       "only u8 to u64 can name their numbers");
		value->format = pl_format(types[i].type, types[i].size);
		return 0;
	}
	pl_nearest_suggest(&nearest, error);
	pl_remedy(error, "The types: u8 to u64, s8 to s64, x8 to x64, string, symbol, dev, errno.");
	return pl_fail(error, -EINVAL, name, "unknown type: %.*s", PL_QUOTE(name));
}

/* Takes one +OFFSET(...) off the outside of @text. */
static int parse_step(struct pl_token *text, s32 *offset, struct pl_error *error)
{
	struct pl_token rest = pl_token_from(*text, 1), digits;
	u64 size;

	/* Kprobe events mark user addresses so; here the address itself tells. */
	pl_token_skip(&rest, "u");
	if (!pl_token_split(&rest, '(', &digits) || !rest.len || rest.text[rest.len - 1] != ')') {
		pl_remedy(error, "Write a fetch as +OFFSET(VALUE), as in +8(+56(arg1)).");
		return pl_fail(error, -EINVAL, *text, "unbalanced parentheses");
	}
	if (!pl_token_to_u64(digits, &size) || size > S32_MAX)
		return pl_fail(error, -EINVAL, digits, "bad offset: %.*s", PL_QUOTE(digits));
	*offset = *text->text == '-' ? -(s32)size : (s32)size;
	*text = (struct pl_token){ rest.text, rest.len - 1 };
	return 0;
}

static int parse_name(struct pl_token text, struct pl_value *value, struct pl_error *error)
{
	size_t i;

	if (pl_token_skip(&text, "field."))
		value->scope = PL_SCOPE_FIELD;
	else if (pl_token_skip(&text, "current."))
		value->scope = PL_SCOPE_CURRENT;
	else
		pl_token_skip(&text, "$");
	if (!text.len)
		return pl_fail(error, -EINVAL, text, "a value is missing here");
	for (i = 0; i < text.len; i++) {
		char c = text.text[i];

		if (c == '_' || (isascii(c) && (isalpha(c) || (i && isdigit(c)))))
			continue;
		if (c == '-' || c == '.')
			pl_remedy(error,
				  "The pairlat tool takes C names; here, write +OFFSET(argN).");
		return pl_fail(error, -EINVAL, pl_token_from(text, i), "not a value: %.*s",
			       PL_QUOTE(text));
	}
	value->name = text;
	return 0;
}

static int parse_what(struct pl_token text, struct pl_value *value, struct pl_error *error)
{
	s32 outermost_first[PL_MAX_DEPTH];
	unsigned int i;
	int err;

	for (;;) {
		if (pl_token_skip(&text, "exit."))
			value->at_exit = true;
		if (!text.len || (*text.text != '+' && *text.text != '-'))
			break;
		if (value->depth == PL_MAX_DEPTH)
			return pl_fail(error, -E2BIG, text,
				       "a fetch can follow at most %d pointers", PL_MAX_DEPTH);
		err = parse_step(&text, &outermost_first[value->depth++], error);
		if (err)
			return err;
	}
	for (i = 0; i < value->depth; i++)
		value->offsets[i] = outermost_first[value->depth - 1 - i];
	return parse_name(text, value, error);
}

/* A label becomes part of a word in the data file, where it is not escaped. */
static int check_label(struct pl_token label, struct pl_error *error)
{
	size_t i;

	if (!label.len || label.len > MAX_LABEL)
		return pl_fail(error, -EINVAL, label, "a label takes 1 to %d bytes", MAX_LABEL);
	for (i = 0; i < label.len; i++) {
		if (label.text[i] <= ' ' || label.text[i] > '~' || label.text[i] == '%')
			return pl_fail(error, -EINVAL, pl_token_from(label, i),
				       "a label takes printable ASCII, other than %%");
	}
	return 0;
}

int pl_parse_value(struct pl_token text, struct pl_value *value, struct pl_error *error)
{
	struct pl_token what;
	bool typed;
	int err;

	*value = (struct pl_value){ .text = text };
	pl_token_split(&text, '=', &value->label);
	what = text;
	typed = pl_token_split(&text, ':', &what);
	if (!value->label.text)
		value->label = what;
	err = parse_what(what, value, error);
	if (!err && typed)
		err = parse_type(text, value, error);
	return err ?: check_label(value->label, error);
}

/* In the order of enum pl_relation, which has "<=" before "<". */
static const char * const signs[] = { "==", "!=", "<=", ">=", "<", ">", "&", "~" };

int pl_parse_condition(struct pl_token text, struct pl_condition *condition, struct pl_error *error)
{
	struct pl_token rest = text;
	size_t i;

	while (rest.len) {
		struct pl_token left = { text.text, rest.text - text.text };

		if (pl_token_skip(&rest, "->"))
			continue;
		for (i = 0; i < ARRAY_SIZE(signs); i++) {
			if (!pl_token_skip(&rest, signs[i]))
				continue;
			condition->relation = i;
			condition->sign =
				(struct pl_token){ left.text + left.len, strlen(signs[i]) };
			condition->operand = rest;
			if (!rest.len)
				return pl_fail(error, -EINVAL, rest, "an operand is missing here");
			return pl_parse_value(left, &condition->left, error);
		}
		rest = pl_token_from(rest, 1);
	}
	pl_remedy(error, "Write VALUE, one of == != < <= > >= & ~, and a constant or a value.");
	return pl_fail(error, -EINVAL, text, "a test needs an operator");
}
