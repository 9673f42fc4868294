/*
 * Gives a function's blocks to its lines, and counts the lines, for prof-cov and prof-gcov alike.
 *
 * A block names every line that it has code of. With GCC it belongs only to the highest, and with
 * clang to all. A line that has blocks of its own is counted from the flow among them, and shows
 * their branches. Any other line gets the sum of the blocks that name it.
 */
#ifndef FORMATS_GCOV_PLACEMENT_H
#define FORMATS_GCOV_PLACEMENT_H

#include "formats/gcov/flow.h"

struct line_count {
	uint64_t value;
	bool is_by_flow;
};

/* Of several functions that name a line, only those that have blocks on it count, if any has. */
static inline void
line_count_add(struct line_count *sum, struct line_count more)
{
	if (more.is_by_flow == sum->is_by_flow)
		sum->value += more.value;
	else if (more.is_by_flow)
		*sum = more;
}

struct placed_line {
	void *file; /* as find_file gave it */
	uint32_t number;
	uint32_t first_block, nblocks; /* its own, in the placement's blocks */
	uint32_t next_in_slot;
	uint64_t by_sum;
	struct line_count count;
};

enum { PLACEMENT_SLOTS = 1 << 10 };

/* Starts zeroed but for the callback, and may be used for one function after another. */
struct placement {
	void *(*find_file)(void *context, struct span name); /* is asked in the graph's order */
	void *context;

	ARRAY(struct placed_line) lines;
	ARRAY(uint32_t) blocks;
	ARRAY(uint32_t) named; /* for each of the graph's lines, its index in these lines */
	uint32_t last_line; /* clang does not record it, so its last line of code stands for it */

	bool is_clang;
	ARRAY(struct ownership) owned;
	ARRAY(uint32_t) last_named;	 /* of each block: 1 + the index of that line, or 0 */
	uint32_t slots[PLACEMENT_SLOTS]; /* the same for the latest line with such a number */
};

/* Solves the flow of a function's graph, as flow_solve does, and fills the placement. */
void placement_count(struct placement *placement, struct flow *flow, const struct gcno *notes,
		     const struct gcno_function *function, const struct gcno_graph *graph,
		     const uint64_t *counters);

/* Whether a line shows the branches of one of its blocks. For clang only the block's last does. */
static inline bool
placement_shows(const struct placement *placement, size_t line, uint32_t block)
{
	return !placement->is_clang || placement->last_named.items[block] == line + 1;
}

void placement_free(struct placement *placement);

#endif
