/* Chooses the maps that belong in the report, and decodes them on request; see plan.h. */
#include "formats/covmap/plan.h"

#include "base/policy.h"
#include "codec/md5.h"
#include "formats/covmap/match.h"
#include "stream/name.h"

static void
note_damage(struct planned_map *planned, const char *reason)
{
	planned->finding = FINDING_DAMAGED;
	if (!planned->damage)
		planned->damage = xstrdup(reason);
}

/* The name of a static function may start with the path of its file, which reports leave out. */
static struct span
shown_name(const struct function_map *map, struct arena *arena)
{
	struct span name = map->name->name;

	if (memchr(name.ptr, '%', name.len))
		name = name_raw_copy(arena, name);
	if (map->files.source->path.len && name.len > map->files.source->path.len &&
	    span_starts(name, map->files.source->path))
		return span_after(name, map->files.source->path.len + 1);
	return name;
}

/*
 * Returns a hash that is the same for all versions of a function: that of its name and its source.
 * llvm-cov goes by the whole list of files instead.
 */
static uint64_t
identify(const struct planned_map *planned)
{
	const struct function_map *map = planned->map;
	const bool is_whole_name = planned->name.len == map->name->name.len;

	return hash_pair(is_whole_name ? map->name->id : md5_id(planned->name),
			 like_llvm.chooses_first_map ? map->files.hash : map->files.source->index);
}

/* Whether the map belongs in the report, as far as that can be known without decoding it. */
static bool
is_wanted(struct covmap_plan *plan, struct planned_map *planned)
{
	const struct function_map *map = planned->map;
	const struct match match = match_map(plan->counters, map, &plan->arena);

	planned->profiled = match.profiled;
	plan->nmatched += match.has_record;
	if (!map->name->name.len)
		note_damage(planned, "the object does not list its name");
	else if (!map->table)
		note_damage(planned, "the object does not have its file table");
	else if (!map->files.source)
		note_damage(planned, "its map does not start with a file of its file table");
	else if (match.verdict == MATCH_STALE)
		planned->finding = FINDING_OTHER_HASH;
	else if (match.verdict == MATCH_AMBIGUOUS)
		planned->finding = FINDING_AMBIGUOUS;
	return !planned->finding && match.verdict == MATCH_WANTED;
}

/* Whether this version of the function ran, or is in a program that did. */
static bool
is_of_run(const struct planned_map *planned)
{
	return planned->profiled ||
	       (planned->map->use == MAP_USED && build_list_has_profiled(planned->map->builds));
}

void
covmap_plan_make(struct covmap_plan *plan, const struct covmap_counters *counters)
{
	const size_t count = counters->index->maps.len;
	struct map latest = {0};

	*plan = (struct covmap_plan){counters, xcalloc(count, sizeof *plan->maps), .nmaps = count};
	map_reserve(&latest, count);
	for (size_t i = 0; i < count; i++) {
		struct planned_map *planned = &plan->maps[i];

		planned->map = counters->index->maps.items[i];
		if (!is_wanted(plan, planned))
			continue;
		planned->name = shown_name(planned->map, &plan->arena);

		const uint64_t identity = identify(planned);
		struct planned_map *last = map_get_id(&latest, identity);

		/* Each version of a run counts. Only if there is none does another stand in. */
		if (!last) {
			planned->is_chosen = true;
		} else if (like_llvm.chooses_first_map) {
			last->spare = planned;
		} else if (is_of_run(planned)) {
			planned->is_chosen = true;
			last->is_chosen = is_of_run(last);
			planned->version = last->version + last->is_chosen;
		} else {
			continue;
		}
		map_set_id(&latest, identity, planned);
	}
	map_free(&latest);
	for (size_t i = 0; i < count; i++)
		if (plan->maps[i].is_chosen)
			*ARRAY_PUSH(plan->chosen) = &plan->maps[i];
}

static bool
decode_one(struct planned_map *planned, struct map_decoder *decoder, struct cov_function *function)
{
	struct error error;

	if (!profiled_decode(planned->profiled, planned->map, decoder, function, &error)) {
		note_damage(planned, error.text);
		return false;
	}
	if (decoder->expressions.lacks_counters) {
		planned->finding = FINDING_FEW_COUNTERS;
		return false;
	}
	if (decoder->had_negative)
		planned->finding = FINDING_NEGATIVE_COUNT;
	function->name = planned->name;
	function->hash = planned->map->hash;
	return function->nregions > 0;
}

bool
covmap_plan_decode(const struct covmap_plan *plan, struct planned_map *chosen,
		   struct map_decoder *decoder, struct cov_function *function)
{
	function->is_single_byte = plan->counters->is_single_byte;
	if (decode_one(chosen, decoder, function))
		return true;
	for (struct planned_map *spare = chosen->spare; spare; spare = spare->spare)
		if (decode_one(spare, decoder, function))
			return true;
	if (like_llvm.chooses_first_map || chosen->finding != FINDING_FEW_COUNTERS)
		return false;
	/* The counters are of another version, so this one never ran. */
	chosen->profiled = NULL;
	return decode_one(chosen, decoder, function);
}

void
covmap_plan_free(struct covmap_plan *plan)
{
	for (size_t i = 0; i < plan->nmaps; i++)
		free(plan->maps[i].damage);
	free(plan->maps);
	free(plan->chosen.items);
	arena_free(&plan->arena);
}
