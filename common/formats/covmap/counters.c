/* Sums the records of a profile by the names of an index; see counters.h. */
#include "formats/covmap/counters.h"

#include "base/policy.h"

void
covmap_counters_init(struct covmap_counters *counters, struct covmap_index *index)
{
	*counters = (struct covmap_counters){
	    .index = index, .by_name = xcalloc(index->names.len, sizeof(struct profiled *))};
	covmap_counters_start_origin(counters, SPAN(""));
}

void
covmap_counters_start_origin(struct covmap_counters *counters, struct span path)
{
	const bool is_sum = span_skip(&path, SPAN("(sum) "));
	const struct origin origin = {arena_span(&counters->arena, path), .is_sum = is_sum};

	*ARRAY_PUSH(counters->origins) = arena_copy(&counters->arena, &origin, sizeof origin);
}

/* The latest sums come first, so those of the current origin are found at once. */
static struct profiled *
find_sum(struct covmap_counters *counters, const struct mapped_name *name,
	 const struct record *record)
{
	struct origin *current = covmap_counters_origin(counters);
	const bool is_apart =
	    (name->has_versions || current->is_apart) && !like_llvm.chooses_first_map;
	const struct origin *origin = is_apart ? current : NULL;
	struct profiled **first = &counters->by_name[name->number], **link = first;

	for (; *link && (*link)->origin == origin; link = &(*link)->next)
		if ((*link)->hash == record->hash && (*link)->ncounts == record->ncounts)
			return *link;

	if (current->is_apart && link == first)
		origin_add_name(current, name);

	struct profiled sum = {
	    .hash = record->hash, .ncounts = record->ncounts, .origin = origin, .next = *link};

	return *link = arena_copy(&counters->arena, &sum, sizeof sum);
}

static void
widen_bitmap(struct profiled *sum, size_t size, struct arena *arena)
{
	if (size <= sum->bitmap_size)
		return;

	char *longer = arena_array(arena, size, 1);

	if (sum->bitmap_size)
		memcpy(longer, sum->bitmap, sum->bitmap_size);
	sum->bitmap = longer;
	sum->bitmap_size = size;
}

static void
add_bitmap(struct profiled *sum, struct span digits, struct arena *arena)
{
	widen_bitmap(sum, digits.len / 2, arena);
	for (size_t i = 0; i < digits.len / 2; i++)
		sum->bitmap[i] =
		    (char)((unsigned char)sum->bitmap[i] | hex_digit(digits.ptr[2 * i]) << 4 |
			   hex_digit(digits.ptr[2 * i + 1]));
}

static void
add_counts(struct profiled *sum, const uint64_t *counts, struct arena *arena)
{
	if (!sum->counts)
		sum->counts = arena_array(arena, sum->ncounts, sizeof *sum->counts);
	for (size_t i = 0; i < sum->ncounts; i++)
		sum->counts[i] = MIN(saturating_add(sum->counts[i], counts[i]), COUNTER_MAX);
}

struct profiled *
profiled_add(struct profiled *sum, const struct profiled *more, struct arena *arena)
{
	if (!sum)
		sum = arena_copy(arena, &(struct profiled){.ncounts = more->ncounts}, sizeof *sum);
	add_counts(sum, more->counts, arena);
	widen_bitmap(sum, more->bitmap_size, arena);
	for (size_t i = 0; i < more->bitmap_size; i++)
		sum->bitmap[i] = (char)(sum->bitmap[i] | more->bitmap[i]);
	return sum;
}

static void
note_misfit(struct misfits *misfits, struct span name, struct arena *arena)
{
	if (misfits->count++ == 0)
		misfits->first = arena_span(arena, name);
}

/* The counters of a pseudo record are not real ones. */
static bool
has_counts(const struct record *record)
{
	for (uint32_t i = 0; i < record->ncounts; i++)
		if (record->counts[i])
			return !record_field(record, TAG_PSEUDO);
	return false;
}

static bool
has_map_with(const struct mapped_name *name, uint64_t hash)
{
	const struct function_map *map = name->maps;

	while (map && map->hash != hash)
		map = map->next;
	return map != NULL;
}

/* Returns the one object that has code of a function, or NULL. */
static const char *
sole_object(const struct mapped_name *name)
{
	const struct function_map *map = name->maps;

	return map && !map->next && map->nobjects == 1 && map->use == MAP_USED ? map->object : NULL;
}

static uint64_t
sighting_of(const struct origin *origin, const char *object)
{
	return hash_pair((uintptr_t)origin, (uintptr_t)object);
}

const struct profiled *
covmap_counters_add(struct covmap_counters *counters, const struct record *record)
{
	const struct mapped_name *name = covmap_index_find(counters->index, record->name);
	struct origin *origin = covmap_counters_origin(counters);

	counters->nrecords++;
	origin->nrecords++;
	origin->has_own_function |= !name || (name->maps && !name->is_in_build);
	if (record->type.suffixes & SUFFIX_BYTE)
		counters->is_single_byte = true;
	if (!name && has_counts(record))
		note_misfit(&origin->absent, record->name, &counters->arena);
	/* A function of a system header has a name and counters, but no map. */
	if (!name || !name->maps)
		return NULL;

	struct profiled *sum = find_sum(counters, name, record);
	const struct field *bitmap = record_field(record, TAG_BITMAP);
	const bool has_run = has_counts(record);

	origin->has_unrun_function |= !has_run;
	if (counters->index->has_versions && !origin->builds && sole_object(name))
		map_set_id(&counters->sightings, sighting_of(origin, sole_object(name)), origin);
	if (bitmap)
		add_bitmap(sum, bitmap->text, &counters->arena);
	if (has_run)
		add_counts(sum, record->counts, &counters->arena);
	if (has_run && !like_llvm.chooses_first_map && !has_map_with(name, record->hash))
		note_misfit(name->is_used ? &origin->stale : &origin->absent, record->name,
			    &counters->arena);
	return sum;
}

/* Without build ids, an origin shows by its other functions whether it has an object's main. */
static bool
is_sighted(const struct covmap_counters *counters, const struct origin *origin,
	   const struct function_map *map)
{
	return origin->has_unrun_function && span_is(map->name->name, "main") &&
	       map_get_id(&counters->sightings, sighting_of(origin, map->object));
}

/*
 * An origin without build ids may be a sum over all the builds of the profile, or come from a
 * program that has no id.
 */
static bool
is_own_map(const struct covmap_counters *counters, const struct profiled *profiled,
	   const struct function_map *map)
{
	if (map->hash != profiled->hash || map->use != MAP_USED)
		return false;
	if (profiled->origin->builds)
		return build_lists_meet(profiled->origin->builds, map->builds);
	if (counters->index->builds.has_profiled)
		return !map->builds || build_list_has_profiled(map->builds);
	/* Once some main is known to be in the origin, so may any be that could not show itself. */
	return is_sighted(counters, profiled->origin, map) ||
	       (profiled->has_own_map &&
		(map->nobjects > 1 ||
		 !map_get_id(&counters->distinct_objects, (uintptr_t)map->object)));
}

static bool
is_left_out(const struct profiled *sum, const struct mapped_name *name)
{
	return sum->origin && sum->origin->is_apart &&
	       (sum->origin->verdict == ORIGIN_OTHER_BUILD ||
		(sum->origin->verdict == ORIGIN_OTHER_PROGRAM && name->is_in_build &&
		 span_is(name->name, "main")));
}

void
covmap_counters_finish(struct covmap_counters *counters)
{
	bool has_strangers = false;

	for (size_t i = 0; i < counters->origins.len; i++)
		has_strangers |= counters->origins.items[i]->is_apart;
	if (!counters->takes_any_build)
		origins_judge(counters->origins);
	for (size_t i = 0; i < counters->index->names.len; i++) {
		const struct mapped_name *name = counters->index->names.items[i];

		if (counters->sightings.len && sole_object(name))
			map_set_id(&counters->distinct_objects, (uintptr_t)sole_object(name),
				   counters);
		if (!name->has_versions && !has_strangers)
			continue;
		for (struct profiled **link = &counters->by_name[i], *sum; (sum = *link);) {
			if (is_left_out(sum, name)) {
				*link = sum->next;
				continue;
			}
			for (const struct function_map *map = name->maps;
			     name->has_versions && sum->origin && map && !sum->has_own_map;
			     map = map->next)
				sum->has_own_map = is_own_map(counters, sum, map);
			link = &sum->next;
		}
	}
}

bool
profiled_may_be_of(const struct covmap_counters *counters, const struct profiled *profiled,
		   const struct function_map *map)
{
	return profiled->has_own_map ? is_own_map(counters, profiled, map)
				     : map->hash == profiled->hash && map->use == MAP_USED;
}

bool
profiled_decode(const struct profiled *profiled, const struct function_map *map,
		struct map_decoder *decoder, struct cov_function *function, struct error *error)
{
	struct function_counters counters = {0};

	error_clear(error);

	struct cursor c = cur_over(map->bytes, "its map", error);

	c.origin = map->offset;
	if (profiled)
		counters = (struct function_counters){
		    profiled->counts, profiled->ncounts, {profiled->bitmap, profiled->bitmap_size}};
	return map_decode(decoder, &c, map->table, counters, function);
}

void
covmap_counters_free(struct covmap_counters *counters)
{
	free(counters->by_name);
	map_free(&counters->distinct_objects);
	map_free(&counters->sightings);
	free(counters->origins.items);
	arena_free(&counters->arena);
}
