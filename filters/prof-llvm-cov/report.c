/* llvm-cov report: a table of totals, with a row for each file or for each function. */
#include <inttypes.h>

#include "colour.h"
#include "io/file-path.h"
#include "job.h"

enum { LEAST_NAME_WIDTH = 25 };

/* Coverage that is not full is yellow from this percentage on, and red below it. */
#define YELLOW_PERCENT 80.0

/* A measure takes three columns: how many there are, how many were missed, and the share hit. */
struct column_group {
	enum cov_measure measure;
	int widths[3];
	const char *headings[3];
};

static const struct column_group file_groups[] = {
    {COV_REGIONS, {12, 18, 10}, {"Regions", "Missed Regions", "Cover"}},
    {COV_FUNCTIONS, {12, 18, 10}, {"Functions", "Missed Functions", "Executed"}},
    {COV_INSTANTIATIONS, {16, 16, 10}, {"Instantiations", "Missed Insts.", "Executed"}},
    {COV_LINES, {12, 18, 10}, {"Lines", "Missed Lines", "Cover"}},
    {COV_BRANCHES, {12, 18, 10}, {"Branches", "Missed Branches", "Cover"}},
    {COV_CONDITIONS, {20, 21, 10}, {"MC/DC Conditions", "Missed Conditions", "Cover"}},
};

static const struct column_group function_groups[] = {
    {COV_REGIONS, {10, 8, 8}, {"Regions", "Miss", "Cover"}},
    {COV_LINES, {10, 8, 8}, {"Lines", "Miss", "Cover"}},
    {COV_BRANCHES, {10, 8, 8}, {"Branches", "Miss", "Cover"}},
    {COV_CONDITIONS, {20, 8, 8}, {"MC/DC Conditions", "Miss", "Cover"}},
};

struct report_table {
	struct output *out;
	bool is_by_function, has_colours;
	size_t name_width;
	const struct column_group *groups[COV_MEASURE_COUNT];
	size_t ngroups;
};

static struct report_table
table_start(const struct request *request, struct output *out, bool is_by_function)
{
	const struct report_options *options = &request->report;
	const bool is_shown[COV_MEASURE_COUNT] = {
	    [COV_REGIONS] = options->regions || is_by_function,
	    [COV_FUNCTIONS] = true,
	    [COV_INSTANTIATIONS] = options->instantiations,
	    [COV_LINES] = true,
	    [COV_BRANCHES] = options->branches,
	    [COV_CONDITIONS] = options->mcdc,
	};
	const struct column_group *groups = is_by_function ? function_groups : file_groups;
	size_t count = is_by_function ? COUNT_OF(function_groups) : COUNT_OF(file_groups);
	struct report_table table = {.out = out,
				     .is_by_function = is_by_function,
				     .has_colours = request->colours,
				     .name_width = LEAST_NAME_WIDTH};

	for (size_t i = 0; i < count; i++)
		if (is_shown[groups[i].measure])
			table.groups[table.ngroups++] = &groups[i];
	return table;
}

static void
put_name(const struct report_table *table, struct span name)
{
	buf_put(&table->out->buf, name);
	buf_fill(&table->out->buf, ' ', table->name_width - MIN(name.len, table->name_width));
}

static void
put_rule(const struct report_table *table)
{
	size_t width = table->name_width;

	for (size_t i = 0; i < table->ngroups; i++)
		for (size_t column = 0; column < 3; column++)
			width += (size_t)table->groups[i]->widths[column];
	buf_fill(&table->out->buf, '-', width);
	buf_putc(&table->out->buf, '\n');
}

static void
put_headings(const struct report_table *table, struct span first)
{
	put_name(table, first);
	for (size_t i = 0; i < table->ngroups; i++)
		for (size_t column = 0; column < 3; column++)
			buf_printf(&table->out->buf, "%*s", table->groups[i]->widths[column],
				   table->groups[i]->headings[column]);
	buf_putc(&table->out->buf, '\n');
	put_rule(table);
}

/* In the table of files, branches and conditions take the colour of the lines. */
static enum colour
colour_of(const struct report_table *table, const struct cov_summary *summary,
	  enum cov_measure measure)
{
	bool follows_lines = measure == COV_BRANCHES || measure == COV_CONDITIONS;
	struct cov_tally tally =
	    summary->of[follows_lines && !table->is_by_function ? COV_LINES : measure];

	if (!table->has_colours)
		return COLOUR_NONE;
	if (tally.covered == tally.total)
		return COLOUR_GREEN;
	return cov_percent(tally) >= YELLOW_PERCENT ? COLOUR_YELLOW : COLOUR_RED;
}

static void
put_group(const struct report_table *table, const struct column_group *group,
	  const struct cov_summary *summary)
{
	struct output *out = table->out;
	struct cov_tally tally = summary->of[group->measure];
	enum colour colour = colour_of(table, summary, group->measure);
	bool counts_functions =
	    group->measure == COV_FUNCTIONS || group->measure == COV_INSTANTIATIONS;
	enum colour missed_colour = counts_functions ? COLOUR_NONE : colour;

	buf_printf(&out->buf, "%*" PRIu64, group->widths[0], tally.total);
	colour_begin(out, missed_colour);
	buf_printf(&out->buf, "%*" PRIu64, group->widths[1], tally.total - tally.covered);
	colour_end(out, missed_colour);
	if (!tally.total && !table->is_by_function) {
		buf_printf(&out->buf, "%*s", group->widths[2], "-");
		return;
	}
	colour_begin(out, colour);
	buf_printf(&out->buf, "%*.2f%%", group->widths[2] - 1, cov_percent(tally));
	colour_end(out, colour);
}

static void
put_row(const struct report_table *table, struct span name, const struct cov_summary *summary)
{
	put_name(table, name);
	for (size_t i = 0; i < table->ngroups; i++)
		put_group(table, table->groups[i], summary);
	buf_putc(&table->out->buf, '\n');
	output_drain(table->out);
}

/* The rows leave out the directories that all paths share, unless there is only one path. */
static size_t
shared_prefix_length(const struct job *job)
{
	size_t length = job->chosen.len > 1 ? SIZE_MAX : 0;

	for (size_t i = 1; i < job->chosen.len; i++)
		length = MIN(length, common_directory_length(job->chosen.items[0]->source->path,
							     job->chosen.items[i]->source->path));
	return length;
}

struct file_row {
	struct span name;
	struct cov_summary summary;
};

/* Writes the rows of the files that have functions, or else of those that have none. */
static void
put_file_rows(const struct report_table *table, const struct file_row *rows, size_t count,
	      bool with_functions)
{
	struct buf name = {0};
	bool needs_heading = !with_functions;

	for (size_t i = 0; i < count; i++) {
		if ((rows[i].summary.of[COV_FUNCTIONS].total != 0) != with_functions)
			continue;
		if (needs_heading)
			buf_puts(&table->out->buf, "\nFiles which contain no functions:\n");
		needs_heading = false;
		name.len = 0;
		buf_clean_path(&name, rows[i].name);
		put_row(table, buf_view(&name), &rows[i].summary);
	}
	buf_free(&name);
}

void
report_files(struct job *job, struct output *out)
{
	struct report_table table = table_start(job->request, out, false);
	struct file_row *rows = xmalloc_array(job->chosen.len, sizeof *rows);
	size_t prefix = shared_prefix_length(job);
	struct cov_summary total = {0};

	for (size_t i = 0; i < job->chosen.len; i++) {
		const struct cov_file *file = job->chosen.items[i];

		rows[i] = (struct file_row){span_after(file->source->path, prefix),
					    cov_summarize_file(file, &job->segments)};
		table.name_width = MAX(table.name_width, rows[i].name.len);
		cov_summary_add(&total, &rows[i].summary);
	}
	put_headings(&table, SPAN("Filename"));
	put_file_rows(&table, rows, job->chosen.len, true);
	if (!job->selects_functions)
		put_file_rows(&table, rows, job->chosen.len, false);
	put_rule(&table);
	put_row(&table, SPAN("TOTAL"), &total);
	free(rows);
}

/* The column of names keeps the width that an earlier file gave it. */
static void
put_function_table(struct job *job, struct report_table *table, const struct cov_file *file)
{
	struct cov_summary total = {0};

	for (size_t i = 0; i < file->nfunctions; i++) {
		struct span name = function_name_of(&job->names, file->functions[i]->name);

		if (cov_file_defines(file, file->functions[i]))
			table->name_width = MAX(table->name_width, name.len);
	}
	buf_printf(&table->out->buf, "File '%s':\n", file->source->path.ptr);
	put_headings(table, SPAN("Name"));
	for (size_t i = 0; i < file->nfunctions; i++) {
		const struct cov_function *function = file->functions[i];

		if (!cov_file_defines(file, function))
			continue;

		struct cov_summary summary = cov_summarize_function(function, &job->segments);

		put_row(table, function_name_of(&job->names, function->name), &summary);
		cov_summary_add(&total, &summary);
	}
	if (total.of[COV_FUNCTIONS].total) {
		put_rule(table);
		put_row(table, SPAN("TOTAL"), &total);
	}
}

void
report_functions(struct job *job)
{
	struct report_table table = table_start(job->request, &job->out, true);

	if (!job->chosen_by_name) {
		error_set(&job->error,
			  "source files must be specified when -show-functions=true is specified");
		return;
	}
	for (size_t i = 0; i < job->chosen.len; i++) {
		if (i)
			buf_putc(&job->out.buf, '\n');
		put_function_table(job, &table, job->chosen.items[i]);
	}
}
