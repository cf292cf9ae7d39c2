// SPDX-License-Identifier: GPL-2.0
/*
 * Only perf will build an event's record for a module, and it can drop a hit
 * without a word: when someone's BPF program says so, on recursion, or on a CPU
 * that has just come online. So a raw probe runs before perf's, to note the hit
 * and its arguments, and another after it, to count the hit if it never came.
 */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/perf_event.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "source/record.h"
#include "span/span.h"

/* A hit on its way from the first raw probe to the perf handler. */
struct pending {
	/* NULL if none. Some kernels can preempt a task between two probes. */
	struct task_struct *task;
	unsigned long args[PL_RAW_ARGS];
};

struct record_cpu {
	struct pending pending[PL_LEVELS];
	struct perf_event *counter;	/* under counters_lock */
	bool stale;			/* the CPU has come online since @counter was made */
};

struct pl_record {
	const struct pl_op *op;
	pl_hit_handler *handle;
	struct record_cpu __percpu *cpus;
	const struct pl_event *event;
	struct hlist_node hotplug;
	struct work_struct refresh;
	bool watching, after, before;	/* what there is to undo */
};

static DEFINE_MUTEX(counters_lock);

/* Both under pl_pairs_lock. */
static enum cpuhp_state hotplug_state;
static unsigned int hotplug_users;

static __always_inline struct pending *this_pending(const struct pl_record *record)
{
	return &this_cpu_ptr(record->cpus)->pending[pl_level()];
}

static void probe_before(void *data, unsigned long a1, unsigned long a2, unsigned long a3,
			 unsigned long a4, unsigned long a5)
{
	const struct pl_record *record = data;
	struct pending *pending;

	if (pl_span_irrelevant(record->op))
		return;
	preempt_disable_notrace();
	pending = this_pending(record);
	if (unlikely(pending->task))
		pl_span_miss(record->op);
	*pending = (struct pending){ current, { a1, a2, a3, a4, a5 } };
	preempt_enable_notrace();
}

static void on_sample(struct perf_event *counter, struct perf_sample_data *data,
		      struct pt_regs *regs)
{
	const struct pl_record *record = counter->overflow_handler_context;
	struct pending *pending = this_pending(record), mine = *pending;
	struct pl_hit hit = {
		.args = mine.args,
		.record = data->raw->frag.data,
		.record_size = data->raw->frag.size,
	};

	if (mine.task != current)
		return;
	pending->task = NULL;
	record->handle(record->op, &hit);
}

static void probe_after(void *data)
{
	const struct pl_record *record = data;
	struct pending *pending;

	preempt_disable_notrace();
	pending = this_pending(record);
	if (unlikely(pending->task == current)) {
		pending->task = NULL;
		pl_span_miss(record->op);
	}
	preempt_enable_notrace();
}

static void counter_release(struct record_cpu *state)
{
	if (state->counter)
		perf_event_release_kernel(state->counter);
	state->counter = NULL;
}

/* Gives a counter to each online CPU that lacks a working one. */
static int counters_refresh(struct pl_record *record)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.config = record->event->call->event.type,
		.sample_period = 1,
		/* With the period in the sample, each hit is one call and is never throttled. */
		.sample_type = PERF_SAMPLE_RAW | PERF_SAMPLE_PERIOD,
	};
	struct perf_event *counter;
	unsigned int cpu;
	int err = 0;

	mutex_lock(&counters_lock);
	for_each_online_cpu(cpu) {
		struct record_cpu *state = per_cpu_ptr(record->cpus, cpu);

		if (state->counter && !READ_ONCE(state->stale))
			continue;
		WRITE_ONCE(state->stale, false);
		counter_release(state);
		counter = perf_event_create_kernel_counter(&attr, cpu, NULL, on_sample, record);
		if (!IS_ERR(counter))
			state->counter = counter;
		else if (PTR_ERR(counter) != -ENODEV)	/* offline again */
			err = PTR_ERR(counter);
	}
	mutex_unlock(&counters_lock);
	return err;
}

/* If this fails, that CPU's hits are counted as missed. */
static void refresh_work(struct work_struct *work)
{
	/* Let the CPU finish coming up. Making a counter takes this lock itself. */
	cpus_read_lock();
	cpus_read_unlock();
	counters_refresh(container_of(work, struct pl_record, refresh));
}

/* Going offline ends a counter for good, and making one here would deadlock. */
static int on_cpu_online(unsigned int cpu, struct hlist_node *node)
{
	struct pl_record *record = hlist_entry(node, struct pl_record, hotplug);

	WRITE_ONCE(per_cpu_ptr(record->cpus, cpu)->stale, true);
	schedule_work(&record->refresh);
	return 0;
}

static int hotplug_watch(struct pl_record *record)
{
	if (!hotplug_users) {
		int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, KBUILD_MODNAME ":record",
						    on_cpu_online, NULL);

		if (state < 0)
			return state;
		hotplug_state = state;
	}
	hotplug_users++;
	record->watching = true;
	/* Without calls, and for a state that we hold, this cannot fail. */
	return cpuhp_state_add_instance_nocalls(hotplug_state, &record->hotplug);
}

static void hotplug_unwatch(struct pl_record *record)
{
	cpuhp_state_remove_instance_nocalls(hotplug_state, &record->hotplug);
	if (!--hotplug_users)
		cpuhp_remove_multi_state(hotplug_state);
	cancel_work_sync(&record->refresh);
}

/* Sets @out as soon as there is anything to detach and free, even if it then fails. */
int pl_record_attach(struct pl_record **out, const struct pl_event *event, const struct pl_op *op,
		     pl_hit_handler *handle, struct pl_error *error)
{
	struct pl_record *record = kzalloc(sizeof(*record), GFP_KERNEL);
	int err;

	if (!record)
		return -ENOMEM;
	*record = (struct pl_record){ op, handle, alloc_percpu(struct record_cpu), event };
	INIT_WORK(&record->refresh, refresh_work);
	*out = record;
	if (!record->cpus)
		return -ENOMEM;
	err = hotplug_watch(record) ?: counters_refresh(record);
	if (err) {
		pl_remedy(error,
			  "Named fields come through perf, which needs CAP_PERFMON and refuses a few events. Raw arguments (argN) do not.");
		return err;
	}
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
	unsigned int cpu;

	if (record->before)
		tracepoint_probe_unregister(record->event->tp, probe_before, record);
	if (record->after)
		tracepoint_probe_unregister(record->event->tp, probe_after, record);
	if (!record->watching)
		return;
	/* From here on, nothing else touches the counters. */
	hotplug_unwatch(record);
	for_each_possible_cpu(cpu)
		counter_release(per_cpu_ptr(record->cpus, cpu));
}

/* Only after pl_record_detach() and pl_hook_synchronize(). */
void pl_record_free(struct pl_record *record)
{
	if (!record)
		return;
	free_percpu(record->cpus);
	kfree(record);
}
