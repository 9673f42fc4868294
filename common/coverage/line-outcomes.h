/* The branch outcomes of one line, in the numbering of each tool that contributed some. */
#ifndef COVERAGE_LINE_OUTCOMES_H
#define COVERAGE_LINE_OUTCOMES_H

#include "coverage/lines.h"

/* In the order of their columns. */
enum numbering {
	UNKNOWN_ARCS,
	COLUMNS,
	BLOCKS,
	LLVM_PAIRS,
	CLANG_ARCS,
	GCC_ARCS,
	GCC_CONDITIONS,
	NUMBERING_COUNT
};

static inline enum numbering
numbering_of(const struct cov_outcome *outcome)
{
	const uint32_t column = outcome->column;

	if (column >= COV_CLANG_ARCS)
		return (enum numbering)MIN(CLANG_ARCS + (column - COV_CLANG_ARCS), GCC_CONDITIONS);
	return column ? (enum numbering)(COLUMNS + column / COV_BLOCKS) : UNKNOWN_ARCS;
}

struct outcomes {
	struct cov_outcome *items;
	size_t len;
};

/* Sorts the outcomes of one line, from index at on, by numbering. Returns the index after them. */
static inline size_t
split_by_numbering(const struct cov_lines *lines, size_t at, struct outcomes of[NUMBERING_COUNT])
{
	struct cov_outcome *all = lines->outcomes.items;
	const uint32_t line = all[at].line;

	for (enum numbering numbering = 0; numbering < NUMBERING_COUNT; numbering++) {
		of[numbering] = (struct outcomes){all + at, 0};
		for (; at < lines->outcomes.len && all[at].line == line &&
		       numbering_of(&all[at]) == numbering;
		     at++)
			of[numbering].len++;
	}
	return at;
}

#endif
