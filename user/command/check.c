// SPDX-License-Identifier: GPL-2.0
#include "command/command.h"

int command_check(const struct options *options)
{
	(void)options;
	return fail("check is not in this version");
}
