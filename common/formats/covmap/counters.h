/* The counters of a profile, summed, for the functions that an index has maps of. */
#ifndef FORMATS_COVMAP_COUNTERS_H
#define FORMATS_COVMAP_COUNTERS_H

#include "formats/covmap/origins.h"

/*
 * The sum of the records of one name, hash and number of counters. If the objects have several
 * versions of the function, each origin has a sum of its own. So has an origin
 * whose build is a stranger.
 */
struct profiled {
	uint64_t hash;
	uint64_t *counts; /* NULL while they are all 0 */
	size_t ncounts;
	char *bitmap;
	size_t bitmap_size;
	const struct origin *origin; /* or NULL, if it is the sum of all */
	bool has_own_map;	     /* a map with its hash is known to be of its build */
	struct profiled *next;	     /* of the same name */
};

struct covmap_counters {
	struct covmap_index *index;
	struct profiled **by_name; /* indexed by the number of a mapped_name */
	origin_list origins;
	bool takes_any_build; /* no counters are left out because of their build id */
	uint64_t nrecords;    /* all that had counters, whether they have a map or not */
	bool is_single_byte;
	struct map distinct_objects; /* those that have a function which no other has */
	struct map sightings;	     /* an origin and an object, if it lists such a function */
	struct arena arena;
};

void covmap_counters_init(struct covmap_counters *counters, struct covmap_index *index);

/* Says that the next records come from another file. Takes the text of a #source comment. */
void covmap_counters_start_origin(struct covmap_counters *counters, struct span path);

/* The origin of the records that are arriving. */
static inline struct origin *
covmap_counters_origin(const struct covmap_counters *counters)
{
	return counters->origins.items[counters->origins.len - 1];
}

/* Takes a record that has counters. Returns the sum that it joined, or NULL if there is none. */
const struct profiled *covmap_counters_add(struct covmap_counters *counters,
					   const struct record *record);

/* Call this once, when all records are in. It drops the sums of other builds. */
void covmap_counters_finish(struct covmap_counters *counters);

/*
 * Whether a map may have made these counters of its name. If the build that made them has such a
 * map, no other can have.
 */
bool profiled_may_be_of(const struct covmap_counters *counters, const struct profiled *profiled,
			const struct function_map *map);

/* Decodes a map with these counters, which may be NULL. */
bool profiled_decode(const struct profiled *profiled, const struct function_map *map,
		     struct map_decoder *decoder, struct cov_function *function,
		     struct error *error);

/* Adds to a sum that has the same number of counters, or to a new one if that is NULL. */
struct profiled *profiled_add(struct profiled *sum, const struct profiled *more,
			      struct arena *arena);

void covmap_counters_free(struct covmap_counters *counters);

#endif
