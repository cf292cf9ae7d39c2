// SPDX-License-Identifier: GPL-2.0
/* The point func:NAME+OFFSET, which is a kprobe. Its fields are the registers. */
#include <linux/iopoll.h>
#include <linux/kprobes.h>

#include "lib/compat-probes.h"
#include "source/function-list.h"
#include "source/site.h"
#include "source/symbols.h"
#include "span/span.h"

/* Reached only if another tracer probes the same instruction just as pairlat leaves it. */
#define JUMP_TIMEOUT_US	(5 * USEC_PER_SEC)

struct offset_site {
	struct pl_functions functions;
	struct kprobe kprobe;
	bool in_init;		/* of a module */
	bool registered;
	const struct pl_point *point;
	atomic_long_t missed;
};

/* Preemption is off. */
static int on_kprobe(struct kprobe *kprobe, struct pt_regs *regs)
{
	struct offset_site *own = container_of(kprobe, struct offset_site, kprobe);
	u64 inputs[PL_INPUTS] = { [PL_VAR_REGS] = (unsigned long)regs,
				  [PL_VAR_RECORD] = (unsigned long)regs,
				  [PL_VAR_RECORD_SIZE] = sizeof(*regs) };

	if (pl_site_can_fire()) {
		pl_function_arguments(regs, &inputs[PL_VAR_ARGS]);
		pl_span_fire(own->point, pl_level_of_kprobe(), inputs);
	} else {
		atomic_long_inc(&own->missed);
	}
	return 0;
}

/*
 * The kernel optimizes no kprobe that has a post_handler. Init code must have no jump, since
 * nothing holds off its end while offset_detach() waits.
 */
static void keep_breakpoint(struct kprobe *kprobe, struct pt_regs *regs, unsigned long flags)
{
}

static struct kprobe make_kprobe(const struct pl_site *site)
{
	const struct offset_site *own = site->own;

	return (struct kprobe){ .addr = (kprobe_opcode_t *)own->functions.list->address,
				.offset = site->places->offset, .pre_handler = on_kprobe,
				.post_handler = own->in_init ? keep_breakpoint : NULL };
}

static int offset_attach(struct pl_site *site, struct pl_error *error)
{
	struct offset_site *own = site->own;
	int err;

	if (pl_points_args(site->point) && site->places->offset)
		pl_text_printf(&site->pair->notes,
			       "at %s, argN is what that argument's register holds by then, which may be something else; any register can be named, as in %s\n",
			       site->signature.label, PL_SOME_REGISTER);
	own->point = site->point;
	own->kprobe = make_kprobe(site);
	err = register_kprobe(&own->kprobe);
	own->registered = !err;
	return err;
}

/*
 * unregister_kprobe() waits for the calls of on_kprobe() that are under way, but leaves the jump of
 * an optimized kprobe for the kernel to take out later. If the module goes before that, or a
 * try_kprobe() there is not followed by an attach, the kernel never frees its record of the jump.
 * After a reload it then warns in reuse_unused_kprobe(), and refuses the address.
 * wait_for_kprobe_optimizer() is not exported, so watch the code.
 */
static void offset_detach(struct pl_site *site)
{
	struct offset_site *own = site->own;
	bool last, has_jump;

	if (!own->registered)
		return;
	own->registered = false;
	/* The list has the kernel's record, and any other kprobe here, which keeps the jump. */
	last = data_race(list_is_singular(&own->kprobe.list));
	unregister_kprobe(&own->kprobe);
	if (last)
		read_poll_timeout(pl_kprobe_has_jump, has_jump, !has_jump, USEC_PER_MSEC,
				  JUMP_TIMEOUT_US, false, &own->kprobe);
}

static u64 offset_missed(const struct pl_site *site)
{
	const struct offset_site *own = site->own;

	return atomic_long_read(&own->missed) + READ_ONCE(own->kprobe.nmissed);
}

static void offset_release(struct pl_site *site)
{
	struct offset_site *own = site->own;

	pl_functions_free(&own->functions);
}

static bool offset_field(const struct pl_site *site, unsigned int index, struct pl_field *field)
{
	const struct pl_register *reg = pl_register_at(index);

	if (!reg)
		return false;
	field->name = reg->name;
	field->fetch = (struct pl_fetch){ .base = PL_BASE_FIELD, .at = reg->offset, .field_size = 8,
					  .format = pl_format(PL_TYPE_UNSIGNED, 8) };
	return true;
}

/* Tries the kprobe, disabled, so that a bad offset is refused before anything is attached. */
static int try_kprobe(struct pl_site *site, struct pl_token text, struct pl_error *error)
{
	struct offset_site *own = site->own;
	const struct pl_function *function = own->functions.list;
	unsigned long size = pl_symbols_size(function->address);
	int err;

	if (site->places->offset >= size)
		return pl_fail(error, -EINVAL, text, "%.*s is outside %s, which has %#lx bytes",
			       PL_QUOTE(text), function->name, size);
	if (pl_kprobe_would_overrun((const u8 *)function->address + size)) {
		pl_remedy(error, "Use func:%s, with no offset.", function->name);
		return pl_fail(error, -EINVAL, text,
			       "%s is last in its module's code, where a kprobe can crash this kernel",
			       function->name);
	}
	own->kprobe = make_kprobe(site);
	own->kprobe.flags = KPROBE_FLAG_DISABLED;
	err = site->places->offset % PL_INSN_ALIGNMENT ? -EILSEQ : register_kprobe(&own->kprobe);
	if (!err)
		unregister_kprobe(&own->kprobe);
	if (!err || err == -ENOMEM)
		return err;
	if (err == -EILSEQ) {
		pl_remedy(error, "objdump -d or gdb's disassemble lists the offsets.");
		return pl_fail(error, -EINVAL, text, "no instruction of %s starts at %.*s",
			       function->name, PL_QUOTE(text));
	}
	pl_remedy(error,
		  "The kernel patches that instruction, or forbids kprobes there. Try the next one.");
	return pl_fail(error, -EINVAL, text, "%s+%.*s cannot be probed safely: %pe", function->name,
		       PL_QUOTE(text), ERR_PTR(err));
}

static int offset_resolve(struct pl_site *site, struct pl_token where, struct pl_error *error)
{
	struct offset_site *own = site->own;
	const struct pl_function *function;
	struct pl_token name = where;
	u64 offset;
	int err;

	pl_token_split(&where, '+', &name);
	if (!pl_token_to_u64(where, &offset)) {
		pl_remedy(error, "Write it as in a stack trace, without the size: NAME+0x1c.");
		return pl_fail(error, -EINVAL, where, "not an offset: %.*s", PL_QUOTE(where));
	}
	err = pl_functions_find_one(&own->functions, name, &site->pair->notes, error) ?:
	      pl_functions_use(&own->functions, &site->pair->uses);
	if (err)
		return err;
	if (own->functions.nr > 1) {
		pl_remedy(error, "Add its MODULE:, or a clone's suffix from /proc/kallsyms.");
		return pl_fail(error, -EINVAL, name,
			       "an offset needs one function, and %u are called %.*s",
			       own->functions.nr, PL_QUOTE(name));
	}
	function = own->functions.list;
	own->in_init = function->module && within_module_init(function->address, function->module);
	site->signature = pl_call_signature(function->name, PL_TYPE_NONE);
	site->signature.caller = PL_CALLER_SECOND;
	site->pair->by_position |= !!offset;
	return pl_site_add_place(site, (void *)function->address, offset) ?:
	       try_kprobe(site, where, error);
}

const struct pl_site_kind pl_offset_site = {
	.size = sizeof(struct offset_site),
	.resolve = offset_resolve,
	.field = offset_field,
	.attach = offset_attach,
	.detach = offset_detach,
	.missed = offset_missed,
	.release = offset_release,
};
