#include "coverage/numberings.h"

#include "coverage/rival-branches.h"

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
	if (cov_column_names_compiler(column))
		return 0;
	return column % COV_BLOCKS == UNNAMED_BLOCK ? UINT32_MAX : column % COV_BLOCKS;
}

/* The outcomes of one column and number. An impossible one is NULL. */
struct condition {
	struct cov_outcome *sides[2];
	uint64_t counts[2];
};

static struct condition
take_condition(struct outcomes *rest)
{
	const struct cov_outcome first = rest->items[0];
	struct condition condition = {0};

	for (; rest->len && rest->items->column == first.column &&
	       rest->items->index / 2 == first.index / 2;
	     rest->items++, rest->len--) {
		condition.sides[rest->items->index % 2] = rest->items;
		condition.counts[rest->items->index % 2] = rest->items->count;
	}
	return condition;
}

/* Takes one condition that is listed several times in a row, and sums its counts. */
static struct condition
take_copies(struct outcomes *rest, size_t copies)
{
	struct condition sum = {0};

	for (; copies && rest->len; copies--) {
		const struct condition copy = take_condition(rest);

		for (unsigned side = 0; side < 2; side++)
			sum.counts[side] = saturating_add(sum.counts[side], copy.counts[side]);
	}
	return sum;
}

static size_t
count_conditions(struct outcomes outcomes)
{
	size_t count = 0;

	for (; outcomes.len; count++)
		take_condition(&outcomes);
	return count;
}

/* The most instantiations that a function around a line has. */
static size_t
count_instantiations(const struct cov_lines *lines, uint32_t line)
{
	const struct cov_entry *entry = lines->entries.items, *end = entry + lines->entries.len;
	size_t most = 0;

	while (entry < end && entry->line <= line) {
		const struct cov_entry *first = entry;
		uint32_t last_line = 0;

		do
			last_line = MAX(last_line, entry->last_line);
		while (++entry < end && entry->is_further);
		if (last_line ? line <= last_line : entry == end || line < entry->line)
			most = MAX(most, (size_t)(entry - first));
	}
	return most;
}

/* Older releases of llvm-cov list a template's conditions once for each instantiation. */
static size_t
count_copies(const struct cov_lines *lines, struct outcomes pairs, struct outcomes columns)
{
	const size_t theirs = count_conditions(pairs), ours = count_conditions(columns);

	return ours && theirs > ours && theirs % ours == 0 &&
		       theirs / ours <= count_instantiations(lines, pairs.items->line)
		   ? theirs / ours
		   : 1;
}

/* Whether a condition was evaluated just as often as the one before it went one way. */
static bool
follows(const struct condition pair[2], unsigned side)
{
	return pair[1].counts[0] + pair[1].counts[1] == pair[0].counts[side];
}

/*
 * llvm-cov lists a line's conditions from left to right, but older releases put a macro's out of
 * place. So the counts must show that both lists chain their conditions alike, as && and || do.
 */
static bool
have_same_conditions(struct outcomes pairs, struct outcomes columns, size_t copies)
{
	struct condition theirs[2] = {0}, ours[2] = {0};

	for (bool is_first = true; pairs.len && columns.len; is_first = false) {
		theirs[0] = theirs[1];
		ours[0] = ours[1];
		theirs[1] = take_copies(&pairs, copies);
		ours[1] = take_condition(&columns);
		if (!is_first && !(follows(theirs, 0) && follows(ours, 0)) &&
		    !(follows(theirs, 1) && follows(ours, 1)))
			return false;
	}
	return !pairs.len && !columns.len;
}

static void
give_columns(struct outcomes pairs, struct outcomes columns, size_t copies)
{
	struct condition ours = take_condition(&columns);

	for (size_t taken = 0; pairs.len; taken++) {
		if (taken && taken % copies == 0)
			ours = take_condition(&columns);

		const struct condition theirs = take_condition(&pairs);
		const struct cov_outcome *known = ours.sides[ours.sides[0] ? 0 : 1];

		for (uint32_t side = 0; side < 2; side++) {
			struct cov_outcome *outcome = theirs.sides[side];

			if (!outcome)
				continue;
			outcome->column = known->column;
			/* llvm-cov lists an impossible outcome too. Its 0 is added to the other. */
			outcome->index = ours.sides[side] || outcome->count
					     ? known->index / 2 * 2 + side
					     : known->index;
		}
	}
}

/* Moves outcomes into another numbering of their line, where it is known which is which. */
static void
renumber(const struct cov_lines *lines, const struct outcomes of[NUMBERING_COUNT])
{
	/* Tracefiles of unknown makers add by their numbers, and column 0 stands for block 0. */
	const bool has_block_0 = of[BLOCKS].len && of[BLOCKS].items->column == COV_BLOCKS;

	for (size_t i = 0; has_block_0 && i < of[UNKNOWN_ARCS].len; i++)
		of[UNKNOWN_ARCS].items[i].column = COV_BLOCKS;
	if (!of[LLVM_PAIRS].len || !of[COLUMNS].len)
		return;

	const size_t copies = count_copies(lines, of[LLVM_PAIRS], of[COLUMNS]);

	if (have_same_conditions(of[LLVM_PAIRS], of[COLUMNS], copies)) {
		give_columns(of[LLVM_PAIRS], of[COLUMNS], copies);
		return;
	}
	/* Copies that cannot be matched would multiply the branches, so they add nothing. */
	for (size_t i = 0; copies > 1 && i < of[LLVM_PAIRS].len; i++) {
		of[LLVM_PAIRS].items[i] = of[COLUMNS].items[0];
		of[LLVM_PAIRS].items[i].count = 0;
	}
}

static bool
has_several_numberings(const struct cov_lines *lines)
{
	const struct cov_outcome *all = lines->outcomes.items;

	for (size_t i = 1; i < lines->outcomes.len; i++)
		if (all[i].column != all[i - 1].column &&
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

		if (!cov_column_names_compiler(*column))
			*column = cov_column_of_block(
			    COV_BLOCKS, *column == UINT32_MAX ? UINT32_MAX : *column % COV_BLOCKS);
	}
	cov_lines_finish(lines);
}

void
cov_lines_reconcile_branches(struct cov_lines *lines, bool has_plain_blocks,
			     bool counts_macros_once)
{
	struct outcomes of[NUMBERING_COUNT];

	if (has_plain_blocks)
		make_all_blocks(lines);
	if (!lines->outcomes.len ||
	    !(has_several_numberings(lines) ||
	      (counts_macros_once && numbering_of(lines->outcomes.items) == LLVM_PAIRS)))
		return;
	for (size_t at = 0; at < lines->outcomes.len;) {
		at = split_by_numbering(lines, at, of);
		renumber(lines, of);
	}
	cov_lines_finish(lines);
	keep_best_numberings(lines, counts_macros_once);
	cov_lines_finish(lines);
}
