#include "formats/lcov/section.h"

/* The line of an FN, or the count of an FNDA. */
struct mention {
	uint64_t value;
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
append(struct mention_list *list, uint64_t value, struct arena *arena)
{
	struct mention *mention = arena_alloc(arena, sizeof *mention);

	*mention = (struct mention){.value = value};
	*(list->last ? &list->last->next : &list->first) = mention;
	list->last = mention;
}

void
lcov_section_add_start(struct lcov_section *section, struct span name, uint32_t line)
{
	append(&find_function(section, name)->starts, line, &section->arena);
}

void
lcov_section_add_calls(struct lcov_section *section, struct span name, uint64_t count)
{
	append(&find_function(section, name)->calls, count, &section->arena);
}

/* Counts that outnumber the starts go to the last start, or to line 0 if there is none. */
static void
add_entries(struct cov_lines *lines, const struct function_name *function)
{
	const struct mention *start = function->starts.first, *calls = function->calls.first;
	uint32_t line = 0;

	while (start || calls) {
		line = start ? (uint32_t)start->value : line;
		*ARRAY_PUSH(lines->entries) =
		    (struct cov_entry){line, .count = calls ? calls->value : 0, .name = function->name};
		start = start ? start->next : NULL;
		calls = calls ? calls->next : NULL;
	}
}

void
lcov_section_emit(struct lcov_section *section, struct sink sink)
{
	struct cov_line_pass pass = {.lines = &section->lines};

	for (size_t i = 0; i < section->functions.len; i++)
		add_entries(&section->lines, section->functions.items[i]);
	section->lines.keeps_uncounted = true;
	cov_lines_finish(&section->lines);
	while (cov_line_pass_next(&pass)) {
		struct record *record =
		    line_record_make(&section->maker, section->path, &pass.line);

		if (!pass.has_count)
			record->type.kind = KIND_UNCOUNTED;
		sink_emit(sink, record);
	}
	section->path.len = section->functions.len = 0;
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
