// SPDX-License-Identifier: GPL-2.0
/* The points func:NAME and return:NAME, at a kernel function's entry and at its return. */
#include "source/ftrace.h"
#include "source/function-list.h"
#include "source/return-hook.h"
#include "source/site.h"
#include "span/span.h"

struct function_site {
	struct pl_functions functions;
	struct pl_return_hook *hook;	/* for a return, once it is attached */

	/* The rest are for an entry. */
	struct pl_ftrace entries;
	const struct pl_point *point;
	atomic_long_t missed;
};

static void on_ftrace(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		      struct ftrace_regs *fregs)
{
	struct function_site *own = container_of(ops, struct function_site, entries.ops);
	u64 inputs[PL_INPUTS] = {};
	int lock;

	if (pl_span_outside_all(own->point))
		return;
	lock = pl_ftrace_trylock(ip, parent_ip);
	if (lock >= 0 && pl_site_can_fire()) {
		struct pt_regs copy __uninitialized;
		const struct pt_regs *regs = pl_entry_regs(fregs, &copy);

		pl_function_arguments(regs, &inputs[PL_VAR_ARGS]);
		pl_function_caller(regs, inputs);
		pl_span_fire(own->point, pl_level(), inputs);
	} else {
		atomic_long_inc(&own->missed);
	}
	if (lock >= 0)
		pl_ftrace_unlock(lock);
}

static void note_clones(const struct pl_site *site)
{
	const struct function_site *own = site->own;

	if (pl_points_args(site->point) || pl_points_args(site->entry))
		pl_functions_note_clones(&own->functions, &site->pair->notes);
}

static int entry_attach(struct pl_site *site, struct pl_error *error)
{
	struct function_site *own = site->own;
	int err;

	note_clones(site);
	own->point = site->point;
	err = pl_ftrace_attach(&own->entries, site->pair, on_ftrace, own->functions.addresses,
			       own->functions.nr);
	return pl_functions_explain(err, site->text, error);
}

static void entry_detach(struct pl_site *site)
{
	struct function_site *own = site->own;

	pl_ftrace_detach(&own->entries);
}

static u64 entry_missed(const struct pl_site *site)
{
	const struct function_site *own = site->own;

	return atomic_long_read(&own->missed);
}

static int return_attach(struct pl_site *site, struct pl_error *error)
{
	struct function_site *own = site->own;
	const struct pl_targets targets = { own->functions.addresses, own->functions.nr,
					    .entries = site->entry, .returns = site->point };
	int err;

	note_clones(site);
	site->pair->memory += pl_return_hook_memory(PL_DEFAULT_CALLS);
	err = pl_return_hook_attach(&own->hook, site->pair, &targets, PL_DEFAULT_CALLS);
	return pl_functions_explain(err, site->text, error);
}

static void return_detach(struct pl_site *site)
{
	const struct function_site *own = site->own;

	if (own->hook)
		pl_return_hook_detach(own->hook);
}

static u64 return_missed(const struct pl_site *site)
{
	const struct function_site *own = site->own;

	return pl_return_hook_missed(own->hook);
}

static void function_release(struct pl_site *site)
{
	struct function_site *own = site->own;

	pl_return_hook_free(own->hook);
	pl_functions_free(&own->functions);
}

static int function_resolve(struct pl_site *site, struct pl_token where, struct pl_error *error)
{
	struct function_site *own = site->own;
	int err;
	u32 i;

	if (pl_token_count(where, '+')) {
		pl_remedy(error, "Write func:NAME+OFFSET for a place inside the function.");
		return pl_fail(error, -EINVAL, where, "a return has no offset");
	}
	err = pl_functions_find_one(&own->functions, where, &site->pair->notes, error) ?:
	      pl_functions_use(&own->functions, &site->pair->uses);
	for (i = 0; !err && i < own->functions.nr; i++)
		err = pl_site_add_place(site, (void *)own->functions.addresses[i], 0);
	if (err)
		return err;
	site->signature =
		pl_call_signature(own->functions.list->name,
				  site->written == PL_KIND_RETURN ? PL_TYPE_RETURN : PL_TYPE_NONE);
	site->signature.caller =
		site->written == PL_KIND_RETURN ? PL_CALLER_FIRST : PL_CALLER_GIVEN;
	return 0;
}

const struct pl_site_kind pl_entry_site = {
	.size = sizeof(struct function_site),
	.resolve = function_resolve,
	.attach = entry_attach,
	.detach = entry_detach,
	.missed = entry_missed,
	.release = function_release,
};

const struct pl_site_kind pl_return_site = {
	.size = sizeof(struct function_site),
	.resolve = function_resolve,
	.attach = return_attach,
	.detach = return_detach,
	.missed = return_missed,
	.release = function_release,
};
