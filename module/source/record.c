// SPDX-License-Identifier: GPL-2.0
/*
 * Only perf will build an event's record for a module, and it can drop a hit
 * without a word: when someone's BPF program says so, on recursion, or on a CPU
 * that has just come online. So a raw probe runs before perf's, to note the hit
 * and its arguments, and another after it, to count the hit if it never came.
 */
#include <linux/slab.h>

#include "perf.h"
#include "source/record.h"
#include "span/quick.h"

/* A hit on its way from the first raw probe to the perf handler. */
struct pending {
	/* NULL if none. Some kernels can preempt a task between two probes. */
	struct task_struct *task;
	unsigned long args[PL_RAW_ARGS];
};

struct record_cpu {
	struct pending pending[PL_LEVELS];
};

struct pl_record {
	const struct pl_op *op;
	enum pl_side side;
	struct record_cpu __percpu *cpus;
	const struct pl_event *event;
	const struct pl_quick_key *word;	/* the key, if the op has a short cut */
	struct pl_perf *perf;
	bool uses_args;
	bool after, before;	/* which probes are attached */
};

static __always_inline struct pending *this_pending(const struct pl_record *record)
{
	struct pending *pending = this_cpu_ptr(record->cpus)->pending;

	return unlikely(pl_level_raised()) ? pending + pl_level() : pending;
}

static void probe_before(void *data, unsigned long a1, unsigned long a2, unsigned long a3,
			 unsigned long a4, unsigned long a5)
{
	const struct pl_record *record = data;
	struct pending *pending;

	if (pl_span_irrelevant(record->op))
		return;
	pl_probe_begin();
	pending = this_pending(record);
	if (unlikely(pending->task))
		pl_span_miss(record->op);
	if (record->uses_args)
		*pending = (struct pending){ NULL, { a1, a2, a3, a4, a5 } };
	pending->task = current;
	pl_probe_end();
}

/* The arguments are copied: a hit from within the handling of this one would overwrite them. */
static noinline void deliver(const struct pl_record *record, const struct pending *pending,
			     const struct perf_raw_frag *raw)
{
	struct pending mine = *pending;
	struct pl_hit hit = { .args = mine.args, .record = raw->data, .record_size = raw->size };

	if (record->side != PL_ENTER)
		pl_span_exit(record->op, &hit);
	if (record->side != PL_EXIT)
		pl_span_enter(record->op, &hit);
}

static void on_sample(struct perf_event *counter, struct perf_sample_data *data,
		      struct pt_regs *regs)
{
	const struct pl_record *record = counter->overflow_handler_context;
	struct pending *pending = this_pending(record);
	const struct perf_raw_frag *raw = &data->raw->frag;
	const struct pl_quick_key *word = record->word;
	u64 key;

	if (pending->task != current)
		return;
	pending->task = NULL;
	if (!word || unlikely(word->at + word->field_size > raw->size)) {
		deliver(record, pending, raw);
		return;
	}
	key = pl_quick_field(word, raw->data);
	if (record->side == PL_ENTER)
		pl_quick_enter(record->op, key);
	else
		pl_quick_exit(record->op, key);
}

static void probe_after(void *data)
{
	const struct pl_record *record = data;
	struct pending *pending;

	pl_probe_begin();
	pending = this_pending(record);
	if (unlikely(pending->task == current)) {
		pending->task = NULL;
		pl_span_miss(record->op);
	}
	pl_probe_end();
}

/* Sets @out as soon as there is anything to detach and free, even if it then fails. */
int pl_record_attach(struct pl_record **out, const struct pl_event *event, const struct pl_op *op,
		     enum pl_side side, struct pl_error *error)
{
	const struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.config = event->call->event.type,
		.sample_period = 1,
		/* With the period in the sample, each hit is one call and is never throttled. */
		.sample_type = PERF_SAMPLE_RAW | PERF_SAMPLE_PERIOD,
	};
	struct pl_record *record = kzalloc(sizeof(*record), GFP_KERNEL);
	struct pl_perf *perf;
	int err;

	if (!record)
		return -ENOMEM;
	*record = (struct pl_record){ op, side, alloc_percpu(struct record_cpu), event };
	if (side != PL_SIDES && op->path != PL_PATH_GENERAL)
		record->word = &op->plans[side].word;
	record->uses_args = op->plans[PL_ENTER].uses_args || op->plans[PL_EXIT].uses_args;
	*out = record;
	if (!record->cpus)
		return -ENOMEM;
	perf = pl_perf_create(&attr, on_sample, record);
	if (IS_ERR(perf)) {
		pl_remedy(error,
			  "Named fields come through perf, which needs CAP_PERFMON and refuses a few events. Raw arguments (argN) do not.");
		return PTR_ERR(perf);
	}
	record->perf = perf;
	/* The first to run goes last: nothing is delivered or missed until it is there. */
	err = tracepoint_probe_register_prio(event->tp, probe_after, record,
					     TRACEPOINT_DEFAULT_PRIO - 1);
	record->after = !err;
	if (err)
		return err;
	err = tracepoint_probe_register_prio(event->tp, probe_before, record,
					     TRACEPOINT_DEFAULT_PRIO + 1);
	record->before = !err;
	return err;
}

void pl_record_detach(struct pl_record *record)
{
	if (record->before)
		tracepoint_probe_unregister(record->event->tp, probe_before, record);
	if (record->after)
		tracepoint_probe_unregister(record->event->tp, probe_after, record);
	pl_perf_destroy(record->perf);
}

/* Only after pl_record_detach() and pl_hook_synchronize(). */
void pl_record_free(struct pl_record *record)
{
	if (!record)
		return;
	free_percpu(record->cpus);
	kfree(record);
}
