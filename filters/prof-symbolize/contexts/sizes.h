/* How many bytes of machine code each function took, on its own and wherever it was inlined. */
#ifndef PROF_SYMBOLIZE_SIZES_H
#define PROF_SYMBOLIZE_SIZES_H

#include "by-probe.h"
#include "context-tree.h"

/* The MD5s of pooled names, by their index; 0 until one is needed. Starts zeroed. */
struct name_ranks {
	ARRAY(uint64_t) ids;
};

/* Orders calls where any order would do. This is LLVM's, so that the two choose alike. */
uint64_t call_rank(struct name_ranks *ranks, uint64_t place, const struct pooled_name *name);

/* Starts zeroed. */
struct code_sizes {
	/* These chains run backward: a function at place 0, and then its callers, the nearest
	 * first. */
	struct chains copies;
	struct name_ranks ranks;
	struct arena arena;
};

/* Measures a function, and those inlined into it. probes is NULL if places are lines. */
void code_sizes_add(struct code_sizes *sizes, struct module *module, struct function *function,
		    struct module_probes *probes);

/*
 * Returns the size of the copy that was inlined through most of the context's calls, or else that
 * of any copy. The functions that were inlined into the copy do not count.
 */
uint64_t code_size_of(const struct code_sizes *sizes, const struct context *context);

void code_sizes_free(struct code_sizes *sizes);

#endif
