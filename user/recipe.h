/* SPDX-License-Identifier: GPL-2.0 */
/* The word files in recipes/, which the Makefile builds into the tool. */
#ifndef PAIRLAT_RECIPE_H
#define PAIRLAT_RECIPE_H

struct recipe {
	const char *name, *text;
};

/* In order of name. The last has none. */
extern const struct recipe recipes[];

const struct recipe *recipe_find(const char *name);
/* Its first comment line, allocated. */
char *recipe_summary(const struct recipe *recipe);

#endif /* PAIRLAT_RECIPE_H */
