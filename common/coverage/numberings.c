#include "coverage/numberings.h"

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

static enum numbering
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

/* How many outcomes were taken, of how many. */
static struct cov_tally
tally_of(struct outcomes outcomes)
{
	struct cov_tally tally = {0};

	for (size_t i = 0; i < outcomes.len; i++)
		cov_tally_count(&tally, outcomes.items[i].count != 0);
	return tally;
}

/* In a tie, the one with more outcomes hides fewer that were missed. */
static bool
is_better(struct cov_tally a, struct cov_tally b)
{
	return a.covered != b.covered ? a.covered > b.covered : a.total > b.total;
}

/* In a full tie the first stays, so callers name first the one that tells a reader more. */
static struct outcomes
better_of(struct outcomes first, struct outcomes second)
{
	return is_better(tally_of(second), tally_of(first)) ? second : first;
}

/* A line that has outcomes, with the best of those from flow graphs and of those from maps. */
struct rivals {
	uint32_t line;
	struct outcomes arcs, mapped;
	size_t ncolumns;
	uint64_t count;
	uint32_t paragraph; /* the first line of the unbroken run of code that it is in */
	uint32_t function;  /* the first line of the outermost function that it is in */
	bool is_outside;    /* it is known to be in none */
	bool is_disputed;
};

typedef ARRAY(struct rivals) rivals_list;

static struct rivals
rivals_of(uint32_t line, const struct outcomes of[NUMBERING_COUNT])
{
	static const enum numbering other_arcs[] = {CLANG_ARCS, GCC_CONDITIONS, UNKNOWN_ARCS,
						    BLOCKS};
	struct rivals rivals = {line, of[GCC_ARCS], better_of(of[COLUMNS], of[LLVM_PAIRS]),
				.ncolumns = of[COLUMNS].len};

	for (size_t i = 0; i < COUNT_OF(other_arcs); i++)
		rivals.arcs = better_of(rivals.arcs, of[other_arcs[i]]);
	return rivals;
}

static void
find_paragraphs(rivals_list *all, const struct cov_lines *lines)
{
	const struct cov_line *line = lines->lines.items, *end = line + lines->lines.len;
	uint32_t first = 0, previous = 0;

	for (struct rivals *at = all->items; at < all->items + all->len; at++) {
		for (; line < end && line->number <= at->line; previous = line++->number) {
			if (line->number != previous + 1)
				first = line->number;
			if (line->number == at->line)
				at->count = line->count;
		}
		at->paragraph = first;
	}
}

static void
find_functions(rivals_list *all, const struct cov_lines *lines)
{
	const struct cov_entry *entry = lines->entries.items, *end = entry + lines->entries.len;
	uint32_t outermost = 0, latest = 0, last_line = 0;

	for (struct rivals *at = all->items; at < all->items + all->len; at++) {
		for (; entry < end && entry->line <= at->line; latest = entry++->line) {
			if (entry->line > last_line)
				outermost = entry->line;
			last_line = MAX(last_line, entry->last_line);
		}
		at->function = outermost;
		at->is_outside = latest <= last_line && last_line < at->line;
	}
}

/* Leaves out the two outcomes of each call that may throw, which no map has. */
static size_t
count_choices(struct outcomes arcs)
{
	size_t count = arcs.len;

	for (size_t i = 0; i < arcs.len; i++)
		count -= arcs.items[i].is_throw ? MIN(count, 2) : 0;
	return count;
}

/* Whether the line ran more often than its arcs did, as it does if another build ran it too. */
static bool
ran_elsewhere(const struct rivals *rivals)
{
	uint64_t by_arcs = 0;

	for (size_t i = 0; i < rivals->arcs.len; i++)
		by_arcs = saturating_add(by_arcs, rivals->arcs.items[i].count);
	return rivals->count > by_arcs;
}

/*
 * Marks the lines whose arcs a map has on other lines, and returns whether there are any. Code that
 * the map's compiler did not see is no such case, but an #if sets that off in its own paragraph.
 */
static bool
mark_surplus_arcs(struct rivals *paragraph, const struct rivals *end)
{
	bool is_mapped = false, has_surplus = false;

	for (const struct rivals *at = paragraph; at < end; at++)
		is_mapped |= at->mapped.len || ran_elsewhere(at);
	for (struct rivals *at = paragraph; is_mapped && at < end; at++)
		has_surplus |= at->is_disputed = count_choices(at->arcs) > at->mapped.len;
	return has_surplus;
}

/*
 * A switch has its arcs on its first line, but a map has an outcome on each case. The two also
 * spread a condition of several lines differently. So from the first such place in a function, the
 * lines on which they disagree all keep the arcs, or all keep the map's outcomes.
 */
static void
settle_disputes(struct rivals *function, const struct rivals *end)
{
	struct cov_tally arcs = {0}, mapped = {0};
	bool has_surplus = false;

	for (struct rivals *at = function, *next = at; at < end; at++) {
		if (at == next) {
			while (next < end && next->paragraph == at->paragraph)
				next++;
			has_surplus |= mark_surplus_arcs(at, next);
		}
		at->is_disputed |= has_surplus && count_choices(at->arcs) < at->mapped.len;
		if (at->is_disputed) {
			cov_tally_add(&arcs, tally_of(at->arcs));
			cov_tally_add(&mapped, tally_of(at->mapped));
		}
	}
	for (struct rivals *at = function; mapped.total && at < end; at++)
		if (at->is_disputed)
			(is_better(arcs, mapped) ? &at->mapped : &at->arcs)->len = 0;
}

/* Appends the line's better outcomes to those that are kept, which lie before them in the array. */
static void
keep_best(struct cov_lines *lines, const struct rivals *rivals)
{
	const struct outcomes best = better_of(rivals->mapped, rivals->arcs);
	const bool are_pairs = best.len && numbering_of(best.items) == LLVM_PAIRS;

	for (size_t i = 0; i < best.len; i++)
		lines->outcomes.items[lines->outcomes.len++] = best.items[i];
	/* llvm-cov 22 sums the conditions of a macro's use, which must not shrink the total. */
	for (uint32_t i = (uint32_t)best.len; are_pairs && i < rivals->ncolumns; i++)
		lines->outcomes.items[lines->outcomes.len++] =
		    (struct cov_outcome){rivals->line, COV_LLVM_PAIRS + i / 2, i, .count = 0};
}

static void
choose_numberings(struct cov_lines *lines, bool counts_macros_once)
{
	struct outcomes of[NUMBERING_COUNT];
	rivals_list all = {0};

	for (size_t at = 0; at < lines->outcomes.len;) {
		const uint32_t line = lines->outcomes.items[at].line;

		at = split_line(lines, at, of);
		*ARRAY_PUSH(all) = rivals_of(line, of);
	}
	find_paragraphs(&all, lines);
	find_functions(&all, lines);
	for (size_t first = 0, end = 0; first < all.len; first = end) {
		while (end < all.len && all.items[end].function == all.items[first].function)
			end++;
		settle_disputes(all.items + first, all.items + end);
	}
	lines->outcomes.len = 0;
	for (const struct rivals *at = all.items; at < all.items + all.len; at++)
		if (!counts_macros_once || !at->is_outside || at->ncolumns || at->arcs.len)
			keep_best(lines, at);
	free(all.items);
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
		at = split_line(lines, at, of);
		renumber(lines, of);
	}
	cov_lines_finish(lines);
	choose_numberings(lines, counts_macros_once);
	cov_lines_finish(lines);
}
