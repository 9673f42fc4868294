/* Builds a sample profile whose places are lines of source, by llvm-profgen's rules. */
#ifndef PROF_SYMBOLIZE_BY_LINE_H
#define PROF_SYMBOLIZE_BY_LINE_H

#include "module.h"
#include "samples/tree.h"

/* Fills empty trees from the counts of the functions that have run, and from the branches. */
void build_by_line(struct trees *trees, struct module *module);

/* Gives a place of a frame at least this count. */
void frame_raise_sample(struct trees *trees, struct frame *frame, uint64_t place, uint64_t count);

/* Adds to a call target, but not to the sample at its place. */
void frame_add_target(struct trees *trees, struct frame *frame, uint64_t place, struct span callee,
		      uint64_t count);

/* Gives each place of a frame at least the sum of its call targets. */
void frame_cover_calls(struct trees *trees, struct frame *frame);

#endif
