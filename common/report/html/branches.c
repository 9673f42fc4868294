/* What a page says about the branches of a line. */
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

/* Shows how a range starts. Returns false if the source has no text there. */
bool
html_put_range_text(const struct file_view *view, const struct cov_range *range)
{
	const struct span line = source_text_line(&view->text, range->line);
	const bool is_one_line = range->end_line == range->line;
	const size_t start = range->column - 1;
	const size_t end = is_one_line ? MIN(line.len, range->end_column - 1) : line.len;

	if (start >= end)
		return false;

	size_t length = MIN(end - start, EXCERPT_BYTES);

	/* A cut must not fall inside a character. */
	while (length && start + length < end && (line.ptr[start + length] & 0xc0) == 0x80)
		length--;
	buf_puts(view->out, "<code>");
	buf_markup_code(view->out, (struct span){line.ptr + start, length});
	buf_puts(view->out, is_one_line && start + length == end ? "</code>" : "&hellip;</code>");
	return true;
}

/* Line records say only where a condition starts. This finds its end in the text that follows. */
static size_t
condition_length(struct span text)
{
	size_t at = 0, depth = 0;

	for (; at < MIN(text.len, EXCERPT_BYTES + 1); at++) {
		const char c = text.ptr[at];
		const bool is_doubled = at + 1 < text.len && text.ptr[at + 1] == c;

		if (c == '"' || c == '\'') {
			while (++at < text.len && text.ptr[at] != c)
				at += text.ptr[at] == '\\';
		} else if (c == '(' || c == '[') {
			depth++;
		} else if (depth) {
			depth -= c == ')' || c == ']';
		} else if (c == ':' && is_doubled) {
			at++;
		} else if (strchr(is_doubled ? ")];&|/" : ")];?:,{", c)) {
			break;
		}
	}
	return MIN(at, text.len);
}

/* What to call the two outcomes of a condition, by their parity. */
struct wording {
	const char *taken[2], *missed[2];
};

/* Compilers treat these as conditions, although the source has none that is true or false. */
static const struct wording of_case = {{"taken", "other cases"},
				       {"never taken", "no other case taken"}};
static const struct wording of_switch = {{"matched no case", "matched a case"},
					 {"always matched a case", "never matched a case"}};
static const struct wording of_range_loop = {{"ran its body", "finished"},
					     {"never ran its body", "never finished"}};
static const struct wording of_condition = {{"true", "false"}, {"never true", "never false"}};

static bool
starts_with_word(struct span text, struct span word)
{
	return span_skip(&text, word) && !(text.len && is_name_byte(text.ptr[0]));
}

static const struct wording *
wording_of(const struct file_view *view, const struct cov_outcome *outcome)
{
	const struct span line = source_text_line(&view->text, outcome->line);

	if (outcome->column > line.len)
		return &of_condition;

	const struct span text = span_after(line, outcome->column - 1);
	struct span before = span_trim_end(span_between(line.ptr, text.ptr));

	if (starts_with_word(text, SPAN("case")) || starts_with_word(text, SPAN("default")))
		return &of_case;
	if (text.ptr[0] == ':' && !span_starts(text, SPAN("::")))
		return &of_range_loop;
	if (!span_ends(before, SPAN("(")))
		return &of_condition;
	before.len--;
	return span_ends(span_trim_end(before), SPAN("switch")) &&
		       span_starts(span_after(text, condition_length(text)), SPAN(")"))
		   ? &of_switch
		   : &of_condition;
}

static bool
same_condition(const struct cov_outcome *a, const struct cov_outcome *b)
{
	return cov_outcome_has_column(a) && a->column == b->column && a->index / 2 == b->index / 2;
}

/* Shows the text of the condition that an outcome belongs to. Returns false if there is none. */
static bool
put_condition_text(const struct file_view *view, const struct cov_outcome *outcome)
{
	const struct keyed wanted = {cov_position(outcome->line, outcome->column), NULL};
	const struct keyed *found = view->conditions.len
					? bsearch(&wanted, view->conditions.items,
						  view->conditions.len, sizeof wanted, compare_keys)
					: NULL;

	if (found)
		return html_put_range_text(view, found->item);

	const struct span line = source_text_line(&view->text, outcome->line);
	struct span text = span_after(line, MIN(line.len, outcome->column - 1));

	text.len = condition_length(text);
	return html_put_range_text(
	    view, &(struct cov_range){outcome->line, outcome->column, outcome->line,
				      outcome->column + (uint32_t)span_trim_end(text).len});
}

/* A macro can hold several conditions, which are then numbered. */
static void
put_condition_name(const struct file_view *view, const struct cov_line *line, uint32_t index,
		   const struct wording *wording)
{
	const struct cov_outcome *outcome = &line->outcomes[index];
	bool is_one_of_several = outcome->index >= 2;

	if (wording == &of_range_loop) {
		buf_puts(view->out, "the loop");
		return;
	}
	for (uint32_t i = index + 1; i < MIN(index + 3, line->noutcomes); i++)
		is_one_of_several |=
		    line->outcomes[i].column == outcome->column && line->outcomes[i].index >= 2;
	if (is_one_of_several) {
		buf_puts(view->out, "condition ");
		buf_decimal(view->out, outcome->index / 2 + 1);
		buf_puts(view->out, " of ");
	}
	if (!put_condition_text(view, outcome))
		buf_puts(view->out, is_one_of_several ? "a macro" : "a condition");
}

/* The other outcome of the same condition, if it is the next in the line. */
static const struct cov_outcome *
partner_of(const struct cov_line *line, uint32_t index)
{
	const struct cov_outcome *outcome = &line->outcomes[index];

	return index + 1 < line->noutcomes && same_condition(outcome, outcome + 1) ? outcome + 1
										   : NULL;
}

/* Says what is missing from the condition that starts at an outcome, or returns NULL. */
static const char *
shortfall_of(const struct wording *wording, const struct cov_outcome *first,
	     const struct cov_outcome *second)
{
	if (first->count)
		return second && !second->count ? wording->missed[1] : NULL;
	return second && !second->count ? "never reached" : wording->missed[first->index % 2];
}

static void
put_shortfalls(const struct file_view *view, const struct cov_line *line)
{
	const bool has_several =
	    !same_condition(line->outcomes, &line->outcomes[line->noutcomes - 1]);
	const char *separator = "";

	for (uint32_t i = 0; i < line->noutcomes; i += partner_of(line, i) ? 2 : 1) {
		const struct wording *wording = wording_of(view, &line->outcomes[i]);
		const char *shortfall =
		    shortfall_of(wording, &line->outcomes[i], partner_of(line, i));

		if (!shortfall)
			continue;
		buf_puts(view->out, separator);
		if (has_several) {
			put_condition_name(view, line, i, wording);
			buf_puts(view->out, wording == &of_case ? ": " : " ");
		}
		buf_puts(view->out, shortfall);
		separator = ", ";
	}
}

static void
put_branch_amount(struct buf *out, uint32_t number, const char *adjective)
{
	html_put_number(out, number);
	buf_puts(out, adjective);
	buf_puts(out, number == 1 ? " branch" : " branches");
}

void
html_put_branch_hint(const struct file_view *view, const struct cov_line *line)
{
	struct buf *out = view->out;
	uint32_t missed = 0, exceptions = 0;
	bool has_names = true;

	for (uint32_t i = 0; i < line->noutcomes; i++) {
		const struct cov_outcome *outcome = &line->outcomes[i];

		missed += !outcome->count;
		exceptions += !outcome->count && outcome->is_throw;
		has_names &= cov_outcome_has_column(outcome);
	}
	if (!missed)
		return;
	buf_puts(out, " <em>");
	if (has_names && missed <= NAMED_IN_HINT) {
		put_shortfalls(view, line);
	} else {
		if (missed > exceptions)
			put_branch_amount(out, missed - exceptions, "");
		if (missed > exceptions && exceptions)
			buf_puts(out, " and ");
		if (exceptions)
			put_branch_amount(out, exceptions, " exception");
		buf_puts(out, " never taken");
	}
	buf_puts(out, "</em>");
}

static void
put_outcome(struct buf *out, const struct wording *wording, unsigned side, uint64_t count)
{
	buf_puts(out, count ? " <span>" : " <strong>");
	buf_puts(out, count ? wording->taken[side] : wording->missed[side]);
	if (count) {
		buf_putc(out, ' ');
		html_put_number(out, count);
	}
	buf_puts(out, count ? "&times;</span>" : "</strong>");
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
		const struct cov_outcome *outcome = &line->outcomes[i];

		buf_puts(out, "<li><span>");
		if (cov_outcome_has_column(outcome)) {
			const struct wording *wording = wording_of(view, outcome);

			put_condition_name(view, line, i, wording);
			buf_puts(out, "</span>");
			put_outcome(out, wording, outcome->index % 2, outcome->count);
			if (partner_of(line, i))
				put_outcome(out, wording, 1, line->outcomes[++i].count);
		} else {
			buf_puts(out, outcome->is_throw ? "exception</span>" : "branch</span>");
			put_outcome(out, &of_case, 0, outcome->count);
		}
		buf_puts(out, "</li>");
	}
	buf_puts(out, "</ul></details>");
}
