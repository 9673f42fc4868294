/* prof-grep -v --deep: removes functions wherever they appear. */
#ifndef PROF_GREP_ERASE_H
#define PROF_GREP_ERASE_H

#include "matcher.h"
#include "profile/profile.h"
#include "program/filter.h"

/*
 * Copies the filter's input to its output, without the matching functions, their inlined copies,
 * and the call targets and trace entries that name them.
 */
void erase_everywhere(struct filter *filter, struct matcher *matcher);

/* Says which sampled frames to remove. A frame that is removed must take its inlinees with it. */
struct eraser {
	bool (*removes)(void *context, const struct record *frame);
	void *context;
	struct matcher *targets; /* the call targets to remove from the others, or NULL */
};

/* Finishes a profile of sampled frames, and writes what remains of them, with corrected totals. */
void erase_frames(struct output *out, struct profile *samples, struct eraser eraser);

/* Says in the stream that some coverage was left out by name. */
void write_names_fact(struct output *out);

#endif
