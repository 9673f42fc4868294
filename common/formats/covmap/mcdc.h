/*
 * Builds the MC/DC decisions of one function. A map lists decisions and conditions among its
 * regions, and each condition names the one that is evaluated next if it is false and if it is
 * true. Each way through that graph is a test vector, and has a bit in the profile's bitmap.
 */
#ifndef FORMATS_COVMAP_MCDC_H
#define FORMATS_COVMAP_MCDC_H

#include "base/cursor.h"
#include "coverage/function.h"

/* A region that matters to MC/DC: a decision, a condition, or an expansion that may hold them. */
struct mcdc_mark {
	enum cov_kind kind;
	uint32_t file;
	/* The file ID of an expansion, the branch of a condition, or a decision's bitmap index. */
	uint32_t index;
	uint32_t id;	      /* of a condition, from 0 */
	uint32_t next[2];     /* the IDs that follow false and true, or MCDC_END */
	uint32_t nconditions; /* of a decision */
	struct cov_range range;
};

#define MCDC_END UINT32_MAX

/* Starts zeroed. */
struct mcdc_builder {
	ARRAY(struct mcdc_mark) marks; /* in the order of the map, and so of their file IDs */
	size_t ndecisions;
	bool has_byte_indexes; /* the bitmap has the layout of LLVM 18 */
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
