/* What remains of an older interface, until its last callers have moved. */
#ifndef FORMATS_SHARED_OLD_WRITE_H
#define FORMATS_SHARED_OLD_WRITE_H

#include "formats/shared/format.h"
#include "samples/merge.h"

static inline void
trees_build(struct trees *trees, struct profile *profile, struct name_pool *names)
{
	struct type type = profile_type(profile, FAMILY_SAMPLE);
	struct tree_loader loader;

	tree_loader_start(&loader, profile, names);
	loader.sum.trees.one_shape = true;
	for (size_t i = 0; i < profile->records.len; i++)
		tree_loader_take(&loader, profile->records.items[i]);
	tree_sum_finish(&loader.sum, trees);
	tree_loader_free(&loader);
	type.kind = type.kind ? type.kind : KIND_SAMPLE;
	trees->type = type;
}

#define OLD_WRITE(write_trees)                                                                    \
	static bool old_write(struct profile *profile, const struct write_options *options,       \
			      struct output *out, struct error *error)                            \
	{                                                                                         \
		struct trees own = {0};                                                           \
		if (!profile->trees)                                                              \
			trees_build(&own, profile, &profile->names);                              \
		const bool ok =                                                                   \
		    write_trees(profile, profile->trees ? profile->trees : &own, options, out, error); \
		trees_free(&own);                                                                 \
		return ok;                                                                        \
	}

#endif
