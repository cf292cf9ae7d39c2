// SPDX-License-Identifier: GPL-2.0
#include "output/output.h"

const struct output output_html = {
	.name = "html",
	.summary = "not in this version",
};
