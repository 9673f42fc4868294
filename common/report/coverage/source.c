/* prof-fmt -t source: each source file, with the count and the branches of every line. */
#include <inttypes.h>

#include "base/diag.h"
#include "formats/shared/format.h"
#include "report/coverage/heat.h"
#include "report/coverage/outline.h"
#include "report/coverage/source-text.h"
#include "report/labels.h"

struct annotator {
	struct output *out;
	const struct cov_selection *selection;
	bool has_colour;
	size_t number_width, count_width, branch_width, condition_width; /* for the current file */
	const struct cov_conditions *conditions;
	size_t next_group; /* of those conditions */
	struct buf cell;
	struct recurring unreadable, changed, unapplied;
};

static void
set_colour(const struct annotator *annotator, enum colour colour)
{
	if (annotator->has_colour)
		output_set_style(annotator->out, colour);
}

static void
measure_columns(struct annotator *annotator, const struct cov_lines *lines, size_t text_lines)
{
	uint64_t most_runs = 0, most_outcomes = 0, most_conditions = 0;

	for (size_t i = 0; i < lines->lines.len; i++) {
		most_runs = MAX(most_runs, lines->lines.items[i].count);
		most_outcomes = MAX(most_outcomes, lines->lines.items[i].noutcomes);
	}
	annotator->number_width =
	    decimal_width(MAX(text_lines, lines->lines.items[lines->lines.len - 1].number));
	annotator->count_width = decimal_width(most_runs);
	annotator->branch_width = most_outcomes ? 2 * decimal_width(most_outcomes) + 1 : 0;
	for (size_t next = 0; next < annotator->conditions->groups.len;) {
		const uint32_t line = annotator->conditions->groups.items[next].line;
		const struct cov_line_groups groups =
		    cov_conditions_on(annotator->conditions, line, &next);

		most_conditions = MAX(most_conditions, groups.tally.total);
	}
	annotator->condition_width = most_conditions ? 2 * decimal_width(most_conditions) + 2 : 0;
}

/* Writes what the cell holds, aligned to the right, and empties the cell. */
static void
put_cell(struct annotator *annotator, size_t width)
{
	buf_fill(&annotator->out->buf, ' ', width - annotator->cell.len);
	buf_put(&annotator->out->buf, buf_view(&annotator->cell));
	buf_fill(&annotator->out->buf, ' ', width ? 2 : 0);
	annotator->cell.len = 0;
}

/* line is NULL for a line without code. A mark says what the colour says, for those without it. */
static void
put_line(struct annotator *annotator, uint64_t number, const struct cov_line *line,
	 struct span text)
{
	struct buf *out = &annotator->out->buf;
	struct cov_tally branches = line ? branches_of_line(line) : (struct cov_tally){0};
	const struct cov_tally conditions =
	    cov_conditions_on(annotator->conditions, (uint32_t)number, &annotator->next_group)
		.tally;
	const bool never_ran = line && !line->count;
	const bool is_partial =
	    branches.covered < branches.total || conditions.covered < conditions.total;

	if (never_ran || is_partial)
		set_colour(annotator, never_ran ? COLOUR_RED : COLOUR_YELLOW);
	buf_puts(out, never_ran ? "! " : is_partial ? "~ " : "  ");
	buf_decimal(&annotator->cell, number);
	put_cell(annotator, annotator->number_width);
	if (line)
		buf_decimal(&annotator->cell, line->count);
	put_cell(annotator, annotator->count_width);
	if (branches.total)
		buf_printf(&annotator->cell, "%" PRIu64 "/%" PRIu64, branches.covered,
			   branches.total);
	put_cell(annotator, annotator->branch_width);
	if (conditions.total)
		buf_printf(&annotator->cell, "c%" PRIu64 "/%" PRIu64, conditions.covered,
			   conditions.total);
	put_cell(annotator, annotator->condition_width);
	buf_puts(out, text.len ? "| " : "|");
	buf_put(out, text);
	if (never_ran || is_partial)
		set_colour(annotator, COLOUR_NONE);
	buf_putc(out, '\n');
	output_drain(annotator->out);
}

static void
put_heading(const struct annotator *annotator, struct span path, struct cov_tally lines)
{
	struct buf *out = &annotator->out->buf;

	set_colour(annotator, COLOUR_BOLD);
	buf_label_text(out, path);
	buf_puts(out, ": ");
	buf_covered_share(out, lines);
	buf_printf(out, " of %" PRIu64 " line%s", lines.total, lines.total == 1 ? "" : "s");
	set_colour(annotator, COLOUR_NONE);
	buf_putc(out, '\n');
}

/* The counts of lines that the text does not have are still listed. */
static void
put_file(struct annotator *annotator, const struct covered_file *covered,
	 const struct unpacked_file *file)
{
	const struct span path = covered->path;
	const struct cov_line *line = file->lines.lines.items, *end = line + file->lines.lines.len;
	struct source_text text = {0};
	struct error error = {0}, marker = {0};

	if (!source_text_find(&text, annotator->selection, path.ptr, &error))
		warn_recurring(&annotator->unreadable, "%s; its counts are listed without text",
			       error.text);
	else if (!source_text_fits(&text, path.ptr, &file->lines, covered->functions, &error))
		warn_recurring(&annotator->changed, "%s", error.text);
	else if (!cov_selection_check_markers(annotator->selection, path.ptr, text.mapping.bytes,
					      &file->lines, &marker))
		warn_recurring(&annotator->unapplied, "%s", marker.text);
	annotator->conditions = &file->conditions;
	annotator->next_group = 0;
	measure_columns(annotator, &file->lines, text.lines.len);
	put_heading(annotator, path, file->totals.lines);
	if (text.lines.len && failed(&error))
		buf_puts(&annotator->out->buf, "This file has changed since it was compiled.\n");
	for (size_t number = 1; number <= text.lines.len; number++) {
		for (; line < end && line->number < number; line++)
			put_line(annotator, line->number, line, SPAN(""));
		put_line(annotator, number, line < end && line->number == number ? line++ : NULL,
			 text.lines.items[number - 1]);
	}
	for (; line < end; line++)
		put_line(annotator, line->number, line, SPAN(""));
	source_text_free(&text);
}

static void
put_files(const struct coverage *coverage, struct output *out)
{
	struct annotator annotator = {
	    .out = out,
	    .selection = &coverage->selection,
	    .has_colour = output_is_terminal(out) && colour_is_wanted(),
	    .unreadable = {.what = "unreadable sources"},
	    .changed = {.what = "changed sources"},
	    .unapplied = {.what = "sources whose markers were not applied"},
	};
	struct unpacked_file file = {0};
	const struct cov_selection *selection = &coverage->selection;
	size_t listed = 0;

	if (cov_selection_name(selection))
		buf_printf(&out->buf, "Coverage of a %s\n\n", cov_selection_name(selection));
	for (size_t i = 0; i < coverage->files.len && !output_failed(out); i++) {
		coverage_unpack(coverage->files.items[i], &file);
		if (!file.lines.lines.len)
			continue;
		if (listed++)
			buf_putc(&out->buf, '\n');
		put_file(&annotator, coverage->files.items[i], &file);
	}
	for (size_t i = 0; i < selection->unbuilt.len; i++) {
		if (listed && i == 0)
			buf_putc(&out->buf, '\n');
		buf_label_text(&out->buf, *selection->unbuilt.items[i]);
		buf_puts(&out->buf, ": changed, but in no build\n");
	}
	recurring_finish(&annotator.unreadable);
	recurring_finish(&annotator.changed);
	recurring_finish(&annotator.unapplied);
	buf_free(&annotator.cell);
	unpacked_file_free(&file);
}

static bool
write_source(const struct coverage *coverage, const struct write_options *options,
	     struct output *out, struct error *error)
{
	if (!refuse_gates_on_heat(coverage, options, error))
		return false;
	(coverage->is_heat ? heat_put_source : put_files)(coverage, out);
	return true;
}

const struct format format_coverage_source = {
    .name = "source",
    .families = FAMILY_BIT(FAMILY_COVERAGE),
    .write_coverage = write_source,
};
