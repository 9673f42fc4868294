#include "coverage/numberings.h"

/* In the order of their columns. */
enum numbering { GCC_ARCS, COLUMNS, BLOCKS, LLVM_PAIRS, CLANG_ARCS, NUMBERING_COUNT };

/* lcov calls a block that has no number 2^32 - 1. It takes the last column of its range. */
#define UNNAMED_BLOCK (COV_BLOCKS - 1)

uint32_t
cov_column_of_block(uint32_t first, uint32_t block)
{
	return first + MIN(block, UNNAMED_BLOCK);
}

uint32_t
cov_block_of_column(uint32_t column)
{
	return column % COV_BLOCKS == UNNAMED_BLOCK ? UINT32_MAX : column % COV_BLOCKS;
}

static enum numbering
numbering_of(const struct cov_outcome *outcome)
{
	return outcome->column
		   ? (enum numbering)MIN(COLUMNS + outcome->column / COV_BLOCKS, CLANG_ARCS)
		   : GCC_ARCS;
}

struct outcomes {
	struct cov_outcome *items;
	size_t len;
};

/* Divides the outcomes of the line that starts at an index, and returns the index after them. */
static size_t
split_line(const struct cov_lines *lines, size_t at, struct outcomes of[NUMBERING_COUNT])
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

/* Whether the outcome at an index is the false one of a condition that also has a true one. */
static bool
is_second(struct outcomes outcomes, size_t i)
{
	return i && i < outcomes.len && outcomes.items[i - 1].column == outcomes.items[i].column &&
	       outcomes.items[i - 1].index / 2 == outcomes.items[i].index / 2;
}

/* llvm-cov lists a line's conditions from left to right, even with their impossible outcomes. */
static void
give_columns(struct outcomes pairs, struct outcomes columns)
{
	size_t nconditions = 0;

	for (size_t i = 0; i < columns.len; i++)
		nconditions += !is_second(columns, i);
	if (pairs.len != 2 * nconditions)
		return;
	for (size_t i = 0, at = 0; i < pairs.len; i++) {
		const struct cov_outcome *known = &columns.items[at];
		struct cov_outcome *outcome = &pairs.items[i];

		outcome->column = known->column;
		/* An impossible outcome vanishes, by adding its 0 to the possible one. */
		outcome->index = outcome->count || is_second(columns, at + 1)
				     ? known->index / 2 * 2 + (uint32_t)(i % 2)
				     : known->index;
		if (i % 2)
			at += is_second(columns, at + 1) ? 2 : 1;
	}
}

static void
set_column(struct outcomes outcomes, uint32_t column)
{
	for (size_t i = 0; i < outcomes.len; i++)
		outcomes.items[i].column = column;
}

/* Moves outcomes into another numbering of their line, where it is known which is which. */
static void
renumber(const struct outcomes of[NUMBERING_COUNT], struct cov_origins origins)
{
	/* A tracefile's line that has only block 0 is read as GCC's. */
	const bool has_block_0 = of[BLOCKS].len && of[BLOCKS].items->column == COV_BLOCKS;

	if (has_block_0)
		set_column(of[GCC_ARCS], COV_BLOCKS);
	/* A tracefile or an older stream may have put the arcs of clang --coverage at column 0. */
	if (!origins.has_gcc && of[GCC_ARCS].len)
		set_column(of[CLANG_ARCS], of[GCC_ARCS].items->column);
	give_columns(of[LLVM_PAIRS], of[COLUMNS]);
}

/* Of two that have as many taken, the larger hides less. Columns tell a reader the most. */
static struct outcomes
best_of(const struct outcomes of[NUMBERING_COUNT])
{
	static const enum numbering by_preference[] = {COLUMNS, LLVM_PAIRS, GCC_ARCS, CLANG_ARCS,
						       BLOCKS};
	struct outcomes best = {0};
	size_t most_taken = 0;

	for (size_t i = 0; i < COUNT_OF(by_preference); i++) {
		const struct outcomes candidate = of[by_preference[i]];
		size_t taken = 0;

		for (size_t at = 0; at < candidate.len; at++)
			taken += candidate.items[at].count != 0;
		if (taken > most_taken || (taken == most_taken && candidate.len > best.len)) {
			best = candidate;
			most_taken = taken;
		}
	}
	return best;
}

static bool
has_several_numberings(const struct cov_lines *lines)
{
	const struct cov_outcome *all = lines->outcomes.items;

	for (size_t i = 1; i < lines->outcomes.len; i++)
		if (all[i].column != all[i - 1].column && all[i].line == all[i - 1].line &&
		    numbering_of(&all[i]) != numbering_of(&all[i - 1]))
			return true;
	return false;
}

/* Where blocks cannot be told from columns, all are blocks, and add up by their numbers. */
static void
make_all_blocks(struct cov_lines *lines)
{
	for (size_t i = 0; i < lines->outcomes.len; i++) {
		uint32_t *column = &lines->outcomes.items[i].column;

		*column = cov_column_of_block(
		    COV_BLOCKS, *column == UINT32_MAX ? UINT32_MAX : *column % COV_BLOCKS);
	}
	cov_lines_finish(lines);
}

void
cov_lines_reconcile_branches(struct cov_lines *lines, struct cov_origins origins)
{
	struct outcomes of[NUMBERING_COUNT];
	size_t kept = 0;

	if (origins.has_plain_blocks)
		make_all_blocks(lines);
	if (!has_several_numberings(lines))
		return;
	for (size_t at = 0; at < lines->outcomes.len;) {
		at = split_line(lines, at, of);
		renumber(of, origins);
	}
	cov_lines_finish(lines);
	for (size_t at = 0; at < lines->outcomes.len;) {
		at = split_line(lines, at, of);

		const struct outcomes best = best_of(of);

		for (size_t i = 0; i < best.len; i++)
			lines->outcomes.items[kept++] = best.items[i];
	}
	lines->outcomes.len = kept;
	cov_lines_finish(lines);
}
