// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "recipe.h"
#include "util.h"

const struct recipe *recipe_find(const char *name)
{
	for (const struct recipe *recipe = recipes; recipe->name; recipe++)
		if (!strcmp(recipe->name, name))
			return recipe;
	return NULL;
}

char *recipe_summary(const struct recipe *recipe)
{
	for (const char *line = recipe->text; *line; line += strspn(line, "\n")) {
		const char *text = line + strspn(line, "# \t"), *end = strchrnul(line, '\n');

		if (*line == '#' && text < end && strncmp(text, "SPDX-", 5) != 0)
			return must(strndup(text, end - text));
		line = end;
	}
	return copy("");
}
