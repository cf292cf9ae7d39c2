// SPDX-License-Identifier: GPL-2.0
/* Decides, once, which of quick.h's short cuts each op can take. */
#include "span/keyed-table.h"
#include "span/quick.h"

/* Returns false unless @fetch comes to the same as a mask and a sign extension. */
static bool make_word(struct pl_quick_key *word, const struct pl_fetch *fetch)
{
	const struct pl_format *format = &fetch->format;
	bool is_signed = format->type == PL_TYPE_SIGNED;
	unsigned int bits = 64 - format->left;

	if (fetch->depth || fetch->words != 1 || format->left != format->right ||
	    (pl_type_is_signed(format->type) && !is_signed))
		return false;
	if (fetch->base == PL_BASE_FIELD) {
		if (fetch->field_size != sizeof(u32) && fetch->field_size != sizeof(u64))
			return false;
		/* A field is widened by its own sign, and only then cut to the format. */
		if (bits > 8 * fetch->field_size) {
			if (bits != 64)
				return false;
			bits = 8 * fetch->field_size;
			is_signed = fetch->field_signed;
		}
	} else if (fetch->base != PL_BASE_ARG) {
		return false;
	}
	*word = (struct pl_quick_key){
		.mask = U64_MAX >> (64 - bits),
		.sign = is_signed ? BIT_ULL(bits - 1) : 0,
		.at = fetch->at,
		.field_size = fetch->base == PL_BASE_FIELD ? fetch->field_size : 0,
	};
	return true;
}

static bool plan_is_quick(struct pl_plan *plan)
{
	if (plan->gate.nr || plan->verdict.nr || plan->key.nr > 1)
		return false;
	return !plan->key.nr || make_word(&plan->word, plan->key.list);
}

static bool meter_is_quick(const struct pl_meter *meter, const struct pl_shape *shape)
{
	const struct pl_audience *audience = &meter->audience;

	if (meter->counters.words || shape->keeps_slow || shape->exit_words ||
	    pl_meter_hidden_words(meter) || audience->cgroup || audience->comm[0])
		return false;
	return !meter->keyed || (!audience->family && !meter->keyed->wide);
}

static enum pl_path path_for(struct pl_op *op, const struct pl_shape *shape)
{
	const struct pl_fetches *by = &op->plans[PL_ENTER].by;
	const struct pl_meter *meter = op->meter;

	if (!meter_is_quick(meter, shape) || !plan_is_quick(&op->plans[PL_ENTER]) ||
	    !plan_is_quick(&op->plans[PL_EXIT]))
		return PL_PATH_GENERAL;
	/* The short cuts take any dictionary of stems for one of by=comm. */
	if (pl_shape_has_stems(shape) && (by->nr != 1 || by->list->base != PL_BASE_COMM))
		return PL_PATH_GENERAL;
	if (meter->keyed)
		return meter->key_words ? PL_PATH_SHARED : PL_PATH_GENERAL;
	return meter->key_words || by->nr ? PL_PATH_OWN : PL_PATH_PLAIN;
}

/* After pl_meter_register(), and before any probe is attached. */
void pl_quick_choose(struct pl_meter *meter, const struct pl_shape *shape)
{
	u32 op;

	for (op = 0; op < meter->nr_ops; op++) {
		meter->ops[op].path = path_for(&meter->ops[op], shape);
		meter->ops[op].quick_info = (union pl_span_info){
			.stem = op, .words = PL_SPAN_WORDS + meter->key_words,
		};
	}
}
