/* Decodes the map of one function, and gives its regions their counts. */
#ifndef FORMATS_COVMAP_DECODE_H
#define FORMATS_COVMAP_DECODE_H

#include "coverage/expansions.h"
#include "formats/covmap/expression.h"
#include "formats/covmap/file-table.h"
#include "formats/covmap/mcdc.h"

/* What a profile knows of one function. */
struct function_counters {
	const uint64_t *counts; /* NULL if it never ran */
	size_t ncounts;
	struct span bitmap; /* a bit for each MC/DC test vector */
};

/* The first region of a file ID, of whatever kind. */
struct first_region {
	uint64_t count;
	uint32_t expanded_file; /* or COV_NO_FILE if it is not an expansion */
};

/* Starts zeroed. Each thread needs one. */
struct map_decoder {
	struct arena arena; /* gets the parts of the functions; its user resets it */
	bool had_negative;  /* the last function had a negative count, which was made 0 */

	struct expressions expressions;
	struct mcdc_builder mcdc;
	ARRAY(struct first_region) first_regions;
	ARRAY(struct cov_file_link) links;
	ARRAY(struct cov_region) regions;
	ARRAY(struct cov_branch) branches;
};

/*
 * Fills in all of the function but its name, hash and is_single_byte. If the profile has too few
 * counters for the map, this succeeds and sets expressions.lacks_counters.
 */
bool map_decode(struct map_decoder *decoder, struct cursor *c, const struct file_table *table,
		struct function_counters counters, struct cov_function *function);

void map_decoder_free(struct map_decoder *decoder);

/* How a map whose function hash is 0 begins. That shows whether the function was compiled. */
enum map_use {
	MAP_USED,
	MAP_UNUSED, /* its first region has no counter, as rustc writes for unused code */
	MAP_DUMMY,  /* it is only one such region, as clang writes for an unused inline function */
};

enum map_use map_peek_use(struct span map);

/* What the list of files at the start of a map says. */
struct map_files {
	const struct cov_source *source; /* it defines the function; NULL if the map is damaged */
	uint64_t hash;			 /* of all the sources, in their order */
	uint32_t size;			 /* of the list, in bytes */
	bool has_several;		 /* the function expands macros of other sources */
};

struct map_files map_peek_files(struct span map, const struct file_table *table);

#endif
