/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PAIRLAT_CONTROL_PLAN_H
#define PAIRLAT_CONTROL_PLAN_H

#include "pair.h"

int pl_plan_make(struct pl_pair *pair, const struct pl_def *def, struct pl_error *error);
void pl_plan_free(struct pl_pair *pair);

#endif /* PAIRLAT_CONTROL_PLAN_H */
