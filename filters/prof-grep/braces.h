/*
 * The blocks in braces of a source file. GCC starts a function at its name and clang at its brace,
 * and many tracefiles do not say where it ends, so the text has to show what a marker belongs to.
 */
#ifndef PROF_GREP_BRACES_H
#define PROF_GREP_BRACES_H

#include "coverage/exclusions.h"

struct braced_block {
	/* From the end of whatever comes before its heading, to its opening brace. */
	struct line_range head;
	uint32_t last_line; /* 0 if it is never closed, or if an #if in it has unpaired braces */
	bool is_function;   /* its heading has parentheses, and it is in no such block */
};

typedef ARRAY(struct braced_block) braced_blocks;

/* Appends the blocks in the order of their opening braces. */
void braces_find(braced_blocks *blocks, struct span text);

/* Compilers also end a line at a carriage return that stands alone. */
static inline bool
ends_line(struct span text, size_t at)
{
	return text.ptr[at] == '\n' ||
	       (text.ptr[at] == '\r' && (at + 1 == text.len || text.ptr[at + 1] != '\n'));
}

#endif
