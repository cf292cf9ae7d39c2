// SPDX-License-Identifier: GPL-2.0
/* Which pairs get a short cut, and that it reads the key that the general path would. */
#include "lib/rig.h"

static enum pl_path path_of(struct rig_spec spec)
{
	return rig_add(spec)->meter.ops->path;
}

static void test_choice(int unused)
{
	rig_start(1);
	check_equal(path_of((struct rig_spec){}), PL_PATH_PLAIN);
	check_equal(path_of((struct rig_spec){ .key = true }), PL_PATH_OWN);
	check_equal(path_of((struct rig_spec){ .comm = true }), PL_PATH_OWN);
	check_equal(path_of((struct rig_spec){ .key = true, .max_open = 1 }), PL_PATH_SHARED);
	check_equal(path_of((struct rig_spec){ .by = true }), PL_PATH_GENERAL);
	check_equal(path_of((struct rig_spec){ .exit_by = true }), PL_PATH_GENERAL);
	check_equal(path_of((struct rig_spec){ .filter = true }), PL_PATH_GENERAL);
	check_equal(path_of((struct rig_spec){ .max_rows = 1 }), PL_PATH_GENERAL);
	check_equal(path_of((struct rig_spec){ .key = true, .max_open = 1, .tight = true }),
		    PL_PATH_GENERAL);
	check_equal(path_of((struct rig_spec){ PL_AGAIN_NEST, .key = true, .max_open = 1 }),
		    PL_PATH_GENERAL);
	rig_stop();
}

static struct pl_fetch random_fetch(void)
{
	static const u8 types[] = { PL_TYPE_UNSIGNED, PL_TYPE_SIGNED, PL_TYPE_HEX, PL_TYPE_ERRNO };
	struct pl_fetch fetch = {
		.base = one_in(2) ? PL_BASE_ARG : PL_BASE_FIELD,
		.words = 1,
		.format = pl_format(types[random_below(ARRAY_SIZE(types))], 1 << random_below(4)),
		.field_size = 1 << random_below(4),
		.field_signed = one_in(2),
	};

	fetch.at = fetch.base == PL_BASE_ARG ? random_below(PL_MAX_ARGS) : 8;
	/* A bit field. */
	if (one_in(8))
		fetch.format.right += random_below(7);
	return fetch;
}

static void test_keys(int unused)
{
	unsigned int quick = 0;
	struct pl_pair *pair;
	struct pl_op *op;

	rig_start(1);
	pair = rig_add((struct rig_spec){ .key = true });
	op = pair->meter.ops;
	for (int round = 0; round < 20000 && passing(); round++) {
		const struct pl_quick_key *word = &op->plans[PL_ENTER].word;
		struct pl_fetch fetch = random_fetch();
		unsigned long data[PL_MAX_ARGS];
		struct pl_hit hit = { .args = data, .record = data, .record_size = sizeof(data) };
		u64 key;

		for (int i = 0; i < PL_MAX_ARGS; i++)
			data[i] = random_u64();
		op->plans[PL_ENTER].key.list = &fetch;
		pl_quick_choose(&pair->meter, &pair->shape);
		if (op->path == PL_PATH_GENERAL)
			continue;
		quick++;
		check(pl_fetch_slow(&fetch, &hit, (struct pl_actor){}, &key));
		if (word->field_size)
			check_equal(pl_quick_field(word, data), key);
		else
			check_equal(pl_quick_arg(word, data), key);
	}
	check(quick > 5000);
	rig_stop();
}

const struct test tests[] = {
	{ "only simple pairs get a short cut", test_choice },
	{ "a short cut reads the same key", test_keys },
	{}
};
