#include <inttypes.h>

#include "lister.h"

enum { NUMBER_WIDTH = 5, COUNT_WIDTH = 7 };

/*
 * How far past the end of its line a region's marker may stand, as it does if the source has
 * changed. Without a bound, a damaged column would be reached with gigabytes of spaces.
 */
enum { LONGEST_OVERHANG = 4096 };

struct short_count {
	char text[DECIMAL_MAX];
	size_t len;
};

/* Cuts a count to three digits and a letter for its size, such as 1.23k or 456M. */
static struct short_count
shorten(uint64_t value)
{
	struct short_count count;
	size_t digits = (size_t)(print_decimal(count.text, value) - count.text);
	size_t whole = (digits - 1) % 3 + 1;

	count.len = MIN(digits, 3);
	if (digits <= 3)
		return count;
	if (whole < 3) {
		memmove(count.text + whole + 1, count.text + whole, 3 - whole);
		count.text[whole] = '.';
		count.len++;
	}
	count.text[count.len++] = "kMGTPE"[(digits - 4) / 3];
	return count;
}

static struct short_count
shown_count(const struct lister *lister, uint64_t value)
{
	return shorten(lister->counts_are_binary ? value != 0 : value);
}

/* The width of the columns to the left of the source text, with their bars. */
static size_t
gutter_width(const struct lister *lister)
{
	return NUMBER_WIDTH + 1 + (lister->has_line_counts ? COUNT_WIDTH + 1 : 0);
}

void
put_margin(const struct lister *lister, unsigned depth)
{
	output_drain(lister->out);
	for (unsigned i = 0; i < depth; i++)
		buf_put(&lister->out->buf, SPAN("  |"));
}

void
put_box_rule(const struct lister *lister, unsigned depth)
{
	put_margin(lister, depth);
	buf_put(&lister->out->buf, SPAN("  "));
	buf_fill(&lister->out->buf, '-', gutter_width(lister) + 4);
	buf_putc(&lister->out->buf, '\n');
}

static void
put_cell(const struct lister *lister, struct span text, size_t width, enum colour colour)
{
	text.len = MIN(text.len, width);
	buf_fill(&lister->out->buf, ' ', width - text.len);
	put_coloured(lister->out, lister_colour(lister, colour), text);
	buf_putc(&lister->out->buf, '|');
}

static bool
never_ran(const struct cov_segment *segment)
{
	return segment->has_count && !segment->count;
}

/* Text that never ran is red. The gap between statements is so only if it follows red text. */
static void
put_text(const struct lister *lister, const struct cov_line_view *line, struct span text,
	 uint32_t macro_column)
{
	bool starts_red = line->carried && never_ran(line->carried) && !line->carried->is_gap;
	enum colour colour = lister_colour(lister, starts_red ? COLOUR_ON_RED : COLOUR_NONE);
	size_t done = 0;

	for (size_t i = 0; lister->job->request->colours && i < line->nsegments; i++) {
		const struct cov_segment *segment = &line->segments[i];
		size_t upto = MAX(done, (size_t)MIN(saturating_sub(segment->column, 1), text.len));

		put_coloured(lister->out, colour, span_between(text.ptr + done, text.ptr + upto));
		done = upto;
		if (never_ran(segment) && (!segment->is_gap || colour == COLOUR_ON_RED))
			colour = COLOUR_ON_RED;
		else
			colour = done + 1 == macro_column ? COLOUR_ON_CYAN : COLOUR_NONE;
	}
	put_coloured(lister->out, colour, span_after(text, done));
	buf_putc(&lister->out->buf, '\n');
}

static bool
needs_marker(const struct cov_line_view *line, const struct cov_segment *segment)
{
	return segment->is_entry && segment->count != line->count;
}

/* Marks each region that starts and ends on the line, and whose count differs from the line's. */
static void
put_region_counts(const struct lister *lister, const struct cov_line_view *line, struct span text,
		  unsigned depth)
{
	struct buf *out = &lister->out->buf;
	bool has_any = false;
	size_t column = 1;

	for (size_t i = 0; i + 1 < line->nsegments; i++)
		has_any |= needs_marker(line, &line->segments[i]) && line->segments[i].has_count;
	if (!has_any)
		return;
	put_margin(lister, depth);
	buf_fill(out, ' ', gutter_width(lister));
	for (size_t i = 0; i + 1 < line->nsegments; i++) {
		const struct cov_segment *segment = &line->segments[i];
		struct short_count count = shorten(segment->count);

		if (!needs_marker(line, segment) || segment->column > text.len + LONGEST_OVERHANG)
			continue;
		buf_fill(out, ' ', (size_t)saturating_sub(segment->column, column));
		buf_putc(out, '^');
		buf_put(out, (struct span){count.text, count.len});
		column = segment->column + 1 + count.len;
	}
	buf_putc(out, '\n');
}

void
put_source_line(const struct lister *lister, const struct cov_line_view *line, struct span text,
		uint32_t macro_column, unsigned depth)
{
	char number[DECIMAL_MAX];
	struct short_count count = shown_count(lister, line->count);

	put_margin(lister, depth);
	put_cell(lister, span_between(number, print_decimal(number, line->number)), NUMBER_WIDTH,
		 COLOUR_NONE);
	if (lister->has_line_counts)
		put_cell(lister, (struct span){count.text, line->has_code ? count.len : 0},
			 COUNT_WIDTH, line->nentries > 1 ? COLOUR_MAGENTA : COLOUR_NONE);
	put_text(lister, line, text, macro_column);
	if (lister->has_region_counts)
		put_region_counts(lister, line, text, depth);
}

void
put_repeated_line(const struct lister *lister, const struct cov_line_view *line, struct span text,
		  uint32_t macro_column, unsigned depth)
{
	put_margin(lister, depth);
	buf_fill(&lister->out->buf, ' ', gutter_width(lister) + (depth != 0));
	put_text(lister, line, text, macro_column);
}

static void
put_side(const struct lister *lister, const struct cov_branch *branch, bool side)
{
	struct buf *out = &lister->out->buf;
	uint64_t value = side ? branch->true_count : branch->false_count;
	double total = (double)branch->true_count + (double)branch->false_count;
	struct short_count count = shown_count(lister, value);

	if (side ? branch->true_is_folded : branch->false_is_folded) {
		buf_puts(out, "Folded");
		return;
	}
	buf_puts(out, side ? "True: " : "False: ");
	if (lister->options->branches == BRANCHES_COUNT)
		buf_put(out, (struct span){count.text, count.len});
	else
		buf_printf(out, "%.2f%%", total > 0 ? 100 * (double)value / total : 0);
}

void
put_branch(const struct lister *lister, const struct cov_branch *branch, unsigned depth)
{
	struct buf *out = &lister->out->buf;

	put_margin(lister, depth);
	buf_printf(out, "  Branch (%" PRIu32 ":%" PRIu32 "): [", branch->range.line,
		   branch->range.column);
	if (cov_branch_is_folded(branch)) {
		buf_puts(out, "Folded - Ignored");
	} else {
		put_side(lister, branch, true);
		buf_puts(out, ", ");
		put_side(lister, branch, false);
	}
	buf_puts(out, "]\n");
}

static void
put_plain_line(const struct lister *lister, unsigned depth, const char *text)
{
	put_margin(lister, depth);
	buf_printf(&lister->out->buf, "%s\n", text);
}

static void
put_conditions(const struct lister *lister, const struct cov_function *function,
	       const struct cov_decision *decision, unsigned depth)
{
	struct buf *out = &lister->out->buf;

	put_margin(lister, depth);
	buf_printf(out, "  Number of Conditions: %" PRIu32 "\n", decision->nconditions);
	for (uint32_t i = 0; i < decision->nconditions; i++) {
		const struct cov_range *range = &function->branches[decision->conditions[i]].range;

		put_margin(lister, depth);
		buf_printf(out, "     Condition C%" PRIu32 " --> (%" PRIu32 ":%" PRIu32 ")\n",
			   i + 1, range->line, range->column);
	}
}

static void
put_vectors(const struct lister *lister, const struct cov_function *function,
	    const struct cov_decision *decision, unsigned depth)
{
	struct buf *out = &lister->out->buf;

	put_plain_line(lister, depth, "  Executed MC/DC Test Vectors:");
	put_plain_line(lister, depth, "");
	if (!decision->nvectors) {
		put_plain_line(lister, depth, "     None.");
		return;
	}
	put_margin(lister, depth);
	for (uint32_t i = 0; i < decision->nconditions; i++)
		buf_printf(out, "%sC%" PRIu32, i ? ", " : "     ", i + 1);
	buf_puts(out, "    Result\n");
	for (uint32_t v = 0; v < decision->nvectors; v++) {
		const struct cov_vector *vector = &decision->vectors[v];

		put_margin(lister, depth);
		buf_printf(out, "  %" PRIu32 " { ", v + 1);
		for (uint32_t i = 0; i < decision->nconditions; i++)
			buf_printf(out, "%s%c", i ? ",  " : "",
				   cov_condition_is_folded(function, decision, i)
				       ? 'C'
				       : vector->values[i]);
		buf_printf(out, "  = %c      }\n", vector->result ? COV_TRUE : COV_FALSE);
	}
}

static void
put_pairs(const struct lister *lister, const struct cov_function *function,
	  const struct cov_decision *decision, unsigned depth)
{
	struct buf *out = &lister->out->buf;
	double percent = cov_percent(cov_decision_tally(function, decision));
	enum colour colour = lister_colour(lister, percent < 100 ? COLOUR_ON_RED : COLOUR_NONE);
	uint32_t pair[2];

	for (uint32_t i = 0; i < decision->nconditions; i++) {
		put_margin(lister, depth);
		buf_printf(out, "  C%" PRIu32 "-Pair: ", i + 1);
		if (cov_condition_is_folded(function, decision, i))
			buf_puts(out, "constant folded\n");
		else if (cov_decision_find_pair(decision, i, pair))
			buf_printf(out, "covered: (%" PRIu32 ",%" PRIu32 ")\n", pair[0] + 1,
				   pair[1] + 1);
		else
			buf_puts(out, "not covered\n");
	}
	put_margin(lister, depth);
	buf_puts(out, "  MC/DC Coverage for Decision: ");
	colour_begin(lister->out, colour);
	buf_printf(out, "%.2f%%", percent);
	colour_end(lister->out, colour);
	buf_putc(out, '\n');
}

void
put_decision(const struct lister *lister, const struct cov_function *function,
	     const struct cov_decision *decision, unsigned depth)
{
	const struct cov_range *range = &decision->range;

	put_margin(lister, depth);
	buf_printf(&lister->out->buf,
		   "---> MC/DC Decision Region (%" PRIu32 ":%" PRIu32 ") to (%" PRIu32 ":%" PRIu32
		   ")\n",
		   range->line, range->column, range->end_line, range->end_column);
	put_plain_line(lister, depth, "");
	put_conditions(lister, function, decision, depth);
	put_plain_line(lister, depth, "");
	put_vectors(lister, function, decision, depth);
	put_plain_line(lister, depth, "");
	put_pairs(lister, function, decision, depth);
	put_plain_line(lister, depth, "");
}
