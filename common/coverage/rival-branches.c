#include "coverage/rival-branches.h"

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

void
keep_best_numberings(struct cov_lines *lines, bool counts_macros_once)
{
	struct outcomes of[NUMBERING_COUNT];
	rivals_list all = {0};

	for (size_t at = 0; at < lines->outcomes.len;) {
		const uint32_t line = lines->outcomes.items[at].line;

		at = split_by_numbering(lines, at, of);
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
