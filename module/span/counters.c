// SPDX-License-Identifier: GPL-2.0
/*
 * A perf counter counts for a CPU, whoever runs. A span makes it the task's own
 * by subtracting its reading whenever the task comes to a CPU, and adding it
 * whenever the task leaves.
 *
 * Readers copy these words but never look at them.
 */
#include "span/aggregate.h"
#include "span/clock.h"
#include "span/counters.h"
#include "span/ids.h"

static struct pl_absence *absence_of(const struct pl_counters *counters, struct pl_span *span)
{
	return (struct pl_absence *)&span->key[counters->absence_at];
}

/* @task is NULL in an interrupt, which neither faults nor waits. */
static u64 task_count(const struct task_struct *task, enum pl_counter_kind kind)
{
	if (!task)
		return 0;
	switch (kind) {
	case PL_COUNTER_FAULTS:
		return task->min_flt + task->maj_flt;
	case PL_COUNTER_MINOR_FAULTS:
		return task->min_flt;
	case PL_COUNTER_MAJOR_FAULTS:
		return task->maj_flt;
	case PL_COUNTER_SWITCHES:
		return task->nvcsw + task->nivcsw;
	case PL_COUNTER_MIGRATIONS:
		return task->se.nr_migrations;
	default:
		return 0;
	}
}

/* Adds or subtracts the perf counters' readings, and returns the generation that they had. */
static u32 read_perf(const struct pl_counters *counters, struct pl_span *span, s64 sign)
{
	u32 generation = 0;
	unsigned int i;
	u64 count;

	for (i = 0; i < counters->nr; i++) {
		const struct pl_counter *counter = &counters->list[i];

		if (counter->kind != PL_COUNTER_PERF)
			continue;
		if (pl_perf_read(counter->perf, &count, &generation))
			span->key[counter->at] += sign * count;
		else
			absence_of(counters, span)->unread |= BIT(i);
	}
	return generation;
}

static void perf_start(const struct pl_counters *counters, struct pl_span *span)
{
	absence_of(counters, span)->generation = read_perf(counters, span, -1);
}

static void perf_stop(const struct pl_counters *counters, struct pl_span *span)
{
	struct pl_absence *absence = absence_of(counters, span);

	if (read_perf(counters, span, 1) != absence->generation)
		absence->unread = U16_MAX;
}

void pl_counters_begin(const struct pl_counters *counters, struct pl_span *span,
		       const struct task_struct *task)
{
	const struct pl_counter *counter;

	for (counter = counters->list; counter < counters->list + counters->nr; counter++) {
		if (counter->kind >= PL_COUNTER_SELF)
			WRITE_ONCE(span->key[counter->at], task_count(task, counter->kind));
	}
	if (!counters->follows)
		return;
	*absence_of(counters, span) = (struct pl_absence){ .longest.stack = PL_NO_ID };
	perf_start(counters, span);
}

/* The span's task is leaving the CPU, at @stack. */
void pl_counters_leave(const struct pl_counters *counters, struct pl_span *span, u64 now, u32 stack)
{
	struct pl_absence *absence = absence_of(counters, span);

	perf_stop(counters, span);
	absence->left_at = now;
	absence->longest.next_stack = stack;
	absence->away = true;
}

/* The span's task, which is off the CPU, can run. It may have been able to already. */
void pl_counters_wake(const struct pl_counters *counters, struct pl_span *span, u64 now)
{
	struct pl_absence *absence = absence_of(counters, span);

	if (absence->runnable)
		return;
	absence->runnable_at = now;
	absence->runnable = true;
}

static void end_absence(struct pl_absence *absence, u64 now)
{
	u64 ticks = max_t(s64, now - absence->left_at, 0);

	absence->ticks += ticks;
	if (absence->runnable)
		absence->runnable_ticks += max_t(s64, now - absence->runnable_at, 0);
	absence->away = false;
	absence->runnable = false;
	if (ticks > absence->longest.ticks) {
		absence->longest.ticks = ticks;
		absence->longest.stack = absence->longest.next_stack;
	}
}

/* The span's task is coming to this CPU. */
void pl_counters_arrive(const struct pl_counters *counters, struct pl_span *span, u64 now)
{
	struct pl_absence *absence = absence_of(counters, span);
	unsigned int i;

	/* It began within the scheduler, after its task was seen to leave: it has not run yet. */
	if (!absence->away) {
		absence->left_at = span->start;
		absence->longest.next_stack = PL_NO_ID;
		/* If no wakeup has come, it never slept. */
		pl_counters_wake(counters, span, span->start);
		for (i = 0; i < counters->nr; i++) {
			if (counters->list[i].kind == PL_COUNTER_PERF)
				span->key[counters->list[i].at] = 0;
		}
	}
	end_absence(absence, now);
	perf_start(counters, span);
}

/* The newest span of the same pair that began before @inner. */
static struct pl_span *enclosing(struct pl_slot *slot, const struct pl_span *inner)
{
	struct pl_span *span, *found = NULL;

	pl_for_each_span(span, slot->words, (const u64 *)inner - slot->words) {
		if (pl_tag_id(span->tag) == pl_tag_id(inner->tag))
			found = span;
	}
	return found;
}

/* The word holds the nanoseconds of the spans that have ended within this one. */
static u64 end_self(struct pl_slot *slot, const struct pl_span *span, u32 at, u64 wall)
{
	struct pl_span *outer = enclosing(slot, span);

	if (outer)
		WRITE_ONCE(outer->key[at], outer->key[at] + wall);
	return wall - min(span->key[at], wall);
}

/* Fills in the counters' @quantities and the @longest wait of a @span that is still in @slot. */
void pl_counters_end(const struct pl_counters *counters, struct pl_slot *slot,
		     struct pl_span *span, const struct task_struct *task, u64 now,
		     u64 quantities[PL_QUANTITIES], struct pl_wait *longest)
{
	u64 wall = pl_clock_ns(max_t(s64, now - span->start, 0)), away = 0, runq = 0, *out;
	unsigned int i, unread = 0;

	if (counters->follows) {
		struct pl_absence *absence = absence_of(counters, span);

		/* It can end within the scheduler too. */
		if (absence->away)
			end_absence(absence, now);
		else
			perf_stop(counters, span);
		/* Each is cut to fit the last, so that the three parts add up exactly. */
		away = min(pl_clock_ns(absence->ticks), wall);
		runq = min(pl_clock_ns(absence->runnable_ticks), away);
		unread = absence->unread;
		*longest = absence->longest;
	}
	for (i = 0, out = quantities + 1; i < counters->nr; i++, out++) {
		const struct pl_counter *counter = &counters->list[i];

		switch (counter->kind) {
		case PL_COUNTER_ONCPU:
			*out = wall - away;
			break;
		case PL_COUNTER_RUNQ:
			*out = runq;
			break;
		case PL_COUNTER_BLOCKED:
			*out = away - runq;
			break;
		case PL_COUNTER_SELF:
			*out = end_self(slot, span, counter->at, wall);
			break;
		case PL_COUNTER_PERF:
			*out = unread & BIT(i) ? PL_UNREAD : span->key[counter->at];
			break;
		default:
			*out = task_count(task, counter->kind) - span->key[counter->at];
		}
	}
}
