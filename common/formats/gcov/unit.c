/*
 * Functions that start on the same line, as the instances of a template do, each count their lines
 * apart and number their branches from 0. The results are then added.
 */
#include "formats/gcov/unit.h"

#include "base/sort.h"
#include "coverage/decision-field.h"
#include "coverage/source-path.h"
#include "formats/gcov/directory.h"
#include "io/file-path.h"

/* A file's name as the compiler wrote it. Several may clean up to the path of one source. */
struct source_spelling {
	struct span name;
	struct unit_source *source;
};

/* What one function has on a line. */
struct unit_line {
	struct unit_source *source;
	uint32_t number;
	uint32_t first_outcome, noutcomes; /* in the unit's outcomes, which have no index yet */
	bool is_apart;			   /* from what other functions have there */
	struct line_count count;
};

/* The function being counted. */
struct scope {
	const struct gcno_function *function;
	counted_file_list files;
};

static struct unit_source *
add_source(struct gcov_unit *unit, struct span name)
{
	unit->path.len = 0;
	source_path_resolve(&unit->path, buf_view(&unit->directory), name);

	const struct span path = unit->path.len ? buf_view(&unit->path) : SPAN("<unknown>");
	struct unit_source *source = map_get_text(&unit->sources_by_path, path);

	if (!source) {
		source = arena_alloc(&unit->arena, sizeof *source);
		*source = (struct unit_source){.path = arena_span(&unit->arena, path),
					       .index = (uint32_t)unit->sources.len};
		map_put_text(&unit->sources_by_path, source);
		*ARRAY_PUSH(unit->sources) = source;
	}
	source->is_guessed |= unit->is_directory_guessed && !path_is_absolute(name);
	return source;
}

static void *
find_source(void *context, struct span name)
{
	struct gcov_unit *unit = context;
	struct source_spelling *spelling = map_get_text(&unit->spellings, name);

	if (!spelling) {
		spelling = arena_alloc(&unit->arena, sizeof *spelling);
		*spelling = (struct source_spelling){name, add_source(unit, name)};
		map_put_text(&unit->spellings, spelling);
	}
	return spelling->source;
}

static uint64_t
at_least_zero(struct gcov_unit *unit, uint64_t count)
{
	unit->has_negative_counts |= count > INT64_MAX;
	return count > INT64_MAX ? 0 : count;
}

/* A block that has more than one real way out branches. */
static void
add_branches(struct gcov_unit *unit, uint32_t block)
{
	const struct gcno_arc *arcs = unit->graph.arcs.items;
	const uint32_t first = unit->graph.first_arc.items[block];
	const uint32_t end = unit->graph.first_arc.items[block + 1];
	const uint32_t real = gcno_count_real_arcs(&unit->graph, block);

	for (uint32_t at = first; at < end && real > 1; at++)
		if (!(arcs[at].flags & ARC_FAKE))
			*ARRAY_PUSH(unit->outcomes) = (struct cov_outcome){
			    .column = unit->notes.is_clang ? COV_CLANG_ARCS : COV_GCC_ARCS,
			    .is_throw = real < end - first && !(arcs[at].flags & ARC_FALLS_THROUGH),
			    .count = unit->flow.arcs.items[at]};
}

/* Whether some run showed an outcome to decide. Each term has two, and true comes first. */
static bool
was_shown(const struct scope *scope, uint32_t decision, uint32_t outcome)
{
	const uint64_t place = place_of(scope->function->ident, 2 * decision + outcome % 2);

	for (size_t i = 0; i < scope->files.len; i++) {
		const uint64_t *mask = map_get_id(&scope->files.items[i]->conditions, place);

		if (mask && *mask >> outcome / 2 & 1)
			return true;
	}
	return false;
}

/*
 * A function's decisions of one size on one line number their outcomes on, as lcov needs. Without
 * arcs, those outcomes also serve as the branches.
 */
static void
add_decision(struct gcov_unit *unit, const struct scope *scope, const struct unit_line *line,
	     uint32_t block)
{
	const struct gcno_condition *decision = map_get_id(&unit->decisions_by_block, block);

	if (!decision)
		return;

	const uint32_t index = (uint32_t)(decision - unit->graph.conditions.items);
	const uint32_t function = cov_function_number(scope->function->name);
	const uint64_t key = place_of(line->source->index << 7 | decision->nterms, line->number);
	uint32_t *first = map_get_id(&unit->terms_so_far, key);

	if (!first)
		map_put_id(&unit->terms_so_far, key,
			   first = arena_array(&unit->arena, 1, sizeof *first));
	for (uint32_t outcome = 0; outcome < 2 * decision->nterms; outcome++) {
		const bool count = was_shown(scope, index, outcome);

		*ARRAY_PUSH(line->source->lines.conditions) = (struct cov_field){
		    line->number, TAG_CONDITION, place_of(decision->nterms, 2 * *first + outcome),
		    count, .function = function};
		if (unit->lacks_arcs)
			*ARRAY_PUSH(unit->outcomes) =
			    (struct cov_outcome){.column = COV_GCC_CONDITIONS, .count = count};
	}
	*first += decision->nterms;
}

static void
index_decisions(struct gcov_unit *unit)
{
	map_free(&unit->decisions_by_block);
	map_free(&unit->terms_so_far);
	for (size_t i = 0; i < unit->graph.conditions.len; i++)
		map_set_id(&unit->decisions_by_block, unit->graph.conditions.items[i].block,
			   &unit->graph.conditions.items[i]);
}

/* Returns what the function has on one of the placement's lines. */
static struct unit_line
describe_line(struct gcov_unit *unit, const struct scope *scope, size_t index)
{
	const struct placed_line *placed = &unit->placement.lines.items[index];
	struct unit_line line = {placed->file, placed->number, (uint32_t)unit->outcomes.len,
				 .count = placed->count};

	for (uint32_t i = 0; i < placed->nblocks; i++) {
		const uint32_t block = unit->placement.blocks.items[placed->first_block + i];

		if (!unit->lacks_arcs && placement_shows(&unit->placement, index, block))
			add_branches(unit, block);
		if (unit->graph.conditions.len)
			add_decision(unit, scope, &line, block);
	}
	line.noutcomes = (uint32_t)unit->outcomes.len - line.first_outcome;
	return line;
}

/* Gives a line's outcomes to its source, numbered from an index on. Returns the next index. */
static uint32_t
number_outcomes(struct gcov_unit *unit, const struct unit_line *line, uint32_t index)
{
	for (uint32_t i = 0; i < line->noutcomes; i++, index++) {
		const struct cov_outcome *outcome = &unit->outcomes.items[line->first_outcome + i];

		if (!outcome->is_throw || !unit->omits_throws)
			*ARRAY_PUSH(line->source->lines.outcomes) = (struct cov_outcome){
			    line->number, outcome->column, index, outcome->is_throw,
			    at_least_zero(unit, outcome->count)};
	}
	return index;
}

/* Makes one line of what several functions have on it. */
static void
join_line(struct gcov_unit *unit, const struct keyed *parts, size_t nparts)
{
	const struct unit_line *line = parts->item;
	struct line_count shared = {0};
	uint64_t apart = 0;
	uint32_t index = 0;

	for (size_t i = 0; i < nparts; i++) {
		const struct unit_line *part = parts[i].item;

		if (part->is_apart) {
			apart = saturating_add(apart, at_least_zero(unit, part->count.value));
			number_outcomes(unit, part, 0);
		} else {
			line_count_add(&shared, part->count);
			index = number_outcomes(unit, part, index);
		}
	}
	line->source->lines.keeps_uncounted = unit->lacks_arcs;
	if (!unit->lacks_arcs)
		*ARRAY_PUSH(line->source->lines.lines) = (struct cov_line){
		    line->number,
		    .count = saturating_add(apart, at_least_zero(unit, shared.value))};
}

static void
join_lines(struct gcov_unit *unit)
{
	const size_t count = unit->lines.len;
	struct keyed *order = xmalloc_array(count, sizeof *order);

	for (size_t i = 0; i < count; i++) {
		struct unit_line *line = &unit->lines.items[i];

		order[i] = (struct keyed){place_of(line->source->index, line->number), line};
	}
	sort_keyed(order, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		join_line(unit, order + first, end - first);
	}
	free(order);
}

/* Sums the function's counters over the files. *sum is NULL if it never ran. */
static bool
gather_counters(struct gcov_unit *unit, const struct gcno_function *function,
		counted_file_list files, const uint64_t **sum, struct error *error)
{
	const uint32_t count = unit->graph.ncounters;

	*sum = NULL;
	for (size_t i = 0; i < files.len; i++) {
		const struct counted_function *counted =
		    map_get_id(&files.items[i]->functions, function->ident);

		if (counted && (counted->checksums != function->checksums ||
				counted->ncounts != (unit->lacks_arcs ? 0 : count)))
			return fail(error,
				    "%.*s: mismatch: %.*s has other checksums or counters for it",
				    SPAN_BRIEF(function->name), SPAN_BRIEF(files.items[i]->path));
		if (!counted || !counted->counts)
			continue;
		ARRAY_RESERVE(unit->counters, count);
		for (uint32_t c = 0; c < count; c++)
			unit->counters.items[c] =
			    saturating_add(*sum ? unit->counters.items[c] : 0, counted->counts[c]);
		*sum = unit->counters.items;
	}
	return true;
}

/* Counts how many functions start at each place. */
static void
count_starts(struct gcov_unit *unit)
{
	for (size_t i = 0; i < unit->notes.functions.len; i++) {
		const struct gcno_function *function = &unit->notes.functions.items[i];
		const struct unit_source *source = find_source(unit, function->file);
		const uint64_t start = place_of(source->index, function->first_line);
		size_t *count = map_get_id(&unit->starts, start);

		if (!count)
			map_put_id(&unit->starts, start,
				   count = arena_array(&unit->arena, 1, sizeof *count));
		*count += !function->is_artificial;
	}
}

/* GCC writes a function's lines after its arcs, and they always include its first line. */
static bool
lacks_its_lines(const struct gcov_unit *unit, const struct gcno_function *function)
{
	return !unit->notes.is_clang && function->graph_end == unit->notes.bytes.len &&
	       function->first_line && unit->graph.runs.len == 0;
}

/* A function that a macro made ends where it starts, and its name is nowhere in the source. */
static uint32_t
name_column(const struct gcno_function *function)
{
	const bool is_from_macro = function->last_line == function->first_line &&
				   function->last_column == function->first_column;

	return is_from_macro ? 0 : function->first_column;
}

static bool
count_function(struct gcov_unit *unit, uint32_t index, counted_file_list files, struct error *error)
{
	const struct gcno_function *function = &unit->notes.functions.items[index];
	struct unit_source *source = find_source(unit, function->file);
	const size_t *starts =
	    map_get_id(&unit->starts, place_of(source->index, function->first_line));
	const uint64_t *counters;

	if (!gcno_decode_graph(&unit->graph, &unit->notes, function, error) ||
	    !gather_counters(unit, function, files, &counters, error))
		return false;
	if (function->is_artificial)
		return true;
	if (lacks_its_lines(unit, function))
		return fail(error, "offset %zu: cut short: the file ends before the lines of %.*s",
			    function->graph_end, SPAN_BRIEF(function->name));
	placement_count(&unit->placement, &unit->flow, &unit->notes, function, &unit->graph,
			counters);
	if (unit->graph.conditions.len)
		index_decisions(unit);
	for (size_t i = 0; i < unit->placement.lines.len; i++) {
		struct unit_line line = describe_line(unit, &(struct scope){function, files}, i);

		line.is_apart = *starts > 1 && line.source == source &&
				line.number >= function->first_line &&
				line.number <= function->last_line;
		*ARRAY_PUSH(unit->lines) = line;
	}
	if (function->name.len && !unit->lacks_arcs)
		*ARRAY_PUSH(source->lines.entries) = (struct cov_entry){
		    .line = function->first_line,
		    .name_column = unit->notes.is_clang ? 0 : name_column(function),
		    .last_line = unit->placement.last_line,
		    .count = at_least_zero(unit, unit->flow.blocks.items[BLOCK_ENTRY].left),
		    .name = function->name};
	return true;
}

/* A .gcno file has no end mark, so only its counters can show that it was cut between functions. */
static bool
check_all_noted(const struct gcov_unit *unit, const struct counted_file *file, struct error *error)
{
	size_t noted = 0;

	for (size_t i = 0; i < unit->notes.functions.len; i++)
		noted += map_get_id(&file->functions, unit->notes.functions.items[i].ident) != NULL;
	return noted >= file->functions.len ||
	       fail(error, "offset %zu: the file ends without %zu of the functions that %.*s has",
		    unit->notes.bytes.len, file->functions.len - noted, SPAN_BRIEF(file->path));
}

static void
clear(struct gcov_unit *unit)
{
	for (size_t i = 0; i < unit->sources.len; i++)
		cov_lines_free(&unit->sources.items[i]->lines);
	unit->sources.len = unit->lines.len = unit->outcomes.len = unit->directory.len = 0;
	unit->has_negative_counts = false;
	map_free(&unit->spellings);
	map_free(&unit->sources_by_path);
	map_free(&unit->starts);
	arena_reset(&unit->arena);
}

bool
gcov_unit_count(struct gcov_unit *unit, const char *path, counted_file_list files,
		struct error *error)
{
	clear(unit);
	unit->placement.find_file = find_source;
	unit->placement.context = unit;
	unit->lacks_arcs = files.len && !files.items[0]->has_arcs;
	if (unit->compilation_dir)
		buf_puts(&unit->directory, unit->compilation_dir);
	else
		unit->is_directory_guessed =
		    !gcno_find_directory(&unit->directory, &unit->notes, path);
	count_starts(unit);
	for (uint32_t i = 0; i < unit->notes.functions.len; i++)
		if (!count_function(unit, i, files, error))
			return false;
	for (size_t i = 0; i < files.len; i++)
		if (!check_all_noted(unit, files.items[i], error))
			return false;
	join_lines(unit);
	for (size_t i = 0; i < unit->sources.len; i++)
		cov_lines_finish_entries(&unit->sources.items[i]->lines);
	return true;
}

void
gcov_unit_free(struct gcov_unit *unit)
{
	clear(unit);
	map_free(&unit->decisions_by_block);
	map_free(&unit->terms_so_far);
	gcno_free(&unit->notes);
	gcno_graph_free(&unit->graph);
	flow_free(&unit->flow);
	placement_free(&unit->placement);
	free(unit->sources.items);
	free(unit->lines.items);
	free(unit->outcomes.items);
	free(unit->counters.items);
	buf_free(&unit->directory);
	buf_free(&unit->path);
	arena_free(&unit->arena);
}
