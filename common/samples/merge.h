/*
 * Sums the sample records of a merge in trees, where a name is stored once and a path is a chain of
 * frames. The merge's own table would store every line's whole path, which for real C++ is many
 * times larger.
 *
 * Trees cannot choose among the shapes of a function, match names with their MD5s, or spill to
 * files. When a record calls for one of those, all that the trees hold is handed to the merge,
 * which then takes the remaining records too. The result is the same either way.
 */
#ifndef SAMPLES_MERGE_H
#define SAMPLES_MERGE_H

#include "profile/profile.h"
#include "samples/builder.h"
#include "samples/emit.h"

/*
 * Adds all that a reader has to a merge that has just been initialised, and finishes it. The
 * records are valid only while they are emitted. The abbreviator is as in a tree_writer.
 */
bool merge_streams(struct merge *merge, struct reader *reader, struct sink sink,
		   struct abbreviator abbreviator);

/*
 * Like profile_read, but gives the sample records as trees, which the profile must outlive. The
 * profile's list of records may then lack them. Free both the profile and the trees either way.
 */
bool profile_read_trees(struct profile *profile, struct trees *trees, enum shape_policy shapes,
			struct reader *reader);

#endif
