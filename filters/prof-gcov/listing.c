/* A .gcov file: each line of a source after its count, and under it what the options ask for. */
#include <inttypes.h>
#include <math.h>

#include "report.h"

#define HEADER "        -:    0:"
#define RULE "------------------\n"
#define STYLED(style, text) "\033[" style "m\033[K" text "\033[m\033[K"

enum { COUNT_WIDTH = 9, MARK_WIDTH = 5, NUMBER_WIDTH = 5 };

struct lister {
	struct buf *out;
	const struct request *request;
	struct style style;
	const struct gcov_source *source;
	ARRAY(struct span) text; /* the source's lines */
};

/* Pads what was appended from start on, with blanks on its left. */
static void
align_right(struct buf *out, size_t start, size_t width)
{
	const size_t len = out->len - start;

	if (len >= width)
		return;
	buf_extend(out, width - len);
	memmove(out->data + start + width - len, out->data + start, len);
	memset(out->data + start, ' ', width - len);
}

static ALWAYS_INLINE void
put_number(struct buf *out, uint32_t number, size_t width)
{
	char *to = memset(buf_reserve(out, width + DECIMAL_MAX), ' ', width);

	for (uint32_t least = 10; width > 1 && number >= least; least *= 10)
		width--;
	buf_commit(out, print_decimal(to + width - 1, number));
}

static void
start_style(struct buf *out, const char *style)
{
	buf_printf(out, "\033[%sm\033[K", style);
}

static void
end_style(struct buf *out)
{
	buf_puts(out, "\033[m\033[K");
}

static void
put_count(const struct lister *lister, int64_t count)
{
	const char *unit = "kMGTPE";
	uint64_t size = 1000;

	if (count < 1000 || !lister->request->human_readable) {
		buf_signed(lister->out, count);
		return;
	}
	for (; unit[1] && (uint64_t)count + size / 2 >= 1000 * size; size *= 1000)
		unit++;
	if (lister->style.has_whole_units)
		buf_printf(lister->out, "%" PRIu64 "%c", ((uint64_t)count + size / 2) / size,
			   *unit);
	else
		buf_printf(lister->out, "%.1f%c", (double)((float)count / (float)size), *unit);
}

/* Rounds to a whole percentage, but not to 0 or 100 unless that is exact. */
static float
round_inwards(float percent, int64_t part, int64_t whole)
{
	const float rounded = floorf(percent + 0.5F);

	return part && rounded <= 0 ? 1 : part != whole && rounded >= 100 ? 99 : rounded;
}

static void
put_percent(const struct lister *lister, int64_t part, int64_t whole, bool is_branch)
{
	float percent = whole ? 100.0F * (float)part / (float)whole : 0;

	if (lister->style.is_llvm) {
		const struct ratio share = {100, whole ? (uint64_t)whole : UINT64_MAX};

		percent = (float)(is_branch ? scale_nearest : scale_down)((uint64_t)part, share);
		percent = is_branch ? round_inwards(percent, part, whole)
				    : MAX(percent, (float)(part && whole));
	} else if (lister->style.rounds_away_from_ends && whole && part > whole) {
		buf_puts(lister->out, "NAN %");
		return;
	} else if (lister->style.rounds_away_from_ends) {
		percent = round_inwards(whole ? (float)part / (float)whole * 100 : 0, part, whole);
	} else if (percent > 0 && percent < 0.5F) {
		percent = 1;
	}
	if (signbit(percent))
		buf_putc(lister->out, '-');
	buf_decimal(lister->out, (uint64_t)MIN(rintf(fabsf(percent)), 1e19F));
	buf_putc(lister->out, '%');
}

/* Writes the first column. Five of the mark stand for a count of 0. */
static void
put_count_column(const struct lister *lister, const struct line *line, char mark)
{
	const bool is_partial = line->has_unrun_block && lister->style.marks_partial_lines;
	const bool is_coloured = lister->request->colours && (line->count <= 0 || is_partial);
	struct buf *out = lister->out;

	if (is_coloured)
		start_style(out, line->count > 0 ? "45;37" : line->is_ordinary ? "41;37" : "46;37");

	const size_t start = out->len;

	if (line->count > 0) {
		put_count(lister, line->count);
	} else if (is_coloured) {
		buf_putc(out, '0');
	} else {
		buf_fill(out, ' ', COUNT_WIDTH - MARK_WIDTH);
		buf_fill(out, mark, MARK_WIDTH);
	}
	if (line->count > 0 && is_partial && !is_coloured)
		buf_putc(out, '*');
	align_right(out, start, COUNT_WIDTH);
	if (is_coloured)
		end_style(out);
	buf_putc(out, ':');
}

static void
put_hot_number(const struct lister *lister, uint32_t number, int64_t count)
{
	const int64_t hottest = lister->source->hottest;

	if (count > hottest / 10)
		start_style(lister->out, count > hottest / 2   ? "41"
					 : count > hottest / 5 ? "43"
							       : "42");
	put_number(lister->out, number, NUMBER_WIDTH);
	end_style(lister->out);
}

static void
put_block(const struct lister *lister, const struct block *block, uint32_t number, uint32_t index)
{
	/* gcov's colours for blocks are the other way round from those for lines. */
	const struct line line = {.count = block->count, .is_ordinary = block->is_exceptional};
	struct buf *out = lister->out;

	put_count_column(lister, &line, block->is_exceptional || lister->style.is_llvm ? '$' : '%');
	put_number(out, number, NUMBER_WIDTH);
	buf_puts(out, "-block ");
	if (lister->style.numbers_blocks_by_id)
		buf_decimal(out, block->id);
	else
		put_number(out, index, 2);
	if (lister->request->verbose)
		buf_printf(out, " (BB %" PRIu32 ")", block->id);
	buf_putc(out, '\n');
}

static void
put_arc(const struct lister *lister, const struct block *block, const struct arc *arc,
	uint32_t index)
{
	const bool is_call = arc->role == ROLE_CALL, is_branch = arc->role == ROLE_BRANCH;
	const int64_t count = is_call ? call_returns(block, arc) : arc->count;
	struct buf *out = lister->out;

	buf_put(out, is_call	 ? SPAN("call   ")
		     : is_branch ? SPAN("branch ")
				 : SPAN("unconditional "));
	put_number(out, index, 2);
	buf_put(out, !block->count ? SPAN(" never executed")
		     : is_call	   ? SPAN(" returned ")
				   : SPAN(" taken "));
	if (block->count && lister->request->branch_counts)
		put_count(lister, count);
	else if (block->count)
		put_percent(lister, count, block->count, true);
	if (is_branch && !lister->style.is_llvm &&
	    (block->count || lister->style.marks_unrun_branches))
		buf_put(out, arc->falls_through ? SPAN(" (fallthrough)")
			     : arc->is_throw	? SPAN(" (throw)")
						: SPAN(""));
	if (is_branch && lister->request->verbose)
		buf_printf(out, " (BB %" PRIu32 ")", arc->to);
	buf_putc(out, '\n');
}

static void
put_condition(struct buf *out, const struct condition *condition)
{
	buf_printf(out, "condition outcomes covered %" PRIu32 "/%" PRIu32 "\n",
		   outcomes_covered(condition), 2 * condition->nterms);
	for (uint32_t term = 0; term < condition->nterms; term++) {
		const bool as_true = condition->as_true >> term & 1;
		const bool as_false = condition->as_false >> term & 1;

		if (!as_true || !as_false)
			buf_printf(out, "condition %2" PRIu32 " not covered (%s)\n", term,
				   as_true    ? "false"
				   : as_false ? "true"
					      : "true false");
	}
}

/* Conditions follow their own blocks if those are listed, and otherwise all the branches. */
static void
put_details(const struct lister *lister, const struct line *line)
{
	const struct request *request = lister->request;
	uint32_t nblocks = 0, narcs = 0;

	for (const struct block *block = line->blocks; block; block = block->next) {
		if (request->blocks && !block->follows_call)
			put_block(lister, block, line->number, nblocks++);
		for (uint32_t i = 0; request->branches && i < block->narcs; i++) {
			const struct arc *arc = &block->arcs[i];

			if (arc->role == ROLE_JUMP ? request->unconditional
						   : arc->role != ROLE_RETURN)
				put_arc(lister, block, arc, narcs++);
		}
		if (request->conditions && request->blocks && block->condition)
			put_condition(lister->out, block->condition);
	}
	for (const struct block *block = line->blocks; block; block = block->next)
		if (request->conditions && !request->blocks && block->condition)
			put_condition(lister->out, block->condition);
}

/* line is NULL if there is no code on it. */
static void
put_line(const struct lister *lister, uint32_t number, const struct line *line, bool may_be_hot)
{
	struct buf *out = lister->out;

	if (line)
		put_count_column(lister, line, line->is_ordinary ? '#' : '=');
	else
		buf_puts(out, "        -:");
	if (lister->request->hotness && lister->source->hottest && may_be_hot)
		put_hot_number(lister, number, line ? line->count : 0);
	else
		put_number(out, number, NUMBER_WIDTH);
	buf_putc(out, ':');
	buf_put(out, lister->text.items[number - 1]);
	buf_putc(out, '\n');
	if (line)
		put_details(lister, line);
}

static void
put_function(const struct lister *lister, const struct function *function)
{
	struct buf *out = lister->out;

	if (!lister->request->branches)
		return;
	buf_puts(out, "function ");
	buf_put(out, function_name(function, lister->request));
	buf_puts(out, " called ");
	put_count(lister, function->calls);
	buf_puts(out, " returned ");
	put_percent(lister, function->returns, function->calls, false);
	buf_puts(out, " blocks executed ");
	put_percent(lister, function->blocks_run, function->nblocks, false);
	buf_putc(out, '\n');
}

/* Returns the line at *next, and moves on, if it has this number. */
static const struct line *
take_line(const struct line *lines, size_t count, size_t *next, uint32_t number)
{
	return *next < count && lines[*next].number == number ? &lines[(*next)++] : NULL;
}

static void
put_instance(const struct lister *lister, const struct function *function)
{
	const size_t last = MIN(function->last_line, lister->text.len);
	struct buf *out = lister->out;
	size_t next = 0;

	buf_puts(out, RULE);
	if (lister->request->colours)
		start_style(out, "36");
	buf_put(out, function_name(function, lister->request));
	if (lister->request->colours)
		end_style(out);
	buf_puts(out, ":\n");
	put_function(lister, function);
	for (uint32_t number = function->first_line; number <= last; number++)
		put_line(lister, number,
			 take_line(function->lines, function->nlines, &next, number), true);
}

/* The last line at which gcov looks for functions and instances. */
static uint32_t
find_end_of_code(const struct lister *lister)
{
	const struct gcov_source *source = lister->source;
	uint32_t end = source->nlines ? source->lines[source->nlines - 1].number : 0;

	for (size_t i = 0; lister->style.lists_last_instances && i < source->functions.len; i++)
		end = MAX(end, source->functions.items[i]->last_line);
	return end;
}

/* Functions that start on one line. */
struct group {
	struct function *const *functions;
	size_t count;
	uint32_t last_line;
};

static struct group
take_group(const struct gcov_source *source, size_t *next, uint32_t number)
{
	struct function *const *functions = source->functions.items;
	struct group group = {0};

	while (*next < source->functions.len && functions[*next]->first_line < number)
		++*next;
	for (; *next < source->functions.len && functions[*next]->first_line == number; ++*next) {
		group.functions = group.count++ ? group.functions : &functions[*next];
		group.last_line = MAX(group.last_line, functions[*next]->last_line);
	}
	return group;
}

/*
 * Instances are listed after the last line of any of them, and until then no other function is
 * announced. With --include or --exclude, lines outside the remaining functions are left out.
 */
static void
put_lines(const struct lister *lister)
{
	const struct gcov_source *source = lister->source;
	const uint32_t end_of_code = find_end_of_code(lister);
	uint32_t last_shown = lister->request->filters.len ? 0 : UINT32_MAX;
	size_t next_line = 0, next_function = 0;
	struct group pending = {0};

	for (uint32_t number = 1; number <= lister->text.len; number++) {
		const struct line *line =
		    take_line(source->lines, source->nlines, &next_line, number);
		const struct group group = take_group(source, &next_function, number);

		if (group.count && !pending.count && number <= end_of_code) {
			if (group.functions[0]->is_instance)
				pending = group;
			for (size_t i = 0; i < group.count && !pending.count; i++)
				put_function(lister, group.functions[i]);
			if (lister->request->filters.len)
				last_shown = group.last_line;
		}
		if (number <= last_shown)
			put_line(lister, number, line, number <= end_of_code);
		if (number == pending.last_line && number <= end_of_code) {
			for (size_t i = 0; i < pending.count; i++)
				put_instance(lister, pending.functions[i]);
			buf_puts(lister->out, RULE);
			pending = (struct group){0};
		}
	}
}

static void
put_header(const struct lister *lister, const struct report *report)
{
	const struct object *object = report->objects.items[0];
	uint64_t programs = 0;
	struct buf *out = lister->out;

	if (lister->request->colours)
		buf_printf(out, HEADER "Colorization: profile count: %s %s %s\n",
			   STYLED("46", "zero coverage (exceptional)"),
			   STYLED("41", "zero coverage (unexceptional)"),
			   STYLED("45", "unexecuted block"));
	if (lister->request->hotness)
		buf_printf(out, HEADER "Colorization: line numbers: hotness: %s %s %s\n",
			   STYLED("41", "> 50%"), STYLED("43", "> 20%"), STYLED("42", "> 10%"));
	buf_printf(out, HEADER "Source:%s\n", lister->source->shown.ptr);
	if (lister->request->operands.count == 1 || lister->style.is_llvm)
		buf_printf(out, HEADER "Graph:%s\n" HEADER "Data:%s\n" HEADER "Runs:%" PRIu64 "\n",
			   object->notes_path, object->has_data ? object->data_path : "-",
			   object->runs);
	for (size_t i = 0; i < report->objects.len; i++)
		programs += report->objects.items[i]->programs;
	if (lister->style.counts_programs)
		buf_printf(out, HEADER "Programs:%" PRIu64 "\n", programs);
}

void
listing_put(struct buf *out, const struct report *report, const struct gcov_source *source,
	    struct span text, bool is_newer)
{
	struct lister lister = {out, report->request, report->style, .source = source};

	while (text.len && lister.text.len < UINT32_MAX - 1)
		*ARRAY_PUSH(lister.text) = span_cut(&text, '\n');
	put_header(&lister, report);
	if (is_newer)
		buf_puts(out, HEADER "Source is newer than graph\n");
	put_lines(&lister);
	free(lister.text.items);
}
