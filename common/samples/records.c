/* Builds trees of frames from sample records. */
#include "samples/records.h"

#include "samples/builder.h"

struct type
profile_sample_type(const struct profile *profile)
{
	struct type type = profile_type(profile, FAMILY_SAMPLE);

	if (type.kind == KIND_COMMENT)
		type.kind = KIND_SAMPLE;
	return type;
}

void
trees_build(struct trees *trees, struct profile *profile)
{
	if (profile->trees) {
		*trees = *profile->trees;
		*profile->trees = (struct trees){0};
	} else {
		trees_build_in_pool(trees, profile, &profile->names);
	}
}

void
trees_build_in_pool(struct trees *trees, struct profile *profile, struct name_pool *names)
{
	struct tree_builder builder = {.trees.one_shape = profile->merge.rules.shapes != SHAPES_ALL,
				       .names = names};
	bool saturated = false;

	for (size_t i = 0; i < profile->records.len; i++) {
		profile_look_ahead(profile, i);
		if (record_is_sample(profile->records.items[i]))
			saturated |= tree_builder_add(&builder, profile->records.items[i]) ==
				     ADDED_SATURATED;
	}
	tree_builder_finish(&builder, trees);
	trees->type = profile_sample_type(profile);
	trees->saturated |= saturated;
}

void
trees_warn_of_overflow(const struct trees *trees)
{
	if (trees->saturated)
		warn("counter overflow: some sums stay at their maximum");
}

void
profile_emit_rest(const struct profile *profile, struct type type, struct sink sink)
{
	for (size_t i = 0; i < profile->records.len; i++) {
		struct record record = *profile->records.items[i];

		if (record.type.kind == KIND_FORMAT &&
		    schema_of(record.described)->family == FAMILY_SAMPLE)
			record.described = type;
		if (!record_has_samples(&record))
			sink_emit(sink, &record);
	}
}
