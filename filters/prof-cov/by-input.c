#include "by-input.h"

#include "formats/covmap/match.h"
#include "stream/name.h"

/* A function that ran, in the list of those that have regions in one source. */
struct source_user {
	const struct planned_map *planned;
	const struct source_user *next;
};

/* The counters of one function in one input, and the map to decode them with. */
struct mapped_run {
	const struct function_map *map;
	const struct profiled *profiled;
};

bool
by_input_check(const struct origin *origin, const struct record *record, struct error *error)
{
	if (origin->is_sum)
		return fail(error, "the stream's inputs have been summed; give --by-input the "
				   "profiles, or the output of prof-parse --by-input");
	if (record->type.kind == KIND_GCOV)
		return fail(error,
			    "--by-input takes the counters of clang and rustc, but not GCC's");
	if (!origin->path.len && record_has_counters(record) && !record_field(record, TAG_PSEUDO) &&
	    record_heat(record))
		return fail(error, "no #source comment says which input these counters are from; "
				   "prof-parse --by-input writes them");
	return true;
}

void
by_input_prepare(struct by_input *inputs, const struct covmap_plan *plan)
{
	const origin_list origins = plan->counters->origins;
	struct map_decoder decoder = {0};

	inputs->sums = plan->counters;
	inputs->names = arena_array(&inputs->arena, origins.len, sizeof *inputs->names);
	for (size_t i = 0; i < origins.len; i++)
		inputs->names[i] = name_raw_copy(&inputs->arena, origins.items[i]->path);
	inputs->by_source =
	    arena_array(&inputs->arena, plan->counters->index->tables.names.sources.len,
			sizeof(struct source_user *));
	for (size_t i = 0; i < plan->chosen.len; i++) {
		struct planned_map *planned = plan->chosen.items[i];
		struct cov_function function;

		arena_reset(&decoder.arena);
		if (!covmap_plan_decode(plan, planned, &decoder, &function) || !planned->profiled)
			continue;
		for (uint32_t id = 0; id < function.nfiles; id++) {
			const struct source_user **list =
			    &inputs->by_source[function.files[id]->index];

			if (!*list || (*list)->planned != planned)
				*list = arena_copy(&inputs->arena,
						   &(struct source_user){planned, *list},
						   sizeof **list);
		}
	}
	map_decoder_free(&decoder);
}

/*
 * Builds the file's segments again, with each region's number in place of its count. The segments
 * of a line then name the regions that decide it. Numbers start at 1, and skipped text has none.
 */
static void
find_deciding_regions(struct input_counter *counter, const struct cov_source *source,
		      struct cov_segments *segments)
{
	const struct cov_function whole_file = {.files = &source,
						.regions = segments->regions.items,
						.nregions = (uint32_t)segments->regions.len};

	for (uint32_t i = 0; i < whole_file.nregions; i++) {
		whole_file.regions[i].file = COV_MAIN_FILE;
		whole_file.regions[i].count = whole_file.regions[i].kind == COV_SKIPPED ? 0 : i + 1;
	}
	cov_segments_of_function(&counter->numbered, &whole_file, COV_MAIN_FILE);
	counter->deciding.len = 0;
	for (struct cov_line_walk walk = cov_walk_start(&counter->numbered);
	     cov_walk_next_code(&walk);) {
		const struct cov_line_view *line = &walk.line;

		if (line->carried && line->carried->has_count)
			*ARRAY_PUSH(counter->deciding) = (uint32_t)line->carried->count;
		for (size_t i = 0; i < line->nsegments; i++)
			if (line->segments[i].is_entry && line->segments[i].has_count &&
			    !line->segments[i].is_gap)
				*ARRAY_PUSH(counter->deciding) = (uint32_t)line->segments[i].count;
		*ARRAY_PUSH(counter->deciding) = 0;
	}
}

/* The order of a file's distinct regions: by start, and then the longest first. */
static int
compare_regions(const void *a, const void *b)
{
	const struct cov_region *left = a, *right = b;
	const int order = COMPARE(cov_start(&left->range), cov_start(&right->range));

	return order ? order : COMPARE(cov_end(&right->range), cov_end(&left->range));
}

static void
add_run(struct input_counter *counter, const struct mapped_run *run,
	const struct cov_source *source)
{
	const struct cov_segments *numbered = &counter->numbered;
	struct cov_function function;
	struct error error;

	arena_reset(&counter->decoder.arena);
	if (!profiled_decode(run->profiled, run->map, &counter->decoder, &function, &error))
		return;
	for (uint32_t i = 0; i < function.nregions; i++) {
		const struct cov_region *region = &function.regions[i];

		if (region->count == 0 || function.files[region->file] != source)
			continue;

		const struct cov_region *distinct =
		    bsearch(region, numbered->regions.items, numbered->regions.len, sizeof *region,
			    compare_regions);

		/* As in the segments, only one kind counts among regions with the same range. */
		if (distinct && distinct->kind == region->kind)
			counter->region_counts.items[distinct->count] = saturating_add(
			    counter->region_counts.items[distinct->count], region->count);
	}
}

/* Turns the counts of one input's regions into its share of each line. */
static void
add_shares(struct input_counter *counter, struct span input, struct cov_lines *lines)
{
	const uint32_t *region = counter->deciding.items;

	for (size_t i = 0; i < lines->lines.len; i++, region++) {
		struct cov_line *line = &lines->lines.items[i];
		uint64_t count = 0;

		for (; *region; region++)
			count = MAX(count, counter->region_counts.items[*region]);
		if (count == 0)
			continue;
		line->count = saturating_add(line->count, count);
		*ARRAY_PUSH(lines->inputs) =
		    (struct cov_entry){.line = line->number, .count = count, .name = input};
	}
}

static void
gather_runs(struct input_counter *counter, const struct by_input *inputs,
	    const struct planned_map *planned, struct arena *arena)
{
	for (const struct profiled *sum = inputs->sums->by_name[planned->map->name->number]; sum;
	     sum = sum->next) {
		const struct mapped_run run = {planned->map, sum};

		if (match_takes(inputs->sums, sum, planned->map))
			*ARRAY_PUSH(counter->runs) = (struct keyed){
			    sum->origin->number, arena_copy(arena, &run, sizeof run)};
	}
}

void
count_by_input(struct input_counter *counter, const struct by_input *inputs,
	       const struct cov_source *source, uint32_t version, struct cov_segments *segments,
	       struct cov_lines *lines)
{
	const size_t nnumbers = segments->regions.len + 1;
	struct arena arena = {0};

	find_deciding_regions(counter, source, segments);
	counter->runs.len = 0;
	for (const struct source_user *user = inputs->by_source[source->index]; user;
	     user = user->next) {
		const struct planned_map *planned = user->planned;

		/* What other files' functions ran of this one's macros is part of version 0. */
		if (version == (planned->map->files.source == source ? planned->version : 0))
			gather_runs(counter, inputs, planned, &arena);
	}
	sort_keyed(counter->runs.items, counter->runs.len);
	ARRAY_RESERVE(counter->region_counts, nnumbers);
	for (size_t i = 0; i < lines->lines.len; i++)
		lines->lines.items[i].count = 0;
	for (size_t i = 0; i < counter->runs.len;) {
		const uint64_t input = counter->runs.items[i].key;

		memset(counter->region_counts.items, 0, nnumbers * sizeof(uint64_t));
		for (; i < counter->runs.len && counter->runs.items[i].key == input; i++)
			add_run(counter, counter->runs.items[i].item, source);
		add_shares(counter, inputs->names[input], lines);
	}
	arena_free(&arena);
}

void
input_counter_free(struct input_counter *counter)
{
	map_decoder_free(&counter->decoder);
	cov_segments_free(&counter->numbered);
	free(counter->deciding.items);
	free(counter->region_counts.items);
	free(counter->runs.items);
}
