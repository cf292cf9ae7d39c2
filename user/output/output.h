/* SPDX-License-Identifier: GPL-2.0 */
/* Reports. An output is a file that defines a struct output, and an entry in output.c. */
#ifndef PAIRLAT_OUTPUT_H
#define PAIRLAT_OUTPUT_H

#include "output/sink.h"
#include "result.h"

/* It has one of the two functions. */
struct output {
	const char *name;	/* its option */
	const char *summary;
	/* For people: goes between a pair's heading and its ledger. Several can be chosen. */
	void (*view)(FILE *file, const struct pair *pair);
	/* For programs: the whole report, which holds all that the views do. */
	void (*document)(FILE *file, const struct result *result);
	bool shows_tasks;	/* what input/tasks.c adds, which is not worth reading otherwise */
};

extern const struct output output_table, output_hist, output_open, output_slowest, output_json;

/* Counting from 0, until it returns NULL. */
const struct output *output_get(unsigned int index);
/* @chosen has a bit for each index. */
bool outputs_show_tasks(unsigned int chosen);

struct report {
	struct sink sink;
	unsigned int outputs;	/* a bit for each index; none means the table */
	bool begun;
	struct result said;	/* the notices that are on stderr already, by pair */
};

/* report_close() must follow, even after a failure. */
int report_open(struct report *report, unsigned int chosen, const char *path);
/* Writes one result or interval, and puts its new notices on stderr. */
int report_write(struct report *report, const struct result *result);
/* A file is replaced only if @status is 0. Returns @status, or its own failure. */
int report_close(struct report *report, int status);

void notice_say(const struct pair *pair, const struct notice *notice);

#endif /* PAIRLAT_OUTPUT_H */
