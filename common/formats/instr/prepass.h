/*
 * A first pass over the functions, before an indexed file is written. The summaries precede the
 * functions in the file, and the MD5s of the names decide their order, so both are needed first.
 */
#ifndef FORMATS_INSTR_PREPASS_H
#define FORMATS_INSTR_PREPASS_H

#include "formats/instr/contents.h"

/* The results of the pass. Start with it zeroed. */
struct prepass {
	struct summary summaries[2]; /* the plain summary, then the context-sensitive one */
	/*
	 * For each distinct name, the index of its first function in the contents. One more item,
	 * past len, holds the number of functions.
	 */
	ARRAY(size_t) name_starts;
	uint64_t *ids; /* the MD5 of each distinct name */
};

void prepass_run(struct prepass *prepass, const struct contents *contents);
void prepass_free(struct prepass *prepass);

#endif
