// SPDX-License-Identifier: GPL-2.0
#include "command/command.h"

int command_diff(const struct options *options)
{
	(void)options;
	return fail("diff is not in this version");
}
