/*
 * Builds the MC/DC decisions of one function. A map lists decisions and conditions among its
 * regions, and each condition names the one that is evaluated next if it is false and if it is
 * true. Each way through that graph is a test vector, and has a bit in the profile's bitmap.
 */
#ifndef FORMATS_COVMAP_MCDC_H
#define FORMATS_COVMAP_MCDC_H

#include "formats/covmap/test-vectors.h"

/* Starts zeroed. */
struct mcdc_builder {
	ARRAY(struct mcdc_mark) marks; /* in the order of the map, and so of their file IDs */
	size_t ndecisions;
	bool has_byte_indexes; /* the bitmap is arranged as in LLVM 18 */
};

static inline void
mcdc_start(struct mcdc_builder *builder)
{
	builder->marks.len = builder->ndecisions = 0;
	builder->has_byte_indexes = false;
}

/* These read what such a region has just before its range. The caller sets a decision's range. */
void mcdc_read_condition(struct mcdc_builder *builder, struct cursor *c, uint32_t file,
			 uint32_t branch);
struct mcdc_mark *mcdc_read_decision(struct mcdc_builder *builder, struct cursor *c, uint32_t file);

/* Gives the function its decisions. Its expansions must be known to form no loop. */
bool mcdc_finish(const struct mcdc_builder *builder, struct span bitmap,
		 struct cov_function *function, struct arena *arena, const struct cursor *c);

void mcdc_builder_free(struct mcdc_builder *builder);

#endif
