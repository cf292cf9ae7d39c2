// SPDX-License-Identifier: GPL-2.0
#include "output/grid.h"
#include "output/output.h"

static const char * const titles[] = { "count", "total", "mean", "min", "p50", "p99", "max" };

static void add_figures(struct grid *grid, const struct row *row, const struct value *value)
{
	const __u64 spread[] = {
		value->min, value_percentile(value, 500), value_percentile(value, 990), value->max,
	};

	grid_cell(grid, format("%llu", row->count));
	grid_cell(grid, figure_in(value->unit, value->sum));
	grid_cell(grid, figure_mean(value));
	for (size_t i = 0; i < ARRAY_SIZE(spread); i++)
		grid_cell(grid, value->count ? figure_in(value->unit, spread[i]) : copy("-"));
}

static void print_table(FILE *file, const struct pair *pair)
{
	struct grid grid = {};
	bool bounds = false;
	struct row *rows;

	if (!pair->nr_rows) {
		fputs("no completed spans\n", file);
		return;
	}
	rows = pair_rows_by_total(pair);
	grid_key_columns(&grid, pair);
	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		grid_column(&grid, titles[i], ALIGN_FIGURE);
	for (size_t i = 0; i < pair->nr_rows; i++) {
		const struct value *value = row_value(&rows[i], pair->measure);

		grid_key_cells(&grid, pair, &rows[i].key);
		add_figures(&grid, &rows[i], value);
		bounds |= value->extremes == EXTREMES_BOUNDS;
	}
	grid_finish(&grid, file);
	if (bounds)
		fputs("(min and max are bucket bounds)\n", file);
	free(rows);
}

const struct output output_table = {
	.name = "table",
	.summary = "show a line of figures for each row (the default)",
	.view = print_table,
};
