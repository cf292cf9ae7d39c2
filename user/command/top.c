// SPDX-License-Identifier: GPL-2.0
#include "command/command.h"

int command_top(const struct options *options)
{
	(void)options;
	return fail("top is not in this version");
}
