/*
 * Finds the real spellings of names that some records know only by their MD5. It takes three
 * passes over the records: want, learn, apply. Symbol lists take no part, since a profile of
 * MD5 names keeps its symbol list in the clear.
 */
#ifndef PROFILE_SPELLING_H
#define PROFILE_SPELLING_H

#include "profile/table.h"

/* Starts zeroed. */
struct spellings {
	struct map wanted;
	struct arena arena;
	bool any_found;
	struct span found_for_key; /* a real name whose MD5 is in column 1 or 3, if any */
};

void spellings_want(struct spellings *spellings, struct record *record);
void spellings_learn(struct spellings *spellings, struct record *record);
void spellings_apply(struct spellings *spellings, struct record *record, struct arena *arena);
void spellings_free(struct spellings *spellings);

/* Instead of the first two passes: adds a real name whose MD5 is known to occur. */
void spellings_add(struct spellings *spellings, struct span name, bool in_key);

/* The bytes that they occupy. */
size_t spellings_size(const struct spellings *spellings);

/* As record_map_names, but only for the names that take part. */
void spellings_visit_names(struct record *record, struct arena *arena, name_mapper *map,
			   void *context);

/* All three passes, for a table that is not yet sorted. Returns false if a count saturated. */
bool table_respell(struct table *table);

enum { SPELLED_REAL = 1, SPELLED_HASHED = 2 };

/* How the names in columns 1 and 3 are spelled: none, one or both of the above. */
unsigned key_spellings(struct record *record);

#endif
