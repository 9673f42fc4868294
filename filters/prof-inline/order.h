/* The functions of a profile, inlined or not, with callers before their inlinees. */
#ifndef PROF_INLINE_ORDER_H
#define PROF_INLINE_ORDER_H

#include "samples/tree.h"

typedef ARRAY(struct frame *) frame_list;

struct function {
	struct span name;
	frame_list waiting; /* copies of it that are yet to be decided */

	struct edge *edges; /* not yet followed */
	bool is_visited;
};

/* Starts zeroed. */
struct functions {
	ARRAY(struct function *) order; /* only recursion puts an inlinee first */
	struct map by_name;
	struct arena arena;
};

/* Afterwards map_get_text finds the function of any frame in by_name. */
void functions_gather(struct functions *functions, const struct trees *trees);

void functions_free(struct functions *functions);

#endif
