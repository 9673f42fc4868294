/* Where an instruction belongs in a sample profile: a place in each function inlined there. */
#ifndef PROF_SYMBOLIZE_PLACES_H
#define PROF_SYMBOLIZE_PLACES_H

#include "module.h"

struct inlined_place {
	struct span name;	/* of the function; pooled, and spelled as in the stream */
	const char *raw_name;	/* what name was made from, to notice a repeat cheaply */
	uint64_t place;		/* of the instruction, or of the call that leads to it */
	uint32_t discriminator; /* whole, as the debug information has it */
};

/* Start with it zeroed. Addresses in order are the fastest. */
struct places {
	ARRAY(struct inlined_place) frames; /* outermost first; none without debug information */
	/* How many runs of its line one run of the instruction stands for, as in vector code. */
	uint32_t copies;
	uint32_t copy_number; /* tells apart the copies that GCC made of a line, which add */
	/* How many of the outer frames are the same as for the address before. */
	size_t shared_frames;
	struct inline_stack source;
};

void places_look_up(struct places *places, struct module *module, struct site site);
void places_free(struct places *places);

#endif
