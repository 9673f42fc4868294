#include "formats/lcov/section.h"

#include "base/sort.h"
#include "coverage/numberings.h"
#include "formats/lcov/makers.h"

/* The lines of an FN, or the count of an FNDA. */
struct mention {
	uint64_t value;
	uint32_t last_line;
	struct mention *next;
};

struct mention_list {
	struct mention *first, *last;
};

struct function_name {
	struct span name;
	struct mention_list starts, calls;
};

static struct function_name *
find_function(struct lcov_section *section, struct span name)
{
	struct function_name *function = map_get_text(&section->functions_by_name, name);

	if (function)
		return function;
	function = arena_alloc(&section->arena, sizeof *function);
	*function = (struct function_name){.name = arena_span(&section->arena, name)};
	map_put_text(&section->functions_by_name, function);
	*ARRAY_PUSH(section->functions) = function;
	return function;
}

static void
append(struct mention_list *list, struct mention value, struct arena *arena)
{
	struct mention *mention = arena_alloc(arena, sizeof *mention);

	*mention = value;
	*(list->last ? &list->last->next : &list->first) = mention;
	list->last = mention;
}

void
lcov_section_add_start(struct lcov_section *section, struct span name, uint32_t line,
		       uint32_t last_line)
{
	append(&find_function(section, name)->starts,
	       (struct mention){.value = line, .last_line = last_line}, &section->arena);
}

void
lcov_section_add_calls(struct lcov_section *section, struct span name, uint64_t count)
{
	append(&find_function(section, name)->calls, (struct mention){.value = count},
	       &section->arena);
}

/*
 * Counts that outnumber the starts go to the last start, or to line 0 if there is none. Functions
 * that share a name and have no last lines get column 1, so that no report takes them for one.
 */
static void
add_entries(struct cov_lines *lines, const struct function_name *function)
{
	const struct mention *start = function->starts.first, *calls = function->calls.first;
	const bool has_namesake = start && start->value != function->starts.last->value;
	struct cov_entry entry = {.name = function->name};

	while (start || calls) {
		if (start) {
			entry.line = (uint32_t)start->value;
			entry.last_line = start->last_line;
			entry.name_column = has_namesake && !start->last_line;
			start = start->next;
		}
		entry.count = calls ? calls->value : 0;
		calls = calls ? calls->next : NULL;
		*ARRAY_PUSH(lines->entries) = entry;
	}
}

static int
compare_blocks(const void *a, const void *b)
{
	const struct cov_outcome *left = a, *right = b;

	return COMPARE(cov_position(left->line, left->column),
		       cov_position(right->line, right->column));
}

/* A described branch takes the next number in its block. */
static void
number_described(struct cov_outcome *outcomes, size_t count)
{
	sort_stable(outcomes, count, sizeof *outcomes, compare_blocks);
	for (size_t i = 0; i < count; i++)
		if (outcomes[i].index == LCOV_DESCRIBED)
			outcomes[i].index = i && !compare_blocks(&outcomes[i - 1], &outcomes[i])
						? outcomes[i - 1].index + 1
						: 0;
}

/* llvm-cov numbers a line's outcomes from 0, and makes each two of them a block. */
static bool
are_pairs(const struct cov_outcome *outcomes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (outcomes[i].index != i || outcomes[i].column != i / 2)
			return false;
	return count % 2 == 0;
}

/* How many outcomes are on the line of the first. */
static size_t
count_on_line(const struct cov_outcome *first, const struct cov_outcome *end)
{
	const struct cov_outcome *at = first;

	while (at < end && at->line == first->line)
		at++;
	return (size_t)(at - first);
}

/*
 * A tracefile does not say who numbered its branches, but its numbers and order show it. lcov
 * gives all arcs the block 0, and prof-fmt gives a condition its column, which is never 0.
 */
static void
give_numberings(struct cov_outcome *outcomes, const struct cov_outcome *end, bool has_llvm_order)
{
	size_t count;

	for (const struct cov_outcome *line = outcomes; has_llvm_order && line < end;
	     line += count) {
		count = count_on_line(line, end);
		has_llvm_order = line->column || are_pairs(line, count);
	}
	for (struct cov_outcome *line = outcomes; line < end; line += count) {
		count = count_on_line(line, end);

		/* Columns and arcs are right as they are. */
		if (has_llvm_order ? line->column : !line[count - 1].column)
			continue;
		for (size_t i = 0; i < count; i++)
			line[i].column = cov_column_of_block(
			    has_llvm_order ? COV_LLVM_PAIRS : COV_BLOCKS, line[i].column);
	}
}

void
lcov_section_emit(struct lcov_section *section, struct sink sink)
{
	struct cov_lines *lines = &section->lines;
	struct cov_line_pass pass = {.lines = lines};

	for (size_t i = 0; i < section->functions.len; i++)
		add_entries(lines, section->functions.items[i]);
	if (section->seen.described_branch)
		number_described(lines->outcomes.items, lines->outcomes.len);
	lines->keeps_uncounted = true;
	cov_lines_finish(lines);

	const struct span makers = lcov_apply_throws(lines, section->seen.makers);

	give_numberings(lines->outcomes.items, lines->outcomes.items + lines->outcomes.len,
			section->seen.early_function_total && !section->seen.test_name &&
			    !section->seen.line_after_branch);
	lcov_apply_makers(lines, makers);
	for (struct record *record;
	     (record = line_record_next(&section->maker, section->path, &pass));)
		sink_emit(sink, record);
}

void
lcov_section_clear(struct lcov_section *section)
{
	section->path.len = section->functions.len = 0;
	section->seen = (struct lcov_seen){0};
	cov_lines_clear(&section->lines);
	map_free(&section->functions_by_name);
	arena_reset(&section->arena);
}

void
lcov_section_free(struct lcov_section *section)
{
	cov_lines_free(&section->lines);
	arena_free(&section->arena);
	map_free(&section->functions_by_name);
	free(section->functions.items);
	line_record_maker_free(&section->maker);
}
