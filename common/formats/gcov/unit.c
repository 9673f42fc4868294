/*
 * A block names every line that it has code of, but belongs only to the highest. A line that has
 * blocks of its own is counted from the flow among them, and has their branches. Any other line
 * gets the sum of the blocks that name it.
 *
 * Functions that start on the same line, as the instances of a template do, each count their lines
 * apart and number their branches from 0. The results are then added.
 */
#include "formats/gcov/unit.h"

#include "coverage/decision-field.h"
#include "coverage/source-path.h"
#include "formats/gcov/bounds.h"
#include "formats/gcov/directory.h"
#include "io/file-path.h"

/* A file's name as the compiler wrote it. Several may clean up to the path of one source. */
struct source_spelling {
	struct span name;
	struct unit_source *source;
};

struct unit_line {
	struct unit_source *source;
	uint32_t number, nbranches;
	uint32_t last_owned; /* 1 + the index of its latest block in this function, or 0 */
	bool has_blocks;
	uint64_t by_flow, by_sum; /* the two ways to count it */
};

struct owned_block {
	uint32_t block;
	uint32_t previous; /* of the same line, counted as last_owned is */
};

/* The function being counted. */
struct scope {
	const struct gcno_function *function;
	struct unit_source *source;
	uint32_t own_lines; /* if it counts its lines apart, a number that no source has; or 0 */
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

static struct unit_source *
find_source(struct gcov_unit *unit, struct span name)
{
	if (!unit->last_spelling || !span_equal(unit->last_spelling->name, name))
		unit->last_spelling = map_get_text(&unit->spellings, name);
	if (!unit->last_spelling) {
		struct source_spelling *spelling = arena_alloc(&unit->arena, sizeof *spelling);

		*spelling = (struct source_spelling){name, add_source(unit, name)};
		map_put_text(&unit->spellings, spelling);
		unit->last_spelling = spelling;
	}
	return unit->last_spelling->source;
}

static struct unit_line *
find_line(struct gcov_unit *unit, const struct scope *scope, struct unit_source *source,
	  uint32_t number)
{
	const bool is_own = scope->own_lines && source == scope->source &&
			    number >= scope->function->first_line &&
			    number <= scope->function->last_line;
	const uint64_t place = place_of(is_own ? scope->own_lines : source->index, number);
	struct unit_line *line = map_get_id(&unit->lines_by_place, place);

	if (!line) {
		line = *ARRAY_PUSH(unit->lines) = arena_alloc(&unit->arena, sizeof *line);
		*line = (struct unit_line){.source = source, .number = number};
		map_put_id(&unit->lines_by_place, place, line);
	}
	return line;
}

static uint64_t
at_least_zero(struct gcov_unit *unit, uint64_t count)
{
	unit->has_negative_counts |= count > INT64_MAX;
	return count > INT64_MAX ? 0 : count;
}

/*
 * A block that has more than one real way out branches. If it also has a fake arc, it ends in a
 * call, and each real way that does not fall through is taken by an exception.
 */
static void
add_branches(struct gcov_unit *unit, struct unit_line *line, uint32_t block)
{
	const struct gcno_arc *arcs = unit->graph.arcs.items;
	const uint32_t first = unit->graph.first_arc.items[block];
	const uint32_t end = unit->graph.first_arc.items[block + 1];
	uint32_t real = 0;

	for (uint32_t at = first; at < end; at++)
		real += !(arcs[at].flags & ARC_FAKE);
	for (uint32_t at = first; at < end && real > 1; at++) {
		const bool is_throw = real < end - first && !(arcs[at].flags & ARC_FALLS_THROUGH);

		if (arcs[at].flags & ARC_FAKE)
			continue;
		if (!is_throw || !unit->omits_throws)
			*ARRAY_PUSH(line->source->lines.outcomes) = (struct cov_outcome){
			    .line = line->number,
			    .column = unit->notes.is_clang ? COV_CLANG_ARCS : COV_GCC_ARCS,
			    .index = line->nbranches,
			    .is_throw = is_throw,
			    .count = at_least_zero(unit, unit->flow.arcs.items[at])};
		line->nbranches++;
	}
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

/* A function's decisions of one size on one line number their outcomes on, as lcov needs. */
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
	for (uint32_t outcome = 0; outcome < 2 * decision->nterms; outcome++)
		*ARRAY_PUSH(line->source->lines.conditions) = (struct cov_field){
		    line->number, TAG_CONDITION, place_of(decision->nterms, 2 * *first + outcome),
		    was_shown(scope, index, outcome), .function = function};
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

static void
give_block(struct gcov_unit *unit, struct unit_line *line, uint32_t block)
{
	if (!line->last_owned)
		*ARRAY_PUSH(unit->owners) = line;
	*ARRAY_PUSH(unit->owned) = (struct owned_block){block, line->last_owned};
	line->last_owned = (uint32_t)unit->owned.len;
}

/* Adds a block's count to the lines of a run, and returns the highest of them, or NULL. */
static struct unit_line *
name_lines(struct gcov_unit *unit, const struct scope *scope, const struct gcno_line_run *run)
{
	struct unit_source *source = find_source(unit, run->file);
	struct unit_line *highest = NULL;

	for (uint32_t i = run->first; i < run->end; i++) {
		struct unit_line *line = find_line(unit, scope, source, unit->graph.lines.items[i]);

		line->by_sum += unit->flow.blocks.items[run->block].left;
		if (!highest || line->number > highest->number)
			highest = line;
	}
	return highest;
}

/*
 * gcov takes the last block for the exit, which it was before GCC 4.8, and gives it to no line.
 * When a run has no lines, gcov gives the block to the line of the run before it once more.
 */
static void
place_blocks_of_gcc(struct gcov_unit *unit, const struct scope *scope)
{
	const struct gcno_line_run *runs = unit->graph.runs.items;
	struct unit_line *owner = NULL;

	for (size_t i = 0; i < unit->graph.runs.len; i++) {
		struct unit_line *highest = name_lines(unit, scope, &runs[i]);
		const uint32_t block = runs[i].block;

		if (highest || (i && runs[i - 1].block != block))
			owner = highest;
		if (owner && block != BLOCK_ENTRY && block != unit->graph.nblocks - 1) {
			give_block(unit, owner, block);
			add_branches(unit, owner, block);
			if (unit->graph.conditions.len)
				add_decision(unit, scope, owner, block);
		}
	}
}

/* For llvm-cov gcov, a block belongs to every line that it names, and branches on the last. */
static void
place_blocks_of_clang(struct gcov_unit *unit, const struct scope *scope)
{
	const struct gcno_graph *graph = &unit->graph;

	for (size_t r = 0; r < graph->runs.len; r++) {
		const struct gcno_line_run *run = &graph->runs.items[r];
		struct unit_source *source = find_source(unit, run->file);
		struct unit_line *line = NULL;

		for (uint32_t i = run->first; i < run->end; i++) {
			line = find_line(unit, scope, source, graph->lines.items[i]);
			if (!line->last_owned ||
			    unit->owned.items[line->last_owned - 1].block != run->block)
				give_block(unit, line, run->block);
		}
		if (line && (r + 1 == graph->runs.len || run[1].block != run->block))
			add_branches(unit, line, run->block);
	}
}

static void
count_owners(struct gcov_unit *unit, bool has_run)
{
	ARRAY_RESERVE(unit->blocks, unit->owned.len + 1);

	uint32_t *const end = unit->blocks.items + unit->owned.len;

	for (size_t i = 0; i < unit->owners.len; i++) {
		struct unit_line *line = unit->owners.items[i];
		uint32_t *blocks = end;

		for (uint32_t at = line->last_owned; has_run && at;
		     at = unit->owned.items[at - 1].previous)
			*--blocks = unit->owned.items[at - 1].block;
		if (has_run)
			line->by_flow +=
			    flow_count_line(&unit->flow, blocks, (size_t)(end - blocks));
		line->has_blocks = true;
		line->last_owned = 0;
	}
	unit->owners.len = unit->owned.len = 0;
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

/* Without arcs, the outcomes of each term also serve as branches, on the line where gcov has it. */
static void
add_conditions(struct gcov_unit *unit, const struct scope *scope)
{
	const struct gcno_graph *graph = &unit->graph;
	struct map last_runs = {0};

	for (size_t i = 0; i < graph->runs.len; i++)
		if (graph->runs.items[i].first != graph->runs.items[i].end)
			map_set_id(&last_runs, graph->runs.items[i].block, &graph->runs.items[i]);
	for (uint32_t i = 0; i < graph->conditions.len; i++) {
		const struct gcno_condition *condition = &graph->conditions.items[i];
		const struct gcno_line_run *run = map_get_id(&last_runs, condition->block);
		struct unit_line *line = run ? name_lines(unit, scope, run) : NULL;

		if (line)
			add_decision(unit, scope, line, condition->block);
		for (uint32_t side = 0; line && side < 2 * condition->nterms; side++) {
			*ARRAY_PUSH(line->source->lines.outcomes) =
			    (struct cov_outcome){.line = line->number,
						 .column = COV_GCC_CONDITIONS,
						 .index = line->nbranches++,
						 .count = was_shown(scope, i, side)};
			line->source->lines.keeps_uncounted = true;
		}
	}
	map_free(&last_runs);
}

static uint64_t
start_of(struct gcov_unit *unit, const struct gcno_function *function)
{
	return place_of(find_source(unit, function->file)->index, function->first_line);
}

/* Counts how many functions start at each place. */
static void
count_starts(struct gcov_unit *unit)
{
	for (size_t i = 0; i < unit->notes.functions.len; i++) {
		const struct gcno_function *function = &unit->notes.functions.items[i];
		const uint64_t start = start_of(unit, function);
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

/* clang does not record where a function ends, so its last line of code stands for that. */
static uint32_t
find_last_line(const struct gcno_graph *graph, const struct gcno_function *function)
{
	uint32_t last = function->first_line;

	for (size_t r = 0; r < graph->runs.len; r++)
		if (span_equal(graph->runs.items[r].file, function->file))
			for (uint32_t i = graph->runs.items[r].first; i < graph->runs.items[r].end;
			     i++)
				last = MAX(last, graph->lines.items[i]);
	return last;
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
	const size_t *starts = map_get_id(&unit->starts, start_of(unit, function));
	const struct scope scope = {function, find_source(unit, function->file),
				    *starts > 1 ? UINT32_MAX - index : 0, files};
	const uint64_t *counters;

	if (!gcno_decode_graph(&unit->graph, &unit->notes, function, error) ||
	    !gather_counters(unit, function, files, &counters, error))
		return false;
	if (function->is_artificial)
		return true;
	if (lacks_its_lines(unit, function))
		return fail(error, "offset %zu: cut short: the file ends before the lines of %.*s",
			    function->graph_end, SPAN_BRIEF(function->name));
	flow_solve(&unit->flow, &unit->graph, counters);
	if (unit->graph.conditions.len)
		index_decisions(unit);
	if (unit->lacks_arcs) {
		add_conditions(unit, &scope);
		return true;
	}
	if (unit->notes.is_clang)
		flow_bound(&unit->flow, counters);
	(unit->notes.is_clang ? place_blocks_of_clang : place_blocks_of_gcc)(unit, &scope);
	count_owners(unit, counters != NULL);
	if (function->name.len)
		*ARRAY_PUSH(scope.source->lines.entries) = (struct cov_entry){
		    .line = function->first_line,
		    .name_column = unit->notes.is_clang ? 0 : name_column(function),
		    .last_line = unit->notes.is_clang ? find_last_line(&unit->graph, function)
						      : function->last_line,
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
	unit->sources.len = unit->lines.len = unit->directory.len = 0;
	unit->has_negative_counts = false;
	unit->last_spelling = NULL;
	map_free(&unit->spellings);
	map_free(&unit->sources_by_path);
	map_free(&unit->starts);
	map_free(&unit->lines_by_place);
	arena_reset(&unit->arena);
}

bool
gcov_unit_count(struct gcov_unit *unit, const char *path, counted_file_list files,
		struct error *error)
{
	const size_t expected_lines = unit->lines.len;

	clear(unit);
	map_reserve(&unit->lines_by_place, expected_lines);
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
	for (size_t i = 0; i < unit->lines.len && !unit->lacks_arcs; i++) {
		const struct unit_line *line = unit->lines.items[i];
		const uint64_t count = line->has_blocks ? line->by_flow : line->by_sum;

		*ARRAY_PUSH(line->source->lines.lines) =
		    (struct cov_line){.number = line->number, .count = at_least_zero(unit, count)};
	}
	for (size_t i = 0; i < unit->sources.len; i++)
		cov_lines_finish(&unit->sources.items[i]->lines);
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
	free(unit->sources.items);
	free(unit->lines.items);
	free(unit->owners.items);
	free(unit->owned.items);
	free(unit->blocks.items);
	free(unit->counters.items);
	buf_free(&unit->directory);
	buf_free(&unit->path);
	arena_free(&unit->arena);
}
