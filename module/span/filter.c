// SPDX-License-Identifier: GPL-2.0
#include <linux/cgroup.h>
#include <linux/glob.h>

#include "span/filter.h"

bool pl_audience_has(const struct pl_audience *audience, struct pl_actor actor)
{
	if (audience->family && (!actor.task || !pl_family_has(audience->family, actor.task)))
		return false;
	if (audience->cgroup &&
	    (!actor.task || !task_under_cgroup_hierarchy(actor.task, audience->cgroup)))
		return false;
	return !audience->comm[0] || glob_match(audience->comm, pl_actor_comm(actor));
}

union operand {
	u64 words[PL_STRING_WORDS + 1];
	char string[PL_STRING_BYTES + 1];
};

static bool strings_relate(enum pl_relation relation, const char *left, const char *right)
{
	if (relation == PL_GLOB)
		return glob_match(right, left);
	return !strcmp(left, right) == (relation == PL_EQUAL);
}

static bool numbers_relate(enum pl_relation relation, bool is_signed, u64 left, u64 right)
{
	bool less = is_signed ? (s64)left < (s64)right : left < right;

	switch (relation) {
	case PL_EQUAL:
		return left == right;
	case PL_UNEQUAL:
		return left != right;
	case PL_AT_MOST:
		return less || left == right;
	case PL_AT_LEAST:
		return !less;
	case PL_LESS:
		return less;
	case PL_MORE:
		return !less && left != right;
	default:
		return left & right;
	}
}

/* A test whose value cannot be read fails, and is counted as a fault. */
bool pl_tests_pass(const struct pl_tests *tests, const struct pl_hit *hit, struct pl_actor actor,
		   struct pl_ledger __percpu *ledger)
{
	const struct pl_test *test;
	union operand left, right;

	/* A cut string has no NUL of its own. */
	left.words[PL_STRING_WORDS] = 0;
	right.words[PL_STRING_WORDS] = 0;
	for (test = tests->list; test < tests->list + tests->nr; test++) {
		enum pl_type type = test->left.format.type;
		bool holds;

		if (!pl_fetch(&test->left, hit, actor, left.words) ||
		    (!test->constant && !pl_fetch(&test->right, hit, actor, right.words))) {
			pl_ledger_count(ledger, PL_FAULTS);
			return false;
		}
		if (type == PL_TYPE_STRING)
			holds = strings_relate(test->relation, left.string,
					       test->constant ? test->string : right.string);
		else
			holds = numbers_relate(test->relation, pl_type_is_signed(type),
					       left.words[0],
					       test->constant ? test->number : right.words[0]);
		if (!holds)
			return false;
	}
	return true;
}
