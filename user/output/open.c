// SPDX-License-Identifier: GPL-2.0
#include "output/grid.h"
#include "output/output.h"

static void print_spans(FILE *file, const struct pair *pair)
{
	struct grid grid = {};

	grid_key_columns(&grid, pair);
	grid_column(&grid, "age", ALIGN_FIGURE);
	grid_column(&grid, "tid", ALIGN_FIGURE);
	grid_column(&grid, "task", ALIGN_TEXT);
	grid_column(&grid, "key", ALIGN_TEXT);
	for (size_t i = 0; i < pair->nr_spans; i++) {
		const struct open_span *span = &pair->spans[i];

		grid_key_cells(&grid, pair, &span->row);
		grid_cell(&grid, figure_in("ns", span->age_ns));
		grid_cell(&grid, format("%llu", span->tid));
		grid_cell(&grid, format("%s%s", span->comm, span->exited ? " (exited)" : ""));
		grid_cell(&grid, copy(span->key));
	}
	grid_finish(&grid, file);
}

static void print_open(FILE *file, const struct pair *pair)
{
	if (pair->nr_spans)
		print_spans(file, pair);
	if (pair->ledger[PL_OPEN] > pair->nr_spans)
		fprintf(file, "(%llu open, not listed)\n", pair->ledger[PL_OPEN] - pair->nr_spans);
	else if (!pair->nr_spans)
		fputs("no open spans\n", file);
}

const struct output output_open = {
	.name = "open",
	.summary = "show the spans that are still open, oldest first",
	.view = print_open,
};
