// SPDX-License-Identifier: GPL-2.0
/* The short cut for a shared key, racing with itself and with the general path behind it. */
#include "lib/race.h"
#include "lib/rig.h"

#define STEPS	20000
#define CROWDED	0x10

static struct task_struct tasks[SHIM_CPUS];
static struct pl_pair *pair;
static unsigned int nr_keys;
static u64 enters[SHIM_CPUS], exits[SHIM_CPUS];
/* Relaxed, so that the test itself orders nothing. */
static atomic64_t now;

static void hit(unsigned int cpu, bool entering, unsigned long key)
{
	current = &tasks[cpu];
	shim.level = one_in(4) ? PL_HARDIRQ : PL_TASK;
	shim.clock = shim_add(&now.counter, 1, __ATOMIC_RELAXED);
	(entering ? enters : exits)[cpu]++;
	(entering ? rig_enter : rig_exit)(pair, (struct rig_hit){ .key = key });
}

static void step(unsigned int cpu)
{
	hit(cpu, random_below(100) < (nr_keys > 2 ? 70 : 45), random_below(nr_keys));
}

static void start(int variant)
{
	struct rig_spec spec = { .key = true, .comm = true, .max_open = 4 };

	spec.again = variant & ~(CROWDED | RACE_MODES);
	rig_start(1);
	tsc_khz = 1000000;
	check_equal(pl_clock_init("cycles"), 0);
	pair = rig_add(spec);
	check_equal(pair->meter.ops->path, PL_PATH_SHARED);
	nr_keys = variant & CROWDED ? 400 : 2;
	memset(enters, 0, sizeof(enters));
	memset(exits, 0, sizeof(exits));
}

/* Every hit is in the ledger, and no entry was left busy or hidden from its key. */
static void stop(void)
{
	u64 entered = 0, exited = 0;
	struct pl_ledger ledger;

	for (unsigned long key = 0; key < nr_keys * SHIM_CPUS; key++)
		hit(0, false, key % nr_keys);
	ledger = rig_ledger(pair);
	for (int cpu = 0; cpu < SHIM_CPUS; cpu++) {
		entered += enters[cpu];
		exited += exits[cpu];
	}
	check_equal(ledger.count[PL_ENTERED], entered);
	check_equal(ledger.count[PL_COMPLETED] + ledger.count[PL_UNMATCHED], exited);
	check_equal(ledger.count[PL_OPEN], 0);
	check(ledger.count[PL_COMPLETED] && (ledger.count[PL_EVICTED] || nr_keys == 2));
	rig_stop();
}

static void test_race(int variant)
{
	start(variant);
	race(variant, STEPS, step);
	stop();
}

static void enter_one_key(unsigned int cpu)
{
	hit(cpu, true, 0);
}

static void test_twins(int variant)
{
	start(variant);
	for (int round = 0; round < (variant & RACE_THREADS ? 20 : 2000) && passing(); round++) {
		race(variant, variant & RACE_THREADS ? 200 : 1, enter_one_key);
		check_equal(rig_ledger(pair).count[PL_OPEN], 1);
		hit(0, false, 0);
	}
	stop();
}

const struct test tests[] = {
	RACE("two keys: replace", test_race, PL_AGAIN_REPLACE),
	RACE("two keys: keep", test_race, PL_AGAIN_KEEP),
	RACE("evictions", test_race, PL_AGAIN_REPLACE | CROWDED),
	RACE("rival enters leave one span: replace", test_twins, PL_AGAIN_REPLACE),
	RACE("rival enters leave one span: keep", test_twins, PL_AGAIN_KEEP),
	{}
};
