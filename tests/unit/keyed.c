// SPDX-License-Identifier: GPL-2.0
/* The keyed table at and beyond its capacity. model.c checks how it matches. */
#include "lib/rig.h"

enum { COUNTERS, POINTERS, RANDOM };

static struct pl_pair *start(enum pl_again again, u32 max_open)
{
	rig_start(1);
	return rig_add((struct rig_spec){ .again = again, .max_open = max_open, .key = true,
					  .tight = max_open < PL_DEFAULT_OPEN });
}

static void enter(const struct pl_pair *pair, u64 key)
{
	shim.clock++;
	rig_enter(pair, (struct rig_hit){ .key = key });
}

static void leave(const struct pl_pair *pair, u64 key)
{
	shim.clock++;
	rig_exit(pair, (struct rig_hit){ .key = key });
}

static u64 nth_key(int kind, u64 nr)
{
	if (kind == RANDOM)
		return random_u64();
	return kind == POINTERS ? 0xffff888100000000ULL + nr * 512 : nr;
}

/* Fills a table, then @turns times ends some span and starts another, then drains it. */
static void fill(int kind, u32 max_open, u32 turns)
{
	struct pl_pair *pair = start(PL_AGAIN_REPLACE, max_open);
	u64 *keys = must(calloc(max_open, sizeof(*keys))), nr = random_below(1 << 20);

	for (u32 i = 0; i < max_open + turns; i++) {
		u64 *key = &keys[i < max_open ? i : random_below(max_open)];

		if (i >= max_open)
			leave(pair, *key);
		*key = nth_key(kind, nr++);
		enter(pair, *key);
	}
	for (u32 i = 0; i < max_open; i++)
		leave(pair, keys[i]);
	check_ledger(pair, [PL_ENTERED] = max_open + turns, [PL_COMPLETED] = max_open + turns);
	if (!passing())
		note("with max_open=%u", max_open);
	free(keys);
	rig_stop();
}

static void test_fits(int kind)
{
	static const u32 sizes[] = { 1, 12, 13, 24, 100, 1024, PL_DEFAULT_OPEN, 100000 };

	for (size_t i = 0; i < ARRAY_SIZE(sizes) && passing(); i++)
		fill(kind, sizes[i], 0);
}

static void test_stays_full(int max_open)
{
	fill(RANDOM, max_open, 200000);
}

static void overflow(u32 max_open, int keys)
{
	struct pl_pair *pair = start(PL_AGAIN_REPLACE, max_open);
	u64 lost;

	for (int key = 0; key < keys; key++)
		enter(pair, key);
	lost = rig_ledger(pair).count[PL_EVICTED];
	check(lost > 0 && lost <= keys - max_open);
	check_ledger(pair, [PL_ENTERED] = keys, [PL_OPEN] = keys - lost, [PL_EVICTED] = lost);
	for (int key = 0; key < keys; key++)
		leave(pair, key);
	for (int key = 0; key < 100000; key++) {
		enter(pair, keys + key);
		leave(pair, keys + key);
	}
	check_ledger(pair, [PL_ENTERED] = keys + 100000, [PL_COMPLETED] = keys + 100000 - lost,
		     [PL_EVICTED] = lost, [PL_UNMATCHED] = lost);
	rig_stop();
}

static void test_overflow(int unused)
{
	overflow(1024, 1500);
	overflow(PL_DEFAULT_OPEN, 40000);
}

static void test_lost_exits(int unused)
{
	enum { LOST = 1000000, TIMED = 20000, IN_FLIGHT = 100 };
	struct pl_pair *pair = start(PL_AGAIN_REPLACE, 1024);
	u64 open;

	for (int key = 0; key < LOST; key++)
		enter(pair, key);
	for (int i = 0; i < TIMED + IN_FLIGHT; i++) {
		if (i < TIMED)
			enter(pair, LOST + i);
		if (i >= IN_FLIGHT)
			leave(pair, LOST + i - IN_FLIGHT);
	}
	open = rig_ledger(pair).count[PL_OPEN];
	check_ledger(pair, [PL_ENTERED] = LOST + TIMED, [PL_COMPLETED] = TIMED,
		     [PL_OPEN] = open, [PL_EVICTED] = LOST - open);
	rig_stop();
}

/* A start is the oldest of its bucket only with a bucketful after it. The clock wraps meanwhile. */
static void test_oldest_goes(int again)
{
	enum { KEYS = 2000, BUCKET = 16 };
	struct pl_pair *pair = start(again, 1);

	shim.clock = BUCKET / 2 - KEYS;
	for (int key = 0; key < KEYS; key++)
		enter(pair, key);
	for (int key = 0; key < KEYS / 2; key++)
		leave(pair, key);
	check_equal(rig_ledger(pair).count[PL_COMPLETED], 0);
	for (int key = KEYS - BUCKET; key < KEYS; key++)
		leave(pair, key);
	check_equal(rig_ledger(pair).count[PL_COMPLETED], BUCKET);
	rig_stop();
}

/* Keys that differ in one word, in the least of tables, so that many share a bucket and a hint. */
static void test_wide_keys(int unused)
{
	struct pl_keyed *table = must(pl_keyed_create(1, true, PL_KEY_WORDS, PL_AGAIN_REPLACE,
						      NULL));
	struct pl_ledger *ledger = must(alloc_percpu(struct pl_ledger));
	u64 key[PL_KEY_WORDS] = {};
	struct pl_start got = {};

	pl_keyed_enter(table, key, &(struct pl_start){ .time = 7, .stem = 9 }, ledger);
	for (int word = 0; word < PL_KEY_WORDS; word++) {
		for (key[word] = 2000; key[word]; key[word]--)
			check(!pl_keyed_exit(table, key, &got));
	}
	check(pl_keyed_exit(table, key, &got) && got.time == 7 && got.stem == 9);
	free_percpu(ledger);
	pl_keyed_destroy(table);
}

const struct test tests[] = {
	{ "max_open keys fit: counters", test_fits, COUNTERS },
	{ "max_open keys fit: pointers", test_fits, POINTERS },
	{ "max_open keys fit: random", test_fits, RANDOM },
	{ "max_open keys fit as they come and go: 128", test_stays_full, 128 },
	{ "max_open keys fit as they come and go: the default", test_stays_full, PL_DEFAULT_OPEN },
	{ "too many keys are accounted for, and then none is lost", test_overflow },
	{ "a million lost exits do not clog the table", test_lost_exits },
	{ "the oldest start is evicted: replace", test_oldest_goes, PL_AGAIN_REPLACE },
	{ "the oldest start is evicted: nest", test_oldest_goes, PL_AGAIN_NEST },
	{ "the oldest start is evicted: keep", test_oldest_goes, PL_AGAIN_KEEP },
	{ "every word of a key counts", test_wide_keys },
	{}
};
