/* SPDX-License-Identifier: GPL-2.0 */
/* What one VALUE means at the events of a pair, and how the module must be told it. */
#ifndef PAIRLAT_NAMES_VALUE_H
#define PAIRLAT_NAMES_VALUE_H

#include "names/events.h"
#include "names/types.h"
#include "words.h"

/* The arguments that the module can read: those that a probe gets in registers. */
#define TRACEPOINT_ARGS	5

enum pair_side {
	SIDE_ENTER,
	SIDE_EXIT,
	NR_SIDES
};

struct op {
	struct event *sides[NR_SIDES];
};

/* The pair whose values are being lowered. */
struct naming {
	struct words *words;
	struct events *events;
	struct types *types;
	size_t first;			/* the index of its source word */
	struct op *ops;			/* after source_resolve() */
	size_t nr_ops;
	struct event bare[NR_SIDES];	/* tracepoints that tracefs does not list */
	bool resolved;
};

/* [LABEL=][exit.]+8(NAME->member)[:TYPE], as parts of a word. */
struct syntax {
	struct place what;		/* between the label and the type */
	struct place path;		/* NAME->member, within any fetches */
	size_t name_length;
	char *name, *type;		/* the type has its colon, or is empty */
	bool labelled, at_exit, fetched, of_field;
	bool plain;			/* it cannot be a C name, as field.NAME cannot */
};

struct meaning {
	char *lowered;			/* to stand for the path; NULL if that needs no change */
	struct type type;		/* if lowered */
	bool is_string;
};

/* source.c: finds the pair's ops, once. Leaves none if they are not tracepoints, or unknown. */
void source_resolve(struct naming *scope);
/* Says why there are no ops for the C name at @place. */
int source_refuse(struct naming *scope, struct place place);

/* value.c */
struct syntax syntax_parse(struct place value);
void syntax_free(struct syntax *syntax);
/* Whether every op has a field or an argument called @name, at @side. */
bool value_is_known(struct naming *scope, enum pair_side side, const char *name);
/* With @named, an enum's numbers show by name. The caller frees @meaning->lowered. */
int value_lower(struct naming *scope, enum pair_side side, const struct syntax *syntax,
		bool named, struct meaning *meaning);

#endif /* PAIRLAT_NAMES_VALUE_H */
