/* Groups a plan by source file, and sums the regions of macros; see by-source.h. */
#include "formats/covmap/by-source.h"

#include <stdatomic.h>

#include "base/cpu.h"
#include "base/policy.h"
#include "base/sort.h"

enum { MAPS_PER_BATCH = 256 };

/* The file ID that macro regions have in the function that holds them. */
enum { MACRO_FILE = COV_MAIN_FILE + 1 };

/* One thread's sums of macro regions. Until they are handed out, file is a source's index. */
struct macro_sums {
	struct map by_place;
	ARRAY(struct cov_region *) regions;
	struct arena arena;
};

struct macro_pass {
	const struct covmap_plan *plan;
	atomic_size_t next_batch;
	struct macro_sums *sums; /* for each thread */
};

static void
add_macro_region(struct macro_sums *sums, const struct cov_region *region, uint32_t source)
{
	const uint64_t start = cov_start(&region->range), end = cov_end(&region->range);
	struct map_probe probe =
	    map_probe(&sums->by_place, hash_pair(hash_pair(start, end), source));
	struct cov_region *sum;

	while ((sum = map_next(&sums->by_place, &probe))) {
		if (sum->file == source && sum->kind == region->kind &&
		    cov_start(&sum->range) == start && cov_end(&sum->range) == end) {
			sum->count = like_llvm.wraps_counts
					 ? sum->count + region->count
					 : saturating_add(sum->count, region->count);
			return;
		}
	}
	sum = *ARRAY_PUSH(sums->regions) = arena_copy(&sums->arena, region, sizeof *region);
	sum->file = source;
	map_insert(&sums->by_place, probe.hash, sum);
}

static void
add_macro_regions(struct macro_sums *sums, const struct cov_function *function)
{
	for (uint32_t i = 0; i < function->nregions; i++) {
		const struct cov_source *source = function->files[function->regions[i].file];

		if (source != function->files[COV_MAIN_FILE])
			add_macro_region(sums, &function->regions[i], source->index);
	}
}

static void
sum_macros(void *context, unsigned thread)
{
	struct macro_pass *pass = context;
	const struct covmap_plan *plan = pass->plan;
	struct map_decoder decoder = {0};
	struct macro_sums sums = {0};
	size_t first;

	while ((first = atomic_fetch_add(&pass->next_batch, MAPS_PER_BATCH)) < plan->chosen.len) {
		for (size_t i = first; i < MIN(first + MAPS_PER_BATCH, plan->chosen.len); i++) {
			struct planned_map *chosen = plan->chosen.items[i];
			struct cov_function function;

			if (!chosen->map->files.has_several)
				continue;
			arena_reset(&decoder.arena);
			if (covmap_plan_decode(plan, chosen, &decoder, &function))
				add_macro_regions(&sums, &function);
		}
	}
	map_decoder_free(&decoder);
	pass->sums[thread] = sums;
}

/* The sources are still in the order of their indexes. */
static void
hand_out(struct covmap_sources *sources, struct macro_sums *sums)
{
	for (size_t i = 0; i < sums->regions.len; i++) {
		struct cov_region region = *sums->regions.items[i];
		struct planned_source *source = &sources->items[region.file];

		region.file = MACRO_FILE;
		*ARRAY_PUSH(source->macro_regions) = region;
	}
	map_free(&sums->by_place);
	free(sums->regions.items);
	arena_free(&sums->arena);
}

static int
compare_paths(const void *a, const void *b)
{
	const struct planned_source *left = a, *right = b;

	return span_compare(left->source->path, right->source->path);
}

void
covmap_sources_make(struct covmap_sources *sources, const struct covmap_plan *plan,
		    unsigned threads)
{
	const struct cov_set *names = &plan->counters->index->tables.names;

	threads = (unsigned)MIN(threads, plan->chosen.len / MAPS_PER_BATCH + 1);

	struct macro_pass pass = {plan, .sums = xcalloc(threads, sizeof *pass.sums)};

	run_on_threads(threads, sum_macros, &pass);
	*sources = (struct covmap_sources){
	    plan, xcalloc(names->sources.len, sizeof *sources->items), names->sources.len};
	for (size_t i = 0; i < sources->len; i++)
		sources->items[i].source = names->sources.items[i];
	for (size_t i = 0; i < plan->chosen.len; i++) {
		struct planned_map *chosen = plan->chosen.items[i];
		struct planned_source *source = &sources->items[chosen->map->files.source->index];

		*ARRAY_PUSH(source->maps) = chosen;
		source->last_version = MAX(source->last_version, chosen->version);
	}
	for (unsigned i = 0; i < threads; i++)
		hand_out(sources, &pass.sums[i]);
	free(pass.sums);
	sort_stable(sources->items, sources->len, sizeof *sources->items, compare_paths);
}

void
covmap_sources_free(struct covmap_sources *sources)
{
	for (size_t i = 0; i < sources->len; i++) {
		free(sources->items[i].maps.items);
		free(sources->items[i].macro_regions.items);
	}
	free(sources->items);
}

struct cov_file
covmap_source_decode(const struct covmap_sources *sources, size_t number, uint32_t version,
		     struct source_decoder *decoder)
{
	const struct planned_source *source = &sources->items[number];
	const struct cov_source *macro_files[] = {
	    [COV_MAIN_FILE] = NULL, [MACRO_FILE] = source->source};
	struct arena *arena = &decoder->decoder.arena;

	arena_reset(arena);

	struct cov_function function = {.files = arena_copy(arena, macro_files, sizeof macro_files),
					.nfiles = COUNT_OF(macro_files),
					.regions = source->macro_regions.items,
					.nregions = (uint32_t)source->macro_regions.len};

	decoder->functions.len = 0;
	if (version == 0)
		*ARRAY_PUSH(decoder->functions) = arena_copy(arena, &function, sizeof function);
	for (size_t i = 0; i < source->maps.len; i++)
		if (source->maps.items[i]->version == version &&
		    covmap_plan_decode(sources->plan, source->maps.items[i], &decoder->decoder,
				       &function))
			*ARRAY_PUSH(decoder->functions) =
			    arena_copy(arena, &function, sizeof function);
	return (struct cov_file){source->source, decoder->functions.items, decoder->functions.len};
}

void
source_decoder_free(struct source_decoder *decoder)
{
	map_decoder_free(&decoder->decoder);
	free(decoder->functions.items);
}
