/* The counters of a profile, summed, for the functions that an index has maps of. */
#ifndef FORMATS_COVMAP_COUNTERS_H
#define FORMATS_COVMAP_COUNTERS_H

#include "formats/covmap/index.h"

/* The sum of the records of one name, hash and number of counters. */
struct profiled {
	uint64_t hash;
	uint64_t *counts; /* NULL while they are all 0 */
	size_t ncounts;
	char *bitmap;
	size_t bitmap_size;
	bool has_map;	       /* some map has its name and hash */
	struct profiled *next; /* of the same name */
};

struct covmap_counters {
	struct covmap_index *index;
	struct profiled **by_name; /* indexed by the number of a mapped_name */
	uint64_t nrecords;	   /* all that were added, whether they have a map or not */
	bool is_single_byte;
	struct arena arena;
};

void covmap_counters_init(struct covmap_counters *counters, struct covmap_index *index);

/* Takes a record that has counters. */
void covmap_counters_add(struct covmap_counters *counters, const struct record *record);

void covmap_counters_free(struct covmap_counters *counters);

#endif
