/* The functions of a profile, inlined or not, with callers before their inlinees. */
#ifndef PROF_INLINE_ORDER_H
#define PROF_INLINE_ORDER_H

#include "samples/tree.h"

typedef ARRAY(struct frame *) frame_list;

struct function {
	struct span name;
	frame_list waiting; /* copies of it that are yet to be decided */

	struct edge *edges; /* to the inlinees that the sort has yet to visit */
	bool is_visited;
};

/* Start with a zeroed struct. */
struct functions {
	ARRAY(struct function *) order; /* callers first, except where there is recursion */
	struct map by_name;
	struct arena arena;
};

/* Collects and sorts the functions. Afterwards by_name has the function of every frame. */
void functions_gather(struct functions *functions, const struct trees *trees);

void functions_free(struct functions *functions);

#endif
