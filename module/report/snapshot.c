// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <linux/sort.h>

#include "report/snapshot.h"
#include "source/source.h"
#include "span/clock.h"

#define TRIES		4
/* A pair that took fewer hits than this during a snapshot may be at rest for the next. */
#define NEARLY_AT_REST	16

/* Moves @counts, which it leaves zeroed, into @row. */
static int take_buckets(struct pl_row *row, u64 *counts)
{
	unsigned int i, nr = 0;

	for (i = 0; i < PL_HIST_BUCKETS; i++)
		nr += !!counts[i];
	row->buckets = pl_alloc(sizeof(*row->buckets) * nr, NUMA_NO_NODE, NULL);
	if (!row->buckets)
		return -ENOMEM;
	for (i = 0; row->nr_buckets < nr; i++) {
		if (!counts[i])
			continue;
		row->buckets[row->nr_buckets++] =
			(struct pl_bucket){ pl_hist_low(i), pl_hist_high(i), counts[i] };
		counts[i] = 0;
	}
	return 0;
}

static int take_tallies(struct pl_row *row, const struct pl_aggregates *aggregates, u32 id)
{
	row->tallies = kcalloc(aggregates->nr_tallies, sizeof(*row->tallies), GFP_KERNEL);
	if (!row->tallies)
		return -ENOMEM;
	pl_aggregates_read_tallies(aggregates, id, row->tallies);
	return 0;
}

static int compare_rows(const void *a, const void *b)
{
	const struct pl_row *left = a, *right = b;

	if (left->summary.sum != right->summary.sum)
		return left->summary.sum < right->summary.sum ? 1 : -1;
	return strcmp(left->name.op, right->name.op);
}

static int take_rows(struct pl_snapshot *snapshot)
{
	const struct pl_books *books = pl_pair_books(snapshot->pair);
	u64 *counts = kvcalloc(PL_HIST_BUCKETS, sizeof(*counts), GFP_KERNEL);
	int err = 0;
	u32 id;

	snapshot->rows = pl_alloc(sizeof(struct pl_row) * (books->other + 1), NUMA_NO_NODE, NULL);
	if (!counts || !snapshot->rows)
		err = -ENOMEM;
	for (id = 0; !err && id <= books->other; id++) {
		struct pl_row *row = &snapshot->rows[snapshot->nr_rows];

		cond_resched();
		if (!pl_aggregates_read(&books->aggregates, id, &row->summary, counts))
			continue;
		snapshot->nr_rows++;
		if (id == books->other)
			snapshot->other = row->summary.count;
		err = take_buckets(row, counts) ?: take_tallies(row, &books->aggregates, id) ?:
		      pl_spell_row(snapshot->pair, id, &row->name);
	}
	kvfree(counts);
	if (!err)
		sort(snapshot->rows, snapshot->nr_rows, sizeof(struct pl_row), compare_rows, NULL);
	return err;
}

static int compare_starts(const void *a, const void *b)
{
	const struct pl_oldest *left = a, *right = b;
	s64 later = left->open.start - right->open.start;

	return (later > 0) - (later < 0);
}

static void keep_oldest(struct pl_snapshot *snapshot)
{
	sort(snapshot->oldest, snapshot->nr_oldest, sizeof(struct pl_oldest), compare_starts, NULL);
	snapshot->nr_oldest = min_t(u32, snapshot->nr_oldest, PL_OLDEST);
}

static void note_open(const struct pl_open *open, void *arg)
{
	struct pl_snapshot *snapshot = arg;
	struct pl_oldest *kept;

	snapshot->ledger.count[PL_OPEN]++;
	if (!snapshot->list_open || snapshot->err)
		return;
	if (!snapshot->oldest)
		snapshot->oldest = kvmalloc_array(2 * PL_OLDEST, sizeof(*kept), GFP_KERNEL);
	if (!snapshot->oldest) {
		snapshot->err = -ENOMEM;
		return;
	}
	if (snapshot->nr_oldest == 2 * PL_OLDEST)
		keep_oldest(snapshot);
	kept = &snapshot->oldest[snapshot->nr_oldest++];
	kept->open = *open;
	memcpy(kept->key, open->key, sizeof(u64) * snapshot->pair->meter.key_words);
}

static int take_open(struct pl_snapshot *snapshot)
{
	int err = pl_pair_walk(snapshot->pair, note_open, snapshot) ?: snapshot->err;
	u64 now = pl_clock_now();
	u32 i;

	if (err)
		return err;
	keep_oldest(snapshot);
	for (i = 0; i < snapshot->nr_oldest; i++) {
		struct pl_oldest *kept = &snapshot->oldest[i];

		kept->open.key = kept->key;
		kept->age_ns = pl_clock_ns(max_t(s64, now - kept->open.start, 0));
	}
	return 0;
}

/* The hits that have moved a term of the sum since @snapshot read them. */
static u64 hits_since(const struct pl_snapshot *snapshot)
{
	struct pl_ledger now;
	unsigned int term;
	u64 hits = 0;

	pl_books_read_ledger(pl_pair_books(snapshot->pair), &now);
	for (term = PL_ENTERED; term <= PL_NO_ROOM; term++) {
		if (term != PL_OPEN)
			hits += now.count[term] - snapshot->ledger.count[term];
	}
	return hits;
}

/* On failure too, the caller must call pl_snapshot_free(). */
int pl_snapshot_take(struct pl_snapshot *snapshot, struct pl_pair *pair, bool list_open)
{
	const struct pl_books *books = pl_pair_books(pair);
	unsigned int tries;
	u64 hits;
	int err;

	for (tries = 1;; tries++) {
		*snapshot = (struct pl_snapshot){
			.pair = pair,
			.duration_ns = ktime_get_ns() - books->since_ns,
			.list_open = list_open,
		};
		pl_books_read_ledger(books, &snapshot->ledger);
		snapshot->ledger.count[PL_MISSED] += pl_source_missed(pair) - pair->missed_before;
		err = take_open(snapshot) ?: take_rows(snapshot);
		hits = hits_since(snapshot);
		if (err || !hits || hits >= NEARLY_AT_REST || tries == TRIES)
			return err;
		pl_snapshot_free(snapshot);
	}
}

void pl_snapshot_free(struct pl_snapshot *snapshot)
{
	u32 i;

	for (i = 0; i < snapshot->nr_rows; i++) {
		kvfree(snapshot->rows[i].buckets);
		kfree(snapshot->rows[i].tallies);
	}
	kvfree(snapshot->rows);
	kvfree(snapshot->oldest);
}
