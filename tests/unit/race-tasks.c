// SPDX-License-Identifier: GPL-2.0
/* Tasks that claim, use and give up slots, while a reader lists their spans. */
#include "lib/race.h"
#include "lib/rig.h"

#define TASKS_EACH	3
#define MAX_DEPTH	20

static struct pl_pair *keyed, *plain;

static struct runner {
	struct task_struct *task;	/* on the heap, so that a late reader is caught */
	u64 keys[MAX_DEPTH];
	unsigned int depth;
} runners[SHIM_CPUS][TASKS_EACH];

static u64 enters[SHIM_CPUS], exits[SHIM_CPUS];

/* A span's key is its start, and has its task's tid in the low byte. */
static void enter(struct runner *runner)
{
	shim.clock = ++enters[shim.cpu] << 8 | current->pid;
	runner->keys[runner->depth++] = shim.clock;
	rig_enter(keyed, (struct rig_hit){ .key = shim.clock });
}

static void leave(struct runner *runner)
{
	u64 *key = &runner->keys[random_below(runner->depth)];

	shim.clock = *key + 5;
	rig_exit(keyed, (struct rig_hit){ .key = *key });
	*key = runner->keys[--runner->depth];
	exits[shim.cpu]++;
}

static void free_task(struct runner *runner)
{
	if (runner->task)
		pl_tasks_release(runner->task, pl_span_abandon);
	free(runner->task);
	*runner = (struct runner){};
}

static void check_open(const struct pl_open *open, void *arg)
{
	check_equal(open->key[0], open->start);
	check_equal(open->holder.tid, (u8)open->start);
	check_equal(open->holder.comm[0], open->holder.tid);
}

static void run_or_walk(unsigned int cpu)
{
	unsigned int nr = random_below(TASKS_EACH);
	struct runner *runner = &runners[cpu][nr];

	if (!cpu) {
		if (one_in(4))
			check_equal(pl_pair_walk(keyed, check_open, NULL), 0);
		return;
	}
	if (!runner->task) {
		runner->task = must(calloc(1, sizeof(*runner->task)));
		runner->task->pid = cpu * TASKS_EACH + nr;
		runner->task->comm[0] = runner->task->pid;
	}
	current = runner->task;
	if (one_in(nr ? 8 : 200)) {
		free_task(runner);
	} else if (one_in(8)) {
		rig_enter(plain, (struct rig_hit){});
		shim.clock += 7;
		rig_exit(plain, (struct rig_hit){});
	} else if (runner->depth == MAX_DEPTH || (runner->depth && one_in(3))) {
		leave(runner);
	} else {
		enter(runner);
	}
}

static void test_tasks(int variant)
{
	u32 max_tasks = variant & ~RACE_MODES ? 4 : 64 * SHIM_CPUS * TASKS_EACH;
	u64 entered = 0, exited = 0;
	struct pl_ledger ledger;

	memset(enters, 0, sizeof(enters));
	memset(exits, 0, sizeof(exits));
	rig_start(max_tasks);
	keyed = rig_add((struct rig_spec){ .key = true });
	plain = rig_add((struct rig_spec){});
	race(variant, 15000, run_or_walk);
	for (int cpu = 0; cpu < SHIM_CPUS; cpu++) {
		entered += enters[cpu];
		exited += exits[cpu];
		for (int nr = 0; nr < TASKS_EACH; nr++)
			free_task(&runners[cpu][nr]);
	}
	ledger = rig_ledger(keyed);
	check_equal(ledger.count[PL_ENTERED], entered);
	check_equal(ledger.count[PL_COMPLETED] + ledger.count[PL_UNMATCHED], exited);
	check_equal(ledger.count[PL_OPEN], 0);
	check(max_tasks == 4 || ledger.count[PL_COMPLETED] == exited);
	check_equal(rig_row(keyed, 0, 0, 0).sum, 5 * ledger.count[PL_COMPLETED]);
	check_equal(rig_row(plain, 0, 0, 0).sum, 7 * rig_ledger(plain).count[PL_COMPLETED]);

	/* Every slot came back. */
	current = must(calloc(max_tasks + 1, sizeof(*current)));
	for (u32 i = 0; i <= max_tasks; i++, current++)
		check_equal(!!pl_tasks_claim(), i < max_tasks);
	free(current - max_tasks - 1);
	rig_stop();
}

static struct pl_slot *slot;
static u64 serial, whole_reads[SHIM_CPUS];

/* Writes a span as the probes do, with a length and a key that follow from its start. */
static void push(void)
{
	struct pl_span *span = pl_span_at(slot->words, slot->used);
	union pl_span_info info = { .words = PL_SPAN_WORDS + ++serial % 3 };

	WRITE_ONCE(span->tag, serial % 3);
	WRITE_ONCE(span->info.all, info.all);
	for (u64 i = 0; i < serial % 3; i++)
		WRITE_ONCE(span->key[i], serial);
	WRITE_ONCE(span->start, serial);
	pl_slot_grow(slot, slot->used + info.words);
}

/* Removes any span but the first. */
static void pop(void)
{
	struct pl_span *span, *chosen = NULL;
	unsigned int seen = 0;
	bool newest = !one_in(4);

	pl_for_each_span(span, slot->words, slot->used) {
		if (span->start > 1 && (newest || one_in(++seen)))
			chosen = span;
	}
	if (chosen)
		pl_slot_remove(slot, chosen);
}

static void write_or_read(unsigned int cpu)
{
	u64 copy[PL_SLOT_BYTES / sizeof(u64)], previous = 0;
	const struct pl_span *span;
	u32 used;

	if (!cpu) {
		(slot->used > 20 || one_in(2) ? pop : push)();
		return;
	}
	used = pl_slot_read(slot, copy);
	whole_reads[cpu] += !!used;
	pl_for_each_span(span, copy, used) {
		check(previous ? span->start > previous : span->start == 1);
		check_equal(span->tag, span->start % 3);
		if (!check_equal(span->info.words, PL_SPAN_WORDS + span->start % 3))
			return;
		for (u64 i = 0; i < span->start % 3; i++)
			check_equal(span->key[i], span->start);
		previous = span->start;
	}
}

static void test_slot(int variant)
{
	slot = must(calloc(1, PL_SLOT_BYTES));
	serial = 0;
	memset(whole_reads, 0, sizeof(whole_reads));
	push();
	race(variant, 30000, write_or_read);
	/* A reader may give up on an owner that is stopped in mid-move, but not at rest. */
	whole_reads[1] = 0;
	write_or_read(1);
	check_equal(whole_reads[1], 1);
	free(slot);
}

const struct test tests[] = {
	RACE("tasks come and go under a reader", test_tasks, false),
	RACE("tasks compete for too few slots", test_tasks, true),
	RACE("readers of a slot see whole spans, in order", test_slot, 0),
	{}
};
