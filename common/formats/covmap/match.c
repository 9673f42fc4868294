/* The rules for matching a map to a record, ours and those of llvm-cov; see match.h. */
#include "formats/covmap/match.h"

static enum match
match_as_llvm(const struct profiled *records, const struct profiled *own,
	      const struct function_map *map)
{
	if (own)
		return map->use == MAP_DUMMY && own->counts && own->counts[0] ? MATCH_SUPERFLUOUS
									      : MATCH_WANTED;
	/* llvm-cov overlooks a hash that differs in the bit which, in IR profiles, is a mark. */
	for (const struct profiled *record = records; record; record = record->next)
		if (!((record->hash ^ map->hash) & HASH_CS_BIT))
			return MATCH_STALE;
	return MATCH_WANTED;
}

static bool
has_used_copy(const struct function_map *map)
{
	for (const struct function_map *copy = map->name->maps; copy; copy = copy->next)
		if (copy->use == MAP_USED)
			return true;
	return false;
}

/* Records of one hash can differ in their number of counters. One that ran is then preferred. */
static const struct profiled *
find_record(const struct profiled *records, uint64_t hash)
{
	const struct profiled *found = NULL;

	for (const struct profiled *record = records; record; record = record->next)
		if (record->hash == hash && (!found || (record->counts && !found->counts)))
			found = record;
	return found;
}

/*
 * A record belongs to another version of the function unless it is only that of a namesake in
 * another source file. Records that never ran are passed over, so that a sparse profile gives the
 * same report as a full one.
 */
static bool
ran_as_other_version(const struct profiled *records, const struct function_map *map)
{
	for (const struct profiled *record = records; record; record = record->next)
		if (record->counts && !record->has_map)
			return true;
	for (const struct function_map *other = map->name->maps; other; other = other->next) {
		const struct profiled *record =
		    other->source == map->source ? find_record(records, other->hash) : NULL;

		if (record && record->counts)
			return true;
	}
	return false;
}

enum match
match_map(const struct covmap_counters *counters, const struct function_map *map,
	  const struct profiled **profiled)
{
	const struct profiled *records = counters->by_name[map->name->number];
	const struct profiled *own = find_record(records, map->hash);

	*profiled = own;
	if (counters->index->tables.as_llvm)
		return match_as_llvm(records, own, map);
	/* An unused copy says only that the function never ran, so anything else overrules it. */
	if (map->use != MAP_USED)
		return has_used_copy(map) || ran_as_other_version(records, map) ? MATCH_SUPERFLUOUS
										: MATCH_WANTED;
	if ((own && own->counts) || !ran_as_other_version(records, map))
		return MATCH_WANTED;
	return own ? MATCH_SUPERFLUOUS : MATCH_STALE;
}
