/* Between trees and the records of a profile. */
#ifndef SAMPLES_RECORDS_H
#define SAMPLES_RECORDS_H

#include "profile/profile.h"
#include "samples/tree.h"

/* Returns the type of a profile's trees, which is plain sample if it has no samples. */
struct type profile_sample_type(const struct profile *profile);

/*
 * Initialises trees from the sample records of a finished profile, or takes profile->trees. Their
 * names are in the profile's pool, so the profile must outlive them. A frame that has no line gets
 * the sum of its inlinees' totals.
 */
void trees_build(struct trees *trees, struct profile *profile);

/* The same, always from the records, with the names in another pool. */
void trees_build_in_pool(struct trees *trees, struct profile *profile, struct name_pool *names);

/* Warns if a sum has saturated. */
void trees_warn_of_overflow(const struct trees *trees);

/*
 * Emits the records that trees_build left alone: facts, and other families. The format record of
 * samples is changed to describe type.
 */
void profile_emit_rest(const struct profile *profile, struct type type, struct sink sink);

#endif
