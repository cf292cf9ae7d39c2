// SPDX-License-Identifier: GPL-2.0
/* The words counters= and measure=. */
#include "control/counters.h"

static const struct pl_counter known[] = {
	{ PL_COUNTER_SELF, "self", true },
};

/* Returns the quantity of that @name, or one past the last if there is none yet. */
static unsigned int find_quantity(const struct pl_counters *counters, struct pl_token name)
{
	unsigned int quantity = PL_WALL;

	while (quantity <= counters->nr && !pl_token_is(name, pl_quantity_name(counters, quantity)))
		quantity++;
	return quantity;
}

static int add_counter(struct pl_counters *counters, struct pl_token name, struct pl_error *error)
{
	struct pl_nearest nearest = { .wanted = name };
	size_t i;

	if (find_quantity(counters, name) <= counters->nr)
		return pl_fail(error, -EINVAL, name, "%.*s is counted already", PL_QUOTE(name));
	if (counters->nr == PL_MAX_COUNTERS)
		return pl_fail(error, -E2BIG, name, "more than %d counters", PL_MAX_COUNTERS);
	for (i = 0; i < ARRAY_SIZE(known); i++) {
		if (pl_token_is(name, known[i].name)) {
			counters->list[counters->nr++] = known[i];
			return 0;
		}
		pl_nearest_offer(&nearest, known[i].name);
	}
	pl_nearest_suggest(&nearest, error);
	for (i = 0; i < ARRAY_SIZE(known); i++)
		pl_remedy(error, "%s %s", i ? "," : "The counters:", known[i].name);
	return pl_fail(error, -EINVAL, name, "unknown counter: %.*s", PL_QUOTE(name));
}

/* The pair's key must be planned first. A counter named only in measure= is counted too. */
int pl_counters_choose(struct pl_pair *pair, const struct pl_def *def, struct pl_error *error)
{
	struct pl_token list = def->words[PL_WORD_COUNTERS], measure = def->words[PL_WORD_MEASURE];
	struct pl_counters *counters = &pair->meter.counters;
	struct pl_token item = {};
	int err = 0;

	while (!err && pl_token_item(&list, &item))
		err = add_counter(counters, item, error);
	if (!err && measure.text) {
		counters->measure = find_quantity(counters, measure);
		if (counters->measure > counters->nr)
			err = add_counter(counters, measure, error);
	}
	if (!err && counters->nr && !pair->task_owned) {
		pl_remedy(error,
			  "A counter is one task's own, and this key lets another end the span.");
		return pl_fail(error, -EINVAL, item.text ? item : measure,
			       "a counter needs tid in the key");
	}
	counters->at = pair->meter.key_words;
	pair->shape.nr_tallies = counters->nr ? 1 + counters->nr : 0;
	return err;
}
