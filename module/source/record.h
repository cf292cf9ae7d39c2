/* SPDX-License-Identifier: GPL-2.0 */
/* Delivers a tracepoint's hits together with their records, for values that name a field. */
#ifndef PAIRLAT_SOURCE_RECORD_H
#define PAIRLAT_SOURCE_RECORD_H

#include "control/error.h"
#include "source/event.h"
#include "span/meter.h"

/* What x86-64 passes in registers, after the probe's own data. */
#define PL_RAW_ARGS	5

struct pl_record;

typedef void pl_hit_handler(const struct pl_op *op, const struct pl_hit *hit);

int pl_record_attach(struct pl_record **record, const struct pl_event *event,
		     const struct pl_op *op, pl_hit_handler *handle, struct pl_error *error);
void pl_record_detach(struct pl_record *record);
void pl_record_free(struct pl_record *record);

#endif /* PAIRLAT_SOURCE_RECORD_H */
