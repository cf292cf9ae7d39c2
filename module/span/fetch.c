// SPDX-License-Identifier: GPL-2.0
#include <linux/cgroup.h>
#include <linux/err.h>
#include <linux/errno.h>
#include <linux/mm.h>
#include <linux/smp.h>
#include <linux/uaccess.h>

#include "span/fetch.h"

/* Reads through a pointer that may be anything at all. */
static bool peek(void *to, unsigned long address, size_t size, struct pl_actor actor)
{
	if (address >= TASK_SIZE_MAX)
		return !copy_from_kernel_nofault(to, (const void *)address, size);
	/* Only the running task's user memory is at hand, and a kernel thread has none. */
	if (address < PAGE_SIZE || actor.task != current || !current->mm)
		return false;
	return !copy_from_user_nofault(to, (const void __user *)address, size);
}

union number {
	u8 byte;
	u16 half;
	u32 word;
	u64 whole;
};

static u64 number_value(const union number *number, unsigned int size, bool is_signed)
{
	switch (size) {
	case 1:
		return is_signed ? (s64)(s8)number->byte : number->byte;
	case 2:
		return is_signed ? (s64)(s16)number->half : number->half;
	case 4:
		return is_signed ? (s64)(s32)number->word : (s64)number->word;
	default:
		return number->whole;
	}
}

/* Zeroes what follows the string in @out, so that equal strings make equal keys. */
static void string_finish(char *out, size_t copied)
{
	size_t len = strnlen(out, copied);

	if (len == PL_STRING_BYTES)
		out[len - 1] = PL_STRING_CUT;
	else
		memset(out + len, 0, PL_STRING_BYTES - len);
}

static bool string_copy(char *out, const char *from, size_t size)
{
	size = min_t(size_t, size, PL_STRING_BYTES);
	memcpy(out, from, size);
	string_finish(out, size);
	return true;
}

static bool string_peek(char *out, unsigned long address, struct pl_actor actor)
{
	size_t first = min_t(size_t, PL_STRING_BYTES, PAGE_SIZE - offset_in_page(address));

	/* The next page need not exist unless the string runs into it. */
	if (!peek(out, address, first, actor))
		return false;
	if (first < PL_STRING_BYTES && strnlen(out, first) == first) {
		if (!peek(out + first, address + first, PL_STRING_BYTES - first, actor))
			return false;
		first = PL_STRING_BYTES;
	}
	string_finish(out, first);
	return true;
}

static bool in_record(const struct pl_hit *hit, u32 offset, u32 size)
{
	return offset + size <= hit->record_size;
}

static bool record_string(const struct pl_fetch *fetch, const struct pl_hit *hit, char *out)
{
	u32 offset = fetch->at, size = fetch->field_size, location;

	if (!in_record(hit, offset, size))
		return false;
	if (fetch->base != PL_BASE_CHARS) {
		location = *(const u32 *)(hit->record + offset);
		offset = (location & 0xffff) + (fetch->base == PL_BASE_REL_LOC ? offset + size : 0);
		size = location >> 16;
	}
	return in_record(hit, offset, size) && string_copy(out, hit->record + offset, size);
}

static u64 actor_cgroup(struct pl_actor actor)
{
#ifdef CONFIG_CGROUPS
	if (actor.task)
		return cgroup_id(task_dfl_cgroup(actor.task));
#endif
	return 0;
}

static bool base_number(const struct pl_fetch *fetch, const struct pl_hit *hit,
			struct pl_actor actor, u64 *value)
{
	switch (fetch->base) {
	case PL_BASE_TID:
		*value = pl_actor_tid(actor);
		return true;
	case PL_BASE_PID:
		*value = actor.task ? actor.task->tgid : 0;
		return true;
	case PL_BASE_CPU:
		*value = actor.task ? task_cpu(actor.task) : smp_processor_id();
		return true;
	case PL_BASE_CGROUP:
		*value = actor_cgroup(actor);
		return true;
	case PL_BASE_RETVAL:
		*value = hit->retval;
		return true;
	case PL_BASE_ARG:
		*value = hit->args[fetch->at];
		return true;
	default:
		if (!in_record(hit, fetch->at, fetch->field_size))
			return false;
		*value = number_value(hit->record + fetch->at, fetch->field_size,
				      fetch->field_signed);
		return true;
	}
}

static u64 number_finish(const struct pl_fetch *fetch, u64 value)
{
	const struct pl_format *format = &fetch->format;
	s64 number;

	if (!pl_type_is_signed(format->type))
		return value << format->left >> format->right;
	number = (s64)(value << format->left) >> format->right;
	if (format->type == PL_TYPE_RESULT && number <= -ERESTARTSYS &&
	    number >= -ERESTART_RESTARTBLOCK && number != -ENOIOCTLCMD)
		return -ERESTARTSYS;
	/* An int leaves the upper half of its register zero. */
	if (format->type == PL_TYPE_RETURN && !(value >> 32) && IS_ERR_VALUE((long)(s32)value))
		return (s32)value;
	if (format->type != PL_TYPE_ERRNO)
		return number;
	/* A result that is no error is a success. Events store errors with either sign. */
	if (fetch->base != PL_BASE_RETVAL || fetch->depth)
		return -abs(number);
	return IS_ERR_VALUE(value >> 32 ? value : (u64)number) ? number : 0;
}

static bool fetch_value(const struct pl_fetch *fetch, const struct pl_hit *hit,
			struct pl_actor actor, u64 *out)
{
	union number number;
	unsigned int i;
	u64 value;

	if (fetch->base == PL_BASE_COMM)
		return string_copy((char *)out, pl_actor_comm(actor), TASK_COMM_LEN);
	if (fetch->base >= PL_BASE_CHARS)
		return record_string(fetch, hit, (char *)out);
	if (!base_number(fetch, hit, actor, &value))
		return false;
	for (i = 0; i < fetch->depth; i++) {
		if (i && !peek(&value, value, sizeof(value), actor))
			return false;
		value += fetch->offsets[i];
	}
	/* As in kprobe events, a string is read at the last address, not through it. */
	if (fetch->format.type == PL_TYPE_STRING)
		return string_peek((char *)out, value, actor);
	if (fetch->depth) {
		if (!peek(&number, value, fetch->format.size, actor))
			return false;
		value = number_value(&number, fetch->format.size, false);
	}
	*out = number_finish(fetch, value);
	return true;
}

bool pl_fetch_slow(const struct pl_fetch *fetch, const struct pl_hit *hit, struct pl_actor actor,
		   u64 *out)
{
	if (likely(fetch_value(fetch, hit, actor, out)))
		return true;
	memset(out, 0, sizeof(u64) * fetch->words);
	return false;
}
