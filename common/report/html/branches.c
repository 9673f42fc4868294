/* What a page says about the branches of a line. */
#include <inttypes.h>

#include "report/html/file-view.h"

enum {
	EXCERPT_BYTES = 48, /* of the text that names a condition */
	NAMED_IN_HINT = 2,  /* more outcomes than this are only counted there */
};

static void
add_condition(struct file_view *view, const struct cov_range *range)
{
	*ARRAY_PUSH(view->conditions) = (struct keyed){cov_start(range), (void *)range};
}

void
html_find_conditions(struct file_view *view)
{
	const struct cov_file *file = view->file->functions;

	for (size_t f = 0; file && f < file->nfunctions; f++) {
		const struct cov_function *function = file->functions[f];

		if (!function->nbranches || !cov_file_defines(file, function))
			continue;

		const struct cov_slice branches = cov_branches_in(function, COV_MAIN_FILE);
		const struct cov_slice regions = cov_regions_in(function, COV_MAIN_FILE);

		for (uint32_t i = branches.first; i < branches.end; i++)
			add_condition(view, &function->branches[i].range);
		for (uint32_t i = regions.first; i < regions.end; i++)
			if (function->regions[i].kind == COV_EXPANSION)
				add_condition(view, &function->regions[i].range);
	}
	sort_keyed(view->conditions.items, view->conditions.len);
}

static int
compare_keys(const void *a, const void *b)
{
	const struct keyed *left = a, *right = b;

	return COMPARE(left->key, right->key);
}

/* Shows how a range starts, or where it does if there is no such text. */
void
html_put_range_text(const struct file_view *view, const struct cov_range *range)
{
	const struct span line = text_of_line(view, range->line);
	const bool is_one_line = range->end_line == range->line;
	const size_t start = range->column - 1;
	const size_t end = is_one_line ? MIN(line.len, range->end_column - 1) : line.len;

	if (start >= end) {
		buf_printf(view->out, "column %" PRIu32, range->column);
		return;
	}

	size_t length = MIN(end - start, EXCERPT_BYTES);

	/* A cut must not fall inside a character. */
	while (length && start + length < end && (line.ptr[start + length] & 0xc0) == 0x80)
		length--;
	buf_puts(view->out, "<code>");
	buf_markup_code(view->out, (struct span){line.ptr + start, length});
	buf_puts(view->out, is_one_line && start + length == end ? "</code>" : "&hellip;</code>");
}

/* GCC's counts and tracefiles have no columns, and do not say which outcome is the true one. */
static bool
has_truth_value(const struct file_view *view, const struct cov_outcome *outcome)
{
	return outcome->column != 0 && !view->page->site->has_block_numbers;
}

static bool
same_condition(const struct file_view *view, const struct cov_outcome *a,
	       const struct cov_outcome *b)
{
	return has_truth_value(view, a) && a->column == b->column && a->index / 2 == b->index / 2;
}

/* A macro can hold several conditions, which are then numbered. */
static void
put_branch_name(const struct file_view *view, const struct cov_line *line, uint32_t index)
{
	const struct cov_outcome *outcome = &line->outcomes[index];
	const struct keyed wanted = {cov_position(outcome->line, outcome->column), NULL};
	const struct keyed *found = view->conditions.len
					? bsearch(&wanted, view->conditions.items,
						  view->conditions.len, sizeof wanted, compare_keys)
					: NULL;
	bool is_one_of_several = outcome->index >= 2;

	if (!has_truth_value(view, outcome)) {
		buf_printf(view->out, "branch %" PRIu32, index + 1);
		return;
	}
	if (found)
		html_put_range_text(view, found->item);
	else
		buf_printf(view->out, "column %" PRIu32, outcome->column);
	for (uint32_t i = index + 1; i < MIN(index + 3, line->noutcomes); i++)
		is_one_of_several |=
		    line->outcomes[i].column == outcome->column && line->outcomes[i].index >= 2;
	if (is_one_of_several) {
		buf_puts(view->out, " #");
		buf_decimal(view->out, outcome->index / 2 + 1);
	}
}

/* The other outcome of the same condition, if it is the next in the line. */
static const struct cov_outcome *
partner_of(const struct file_view *view, const struct cov_line *line, uint32_t index)
{
	const struct cov_outcome *outcome = &line->outcomes[index];

	return index + 1 < line->noutcomes && same_condition(view, outcome, outcome + 1)
		   ? outcome + 1
		   : NULL;
}

/* Says what is missing from the condition that starts at an outcome, or returns NULL. */
static const char *
shortfall_of(const struct file_view *view, const struct cov_outcome *first,
	     const struct cov_outcome *second)
{
	if (first->count)
		return second && !second->count ? "never false" : NULL;
	if (!has_truth_value(view, first))
		return "never taken";
	if (second && !second->count)
		return "never reached";
	return first->index % 2 ? "never false" : "never true";
}

void
html_put_branch_hint(const struct file_view *view, const struct cov_line *line)
{
	const struct cov_tally taken = branches_of_line(line);
	const bool has_several =
	    !same_condition(view, line->outcomes, &line->outcomes[taken.total - 1]);
	const char *separator = "";
	struct buf *out = view->out;

	if (taken.covered == taken.total)
		return;
	buf_puts(out, " <em>");
	if (taken.total - taken.covered > NAMED_IN_HINT) {
		html_put_number(out, taken.total - taken.covered);
		buf_puts(out, " branches never taken</em>");
		return;
	}
	for (uint32_t i = 0; i < line->noutcomes; i += partner_of(view, line, i) ? 2 : 1) {
		const char *shortfall =
		    shortfall_of(view, &line->outcomes[i], partner_of(view, line, i));

		if (!shortfall)
			continue;
		buf_puts(out, separator);
		if (has_several) {
			put_branch_name(view, line, i);
			buf_putc(out, ' ');
		}
		buf_puts(out, shortfall);
		separator = ", ";
	}
	buf_puts(out, "</em>");
}

static void
put_outcome(const struct file_view *view, const struct cov_outcome *outcome)
{
	struct buf *out = view->out;
	const char *word = !has_truth_value(view, outcome) ? "taken"
			   : outcome->index % 2		   ? "false"
							   : "true";

	buf_puts(out, outcome->count ? " <span>" : " <strong>never ");
	buf_puts(out, word);
	if (outcome->count) {
		buf_putc(out, ' ');
		html_put_number(out, outcome->count);
	}
	buf_puts(out, outcome->count ? "&times;</span>" : "</strong>");
}

void
html_put_branch_details(const struct file_view *view, const struct cov_line *line)
{
	const struct cov_tally taken = branches_of_line(line);
	struct buf *out = view->out;

	buf_puts(out, "<details class=\"branches\"><summary title=\"Branches taken\">");
	buf_decimal(out, taken.covered);
	buf_putc(out, '/');
	buf_decimal(out, taken.total);
	buf_puts(out, "</summary><ul>");
	for (uint32_t i = 0; i < line->noutcomes; i++) {
		buf_puts(out, "<li><span>");
		put_branch_name(view, line, i);
		buf_puts(out, "</span>");
		put_outcome(view, &line->outcomes[i]);
		if (partner_of(view, line, i))
			put_outcome(view, &line->outcomes[++i]);
		buf_puts(out, "</li>");
	}
	buf_puts(out, "</ul></details>");
}
