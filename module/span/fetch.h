/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the values that key, split and filter spans. */
#ifndef PAIRLAT_SPAN_FETCH_H
#define PAIRLAT_SPAN_FETCH_H

#include <linux/string.h>

#include "span/level.h"

#define PL_MAX_ARGS	6
#define PL_MAX_DEPTH	8
/* A string takes this much. One that does not fit ends in PL_STRING_CUT instead of a NUL. */
#define PL_STRING_BYTES	64
#define PL_STRING_WORDS	(PL_STRING_BYTES / sizeof(u64))
#define PL_STRING_CUT	'\1'
#define PL_COMM_WORDS	(TASK_COMM_LEN / sizeof(u64))

/* What a source knows of one hit. It need fill in only what the op's fetches use. */
struct pl_hit {
	const unsigned long *args;
	long retval;
	const void *record;	/* as in the event's tracefs format */
	u32 record_size;
	struct task_struct *task;	/* whom it is about, under PL_PAIRED_BY_TASK */
};

/* Whom values and filters describe. */
struct pl_actor {
	struct task_struct *task;	/* NULL for an interrupt */
	unsigned int level;		/* of the hit */
};

/* Where a fetch starts. */
enum pl_base {
	PL_BASE_TID,
	PL_BASE_PID,
	PL_BASE_COMM,
	PL_BASE_CPU,
	PL_BASE_CGROUP,
	PL_BASE_RETVAL,
	PL_BASE_ARG,
	PL_BASE_FIELD,		/* a number in the record */
	PL_BASE_CHARS,		/* an array of char in the record */
	PL_BASE_DATA_LOC,	/* a string elsewhere in the record, found from its start */
	PL_BASE_REL_LOC,	/* the same, found from the end of this field */
};

enum pl_type {
	PL_TYPE_NONE,
	PL_TYPE_UNSIGNED,
	PL_TYPE_SIGNED,
	PL_TYPE_HEX,
	PL_TYPE_STRING,
	PL_TYPE_SYMBOL,
	PL_TYPE_DEV,
	PL_TYPE_ERRNO,
	PL_TYPE_CGROUP,
	PL_TYPE_RESULT,		/* of a system call: signed, with one code for all restarts */
	PL_TYPE_RETURN,		/* of a function: signed, and perhaps only an int */
};

/* A number is @size bytes, shifted @left and then @right to leave the bits that matter. */
struct pl_format {
	u8 type;
	u8 size;
	u8 left, right;
};

struct pl_fetch {
	u8 base;
	u8 words;		/* that the value takes */
	u8 depth;		/* pointers to follow */
	bool raw_arg;		/* an argument, and nothing but the shifts to apply */
	struct pl_format format;
	u16 at;			/* which argument, or where in the record */
	u16 field_size;
	bool field_signed;
	s32 offsets[PL_MAX_DEPTH];
};

struct pl_fetches {
	struct pl_fetch *list;
	unsigned int nr;
};

static inline struct pl_format pl_format(enum pl_type type, u8 size)
{
	return (struct pl_format){ type, size, 64 - 8 * size, 64 - 8 * size };
}

static inline bool pl_type_is_signed(enum pl_type type)
{
	return type == PL_TYPE_SIGNED || type == PL_TYPE_ERRNO || type >= PL_TYPE_RESULT;
}

/* The kernel pads a task's name with zeroes, and never writes its last byte. */
static __always_inline const char *pl_actor_comm(struct pl_actor actor)
{
	return likely(actor.task) ? actor.task->comm : pl_level_comm(actor.level);
}

/* The builtin is two moves, where a fortified memcpy() would track the room left. */
static __always_inline void pl_copy_comm(void *to, struct pl_actor actor)
{
	__builtin_memcpy(to, pl_actor_comm(actor), TASK_COMM_LEN);
}

static __always_inline u64 pl_comm_word(const char *comm, unsigned int nr)
{
	u64 word;

	__builtin_memcpy(&word, comm + nr * sizeof(word), sizeof(word));
	return word;
}

static __always_inline pid_t pl_actor_tid(struct pl_actor actor)
{
	return likely(actor.task) ? actor.task->pid : 0;
}

bool pl_fetch_slow(const struct pl_fetch *fetch, const struct pl_hit *hit, struct pl_actor actor,
		   u64 *out);

/* Fills @fetch->words at @out. On a fault, they are zero and it returns false. */
static __always_inline bool pl_fetch(const struct pl_fetch *fetch, const struct pl_hit *hit,
				     struct pl_actor actor, u64 *out)
{
	if (fetch->raw_arg) {
		*out = (u64)hit->args[fetch->at] << fetch->format.left >> fetch->format.right;
		return true;
	}
	if (fetch->words == PL_COMM_WORDS) {
		pl_copy_comm(out, actor);
		return true;
	}
	return pl_fetch_slow(fetch, hit, actor, out);
}

/* Packs the values at @out. Returns a bit for each that faulted. */
static __always_inline u32 pl_fetch_all(const struct pl_fetches *fetches, const struct pl_hit *hit,
					struct pl_actor actor, u64 *out)
{
	const struct pl_fetch *fetch = fetches->list;
	u32 i, faults = 0;

	for (i = 0; i < fetches->nr; i++, out += fetch++->words) {
		if (unlikely(!pl_fetch(fetch, hit, actor, out)))
			faults |= 1U << i;
	}
	return faults;
}

#endif /* PAIRLAT_SPAN_FETCH_H */
