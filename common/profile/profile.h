/* A whole profile in memory, for whatever needs sums: file writers, reports and analyses. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "profile/merge.h"
#include "stream/name-pool.h"

/* Must not move once it is initialised. */
struct profile {
	/* Once finished: summed, in canonical order, facts included. Its user may change them. */
	ARRAY(struct record *) records;
	size_t facts_end; /* no fact comes at or after this record; they sort near the top */
	ARRAY(struct span) file_notes; /* what followed each "#file " */
	struct arena arena;	       /* callers may allocate here what must last as long */
	struct merge merge;
	struct name_pool names; /* those of the trees that are made from this profile */
};

/*
 * Starts an empty profile. A writer of files keeps one shape of each function, since a file has
 * room for no more; a filter that writes a stream passes SHAPES_ALL.
 */
void profile_init(struct profile *profile, enum shape_policy shapes);

/* Takes any record or comment, in any order, and may reorder its parts. */
bool profile_add(struct profile *profile, struct record *record, struct error *error);
void profile_finish(struct profile *profile);

/* Initialises it, adds all that the reader has, and finishes it. Free it either way. */
bool profile_read(struct profile *profile, enum shape_policy shapes, struct reader *reader);

void profile_free(struct profile *profile);

/* Returns roughly how many bytes the profile occupies. */
static inline size_t
profile_size(const struct profile *profile)
{
	return table_size(&profile->merge.table) + name_pool_size(&profile->names);
}

/* Prefetches a record that a loop will soon reach. Call it with the loop's index. */
static inline void
profile_look_ahead(const struct profile *profile, size_t index)
{
	if (index + LOOK_AHEAD < profile->records.len)
		prefetch_record_of_size(profile->records.items[index + LOOK_AHEAD],
					profile->merge.table.usual_size);
}

static inline bool
profile_has(const struct profile *profile, enum family family)
{
	return mix_has(&profile->merge.mix, family);
}

/* The kind and all the suffixes of a family's records; the kind is 0 if there were none. */
static inline struct type
profile_type(const struct profile *profile, enum family family)
{
	return profile->merge.mix.types[family];
}

/* The family's format record; one without fields if the stream had none. */
const struct record *profile_format(const struct profile *profile, enum family family);

#endif
