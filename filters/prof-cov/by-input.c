#include "by-input.h"

#include "formats/covmap/match.h"
#include "stream/name.h"

/* The counters of one function in one input. */
struct function_run {
	size_t input;
	struct function_run *earlier;
	uint64_t counts[];
};

/* A run, the map to decode it with, and the numbers of that map's regions in one source. */
struct mapped_run {
	const struct planned_map *planned;
	uint64_t *counts;
	const uint32_t *numbers; /* 0 for a region that decides no line there */
};

void
input_counters_set_directory(struct input_counters *inputs, const char *path)
{
	char *directory = xformat(span_ends(span_of(path), SPAN("/")) ? "%s" : "%s/", path);

	inputs->directory =
	    name_spell(&inputs->arena, arena_span(&inputs->arena, span_of(directory)));
	free(directory);
}

static struct span
input_of_file(const struct input_counters *inputs, struct span path)
{
	struct span below = path;

	if (!inputs->directory.len || !span_skip(&below, inputs->directory))
		return path;
	return (struct span){path.ptr, inputs->directory.len + span_cut(&below, '/').len};
}

bool
input_counters_add(struct input_counters *inputs, const struct origin *origin,
		   const struct profiled *sum, const struct record *record, struct error *error)
{
	if (origin->is_sum)
		return fail(error, "the stream's inputs have been summed; give --by-input the "
				   "profiles, or the output of prof-parse --by-input");
	if ((!record_has_counters(record) && record->type.kind != KIND_GCOV) ||
	    record_field(record, TAG_PSEUDO) || !record_heat(record))
		return true;
	if (!origin->path.len)
		return fail(error, "no #source comment says which input these counters are from; "
				   "prof-parse --by-input writes them");

	const struct span path = input_of_file(inputs, origin->path);

	if (!inputs->names.len || !span_equal(path, inputs->last_path))
		*ARRAY_PUSH(inputs->names) = name_raw_copy(&inputs->arena, path);
	inputs->last_path = path;

	struct function_run *run = map_get_id(&inputs->runs_by_profiled, (uintptr_t)sum);

	if (!sum)
		return true;
	if (!run || run->input != inputs->names.len - 1) {
		struct function_run *earlier = run;

		run = arena_array(&inputs->arena, 1,
				  sizeof *run + sum->ncounts * sizeof *run->counts);
		run->input = inputs->names.len - 1;
		run->earlier = earlier;
		map_set_id(&inputs->runs_by_profiled, (uintptr_t)sum, run);
	}
	for (size_t i = 0; i < sum->ncounts; i++)
		run->counts[i] =
		    MIN(saturating_add(run->counts[i], record->counts[i]), COUNTER_MAX);
	return true;
}

void
input_counters_finish(struct input_counters *inputs, const struct covmap_plan *plan)
{
	struct map_decoder decoder = {0};

	inputs->sums = plan->counters;
	inputs->nsources = plan->counters->index->tables.names.sources.len;
	inputs->by_source = xcalloc(inputs->nsources, sizeof *inputs->by_source);
	for (size_t i = 0; i < plan->chosen.len; i++) {
		struct planned_map *planned = plan->chosen.items[i];
		struct cov_function function;

		arena_reset(&decoder.arena);
		if (!planned->profiled || !covmap_plan_decode(plan, planned, &decoder, &function))
			continue;
		for (uint32_t id = 0; id < function.nfiles; id++) {
			planned_map_list *list = &inputs->by_source[function.files[id]->index];

			if (!list->len || list->items[list->len - 1] != planned)
				*ARRAY_PUSH(*list) = planned;
		}
	}
	map_decoder_free(&decoder);
}

void
input_counters_free(struct input_counters *inputs)
{
	for (size_t i = 0; i < inputs->nsources; i++)
		free(inputs->by_source[i].items);
	free(inputs->by_source);
	free(inputs->names.items);
	map_free(&inputs->runs_by_profiled);
	arena_free(&inputs->arena);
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

/* Finds, once for all of a function's runs, which numbers its regions have in this source. */
static const uint32_t *
number_regions(struct input_counter *counter, const struct planned_map *planned,
	       const struct cov_source *source, struct arena *arena)
{
	const struct cov_segments *numbered = &counter->numbered;
	struct cov_function function;
	struct error error;

	arena_reset(&counter->decoder.arena);
	if (!profiled_decode(NULL, planned->map, &counter->decoder, &function, &error))
		return NULL;

	uint32_t *numbers = arena_array(arena, function.nregions, sizeof *numbers);

	for (uint32_t i = 0; i < function.nregions; i++) {
		const struct cov_region *region = &function.regions[i];

		if (function.files[region->file] != source)
			continue;

		const struct cov_region *distinct =
		    bsearch(region, numbered->regions.items, numbered->regions.len, sizeof *region,
			    compare_regions);

		/* As in the segments, only one kind counts among regions with the same range. */
		if (distinct && distinct->kind == region->kind)
			numbers[i] = (uint32_t)distinct->count;
	}
	return numbers;
}

static void
add_run(struct input_counter *counter, const struct mapped_run *run)
{
	const struct profiled counters = {.counts = run->counts,
					  .ncounts = run->planned->profiled->ncounts};
	uint64_t *counts = counter->region_counts.items;
	struct cov_function function;
	struct error error;

	arena_reset(&counter->decoder.arena);
	if (!profiled_decode(&counters, run->planned->map, &counter->decoder, &function, &error))
		return;
	for (uint32_t i = 0; i < function.nregions; i++)
		counts[run->numbers[i]] =
		    saturating_add(counts[run->numbers[i]], function.regions[i].count);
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
		line->ninputs++;
		*ARRAY_PUSH(counter->shares) =
		    (struct cov_entry){.line = (uint32_t)i, .count = count, .name = input};
	}
}

/* The shares come input by input, and hold the index of their line. This orders them by line. */
static void
distribute_shares(const cov_entry_list *shares, struct cov_lines *lines)
{
	size_t *next = xmalloc_array(lines->lines.len, sizeof *next);

	for (size_t i = 0; i < lines->lines.len; i++) {
		next[i] = lines->inputs.len;
		lines->inputs.len += lines->lines.items[i].ninputs;
	}
	ARRAY_RESERVE(lines->inputs, lines->inputs.len);
	for (size_t i = 0; i < shares->len; i++) {
		struct cov_entry share = shares->items[i];
		const size_t place = next[share.line]++;

		share.line = lines->lines.items[share.line].number;
		lines->inputs.items[place] = share;
	}
	free(next);
}

static void
gather_runs(struct input_counter *counter, const struct input_counters *inputs,
	    const struct planned_map *planned, const struct cov_source *source, struct arena *arena)
{
	const uint32_t *numbers = number_regions(counter, planned, source, arena);

	for (const struct profiled *sum = inputs->sums->by_name[planned->map->name->number];
	     numbers && sum; sum = sum->next) {
		if (!match_takes(inputs->sums, sum, planned->map))
			continue;
		for (struct function_run *run =
			 map_get_id(&inputs->runs_by_profiled, (uintptr_t)sum);
		     run; run = run->earlier) {
			const struct mapped_run mapped = {planned, run->counts, numbers};

			*ARRAY_PUSH(counter->runs) =
			    (struct keyed){run->input, arena_copy(arena, &mapped, sizeof mapped)};
		}
	}
}

void
count_by_input(struct input_counter *counter, const struct input_counters *inputs,
	       const struct cov_source *source, uint32_t version, struct cov_segments *segments,
	       struct cov_lines *lines)
{
	const planned_map_list *functions = &inputs->by_source[source->index];
	const size_t nnumbers = segments->regions.len + 1;
	struct arena arena = {0};

	find_deciding_regions(counter, source, segments);
	counter->runs.len = 0;
	for (size_t i = 0; i < functions->len; i++) {
		const struct planned_map *planned = functions->items[i];

		/* What other files' functions ran of this one's macros is part of version 0. */
		if (planned->profiled &&
		    version == (planned->map->files.source == source ? planned->version : 0))
			gather_runs(counter, inputs, planned, source, &arena);
	}
	sort_keyed(counter->runs.items, counter->runs.len);
	ARRAY_RESERVE(counter->region_counts, nnumbers);
	counter->shares.len = 0;
	for (size_t i = 0; i < lines->lines.len; i++)
		lines->lines.items[i].count = 0;
	for (size_t i = 0; i < counter->runs.len;) {
		const uint64_t input = counter->runs.items[i].key;

		memset(counter->region_counts.items, 0, nnumbers * sizeof(uint64_t));
		for (; i < counter->runs.len && counter->runs.items[i].key == input; i++)
			add_run(counter, counter->runs.items[i].item);
		add_shares(counter, inputs->names.items[input], lines);
	}
	distribute_shares(&counter->shares, lines);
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
	free(counter->shares.items);
}
