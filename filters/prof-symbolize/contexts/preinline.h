/*
 * The pre-inliner. A compiler sees one source file at a time, so it cannot give back to a function
 * the contexts that other files did not inline. This decides the inlining for the whole program.
 */
#ifndef PROF_SYMBOLIZE_PREINLINE_H
#define PROF_SYMBOLIZE_PREINLINE_H

#include "sizes.h"

/*
 * Marks the contexts that should be inlined, and adds each other one to its function's context
 * without callers.
 */
void preinline(struct context_tree *tree, const struct code_sizes *sizes);

#endif
