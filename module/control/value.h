/* SPDX-License-Identifier: GPL-2.0 */
/* The syntax of a VALUE and of a test. What a name means is for bind.c to say. */
#ifndef PAIRLAT_CONTROL_VALUE_H
#define PAIRLAT_CONTROL_VALUE_H

#include "control/error.h"
#include "span/filter.h"

enum pl_scope {
	PL_SCOPE_ANY,
	PL_SCOPE_FIELD,		/* field.NAME */
	PL_SCOPE_CURRENT,	/* current.NAME */
};

/* [LABEL=][exit.]+8(+16(NAME))[:TYPE[/NAME0/NAME1...]] */
struct pl_value {
	struct pl_token text;
	struct pl_token label;
	struct pl_token name;
	struct pl_token names;		/* for the numbers 0, 1..., with slashes between */
	enum pl_scope scope;
	bool at_exit;
	struct pl_format format;	/* PL_TYPE_NONE if none was given */
	unsigned int depth;
	s32 offsets[PL_MAX_DEPTH];	/* innermost first */
};

struct pl_condition {
	struct pl_value left;
	enum pl_relation relation;
	struct pl_token sign;		/* the relation, as typed */
	struct pl_token operand;	/* whether a constant depends on the type of @left */
};

int pl_parse_value(struct pl_token text, struct pl_value *value, struct pl_error *error);
int pl_parse_condition(struct pl_token text, struct pl_condition *condition,
		       struct pl_error *error);

#endif /* PAIRLAT_CONTROL_VALUE_H */
