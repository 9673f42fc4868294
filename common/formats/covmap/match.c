/* The rules for matching a map to a record, ours and those of llvm-cov; see match.h. */
#include "formats/covmap/match.h"

#include "base/policy.h"
#include "coverage/segments.h"
#include "coverage/source-path.h"

static struct match
match_as_llvm(const struct profiled *records, const struct function_map *map)
{
	const struct profiled *own = NULL;
	bool has_other_hash = false;

	for (const struct profiled *record = records; record; record = record->next) {
		/* Records of one hash can differ in length. One that ran is then preferred. */
		if (record->hash == map->hash && (!own || (record->counts && !own->counts)))
			own = record;
		/* llvm-cov overlooks a hash that differs in the bit that marks cs records. */
		has_other_hash |= !((record->hash ^ map->hash) & HASH_CS_BIT);
	}
	if (!own)
		return (struct match){.verdict = has_other_hash ? MATCH_STALE : MATCH_WANTED};

	const bool is_hidden = map->use == MAP_DUMMY && own->counts && own->counts[0];

	return (struct match){is_hidden ? MATCH_SUPERFLUOUS : MATCH_WANTED, true, .profiled = own};
}

/* Returns a hash of the lines that would have run if the counters were the map's; 0 if damaged. */
static uint64_t
hash_lines_run(const struct function_map *map, const struct profiled *profiled)
{
	struct map_decoder decoder = {0};
	struct cov_segments segments = {0};
	struct cov_function function = {0};
	struct error error;
	uint64_t hash = 0;

	if (map->files.source && profiled_decode(profiled, map, &decoder, &function, &error)) {
		hash = 1;
		cov_segments_of_function(&segments, &function, COV_MAIN_FILE);
		for (struct cov_line_walk at = cov_walk_start(&segments); cov_walk_next_code(&at);)
			if (at.line.count)
				hash = hash_pair(hash_pair(hash, at.line.number), at.line.count);
	}
	cov_segments_free(&segments);
	map_decoder_free(&decoder);
	return hash;
}

/*
 * Whether two functions of one name in different sources may both be given counters that either
 * made. A copy of a header is the same code. Every program has a main, and many are of one shape,
 * so refusing those would refuse most sums.
 */
static bool
may_share(const struct function_map *a, const struct function_map *b)
{
	return !a->files.source || !b->files.source || span_is(a->name->name, "main") ||
	       (source_path_common_tail(a->files.source->path, b->files.source->path).len &&
		maps_have_same_regions(a, b));
}

/*
 * Judges between the maps that may all have made some counters. If the versions in one source would
 * show the same lines as run, it does not matter which did, and the first one gets them.
 */
static enum match_verdict
judge_versions(const struct covmap_counters *counters, const struct profiled *profiled,
	       const struct function_map *map)
{
	enum match_verdict verdict = MATCH_WANTED;
	bool is_earlier = true;

	for (const struct function_map *other = map->name->maps; other; other = other->next) {
		is_earlier &= other != map;
		if (other == map || !profiled_may_be_of(counters, profiled, other))
			continue;
		if (other->files.source != map->files.source) {
			if (may_share(map, other))
				continue;
			return MATCH_AMBIGUOUS;
		}

		const uint64_t ours = hash_lines_run(map, profiled);
		const uint64_t theirs = hash_lines_run(other, profiled);

		if (ours && theirs && ours != theirs)
			return MATCH_AMBIGUOUS;
		if (ours && theirs && is_earlier)
			verdict = MATCH_SUPERFLUOUS;
	}
	return verdict;
}

bool
match_takes(const struct covmap_counters *counters, const struct profiled *profiled,
	    const struct function_map *map)
{
	return profiled->counts && profiled_may_be_of(counters, profiled, map) &&
	       judge_versions(counters, profiled, map) == MATCH_WANTED;
}

struct match
match_map(const struct covmap_counters *counters, const struct function_map *map,
	  struct arena *arena)
{
	const struct profiled *records = counters->by_name[map->name->number];
	struct match match = {.verdict = MATCH_WANTED};
	struct profiled *sum = NULL; /* if several origins have counters for the map */
	/* An unused copy says only that the function never ran, so anything else overrules it. */
	bool is_overruled = map->use != MAP_USED && map->name->is_used;

	if (like_llvm.chooses_first_map)
		return match_as_llvm(records, map);
	for (const struct profiled *record = records; record; record = record->next) {
		match.has_record |= record->hash == map->hash;
		is_overruled |= map->use != MAP_USED && record->counts;
		if (!record->counts || !profiled_may_be_of(counters, record, map))
			continue;

		const enum match_verdict verdict = judge_versions(counters, record, map);

		is_overruled |= verdict == MATCH_SUPERFLUOUS;
		if (verdict == MATCH_SUPERFLUOUS)
			continue;
		if (verdict == MATCH_AMBIGUOUS ||
		    (match.profiled && match.profiled->ncounts != record->ncounts))
			return (struct match){.verdict = MATCH_AMBIGUOUS, .has_record = true};
		if (match.profiled && !sum)
			sum = profiled_add(NULL, match.profiled, arena);
		match.profiled = sum ? profiled_add(sum, record, arena) : record;
	}
	if (is_overruled && !match.profiled)
		match.verdict = MATCH_SUPERFLUOUS;
	return match;
}
