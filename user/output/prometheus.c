// SPDX-License-Identifier: GPL-2.0
#include "output/output.h"

const struct output output_prometheus = {
	.name = "prometheus",
	.summary = "not in this version",
};
