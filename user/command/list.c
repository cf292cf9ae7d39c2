// SPDX-License-Identifier: GPL-2.0
#include "command/command.h"
#include "recipe.h"

int command_list(const struct options *options)
{
	const struct recipe *recipe = options->nr_args == 1 ? recipe_find(options->args[0]) : NULL;

	if (!recipe)
		return misuse("list takes the name of a recipe");
	fputs(recipe->text, stdout);
	return 0;
}
