/*
 * What is one branch? Each tool numbers the branches of a line in its own way, so a line that
 * several tools covered has several numberings of the same branches (see coverage/lines.h).
 */
#ifndef COVERAGE_NUMBERINGS_H
#define COVERAGE_NUMBERINGS_H

#include "coverage/lines.h"

static inline bool
cov_column_names_compiler(uint32_t column)
{
	return column >= COV_CLANG_ARCS && column <= COV_GCC_CONDITIONS;
}

static inline bool
cov_column_is_llvm_pair(uint32_t column)
{
	return column >= COV_LLVM_PAIRS && column < COV_CLANG_ARCS;
}

/* The column that stands for a block of a tracefile, in the numbering that starts at first. */
uint32_t cov_column_of_block(uint32_t first, uint32_t block);

/* The block that stands for a column in a tracefile. */
uint32_t cov_block_of_column(uint32_t column);

/*
 * Leaves one numbering on each of the finished lines, whose functions must be grouped. Numberings
 * are added where it is known which outcome is which. Of the others, the one with the most taken
 * outcomes stays: GCC's first arc may be clang's second, so adding them could show an outcome as
 * taken that no run took. Where a flow graph and a map put the same branches on different lines,
 * one of them stays on all those lines.
 *
 * has_plain_blocks says that an older stream has a tracefile's blocks in place of columns.
 *
 * llvm-cov 22 lists a macro's branches where it is used, and again where it is defined. With
 * counts_macros_once, those that it has outside of all functions are dropped.
 */
void cov_lines_reconcile_branches(struct cov_lines *lines, bool has_plain_blocks,
				  bool counts_macros_once);

#endif
