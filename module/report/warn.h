/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PAIRLAT_REPORT_WARN_H
#define PAIRLAT_REPORT_WARN_H

#include "report/snapshot.h"

/* @kind is a stable word for a warning, and NULL for a note. */
typedef void pl_remark_writer(struct pl_text *out, const struct pl_pair *pair, const char *kind,
			      const char *text);

void pl_write_notes(struct pl_text *out, const struct pl_pair *pair, pl_remark_writer *write);
void pl_write_warnings(struct pl_text *out, const struct pl_snapshot *snapshot,
		       pl_remark_writer *write);

#endif /* PAIRLAT_REPORT_WARN_H */
