/*
 * A .gcno file holds the compiler's notes on one object file: the flow graph of each function, and
 * the source lines of its blocks. Reading it only lists the functions; a graph is decoded on
 * demand.
 */
#ifndef FORMATS_GCOV_GCNO_H
#define FORMATS_GCOV_GCNO_H

#include "base/alloc.h"
#include "formats/gcov/dialect.h"
#include "io/source.h"

struct gcno_function {
	uint32_t ident;
	uint32_t first_line, last_line;
	uint32_t first_column, last_column; /* of its name and its end; 0 if not known */
	uint64_t checksums;		    /* as in the key of its gcov record */
	struct span name, file;
	bool is_artificial;	       /* the compiler made it up, so it is not reported */
	size_t graph_start, graph_end; /* where its other records are in the file */
};

/* Starts zeroed, and points into the file's bytes. It may be read into again. */
struct gcno {
	struct span bytes;
	struct gcov_build build;
	unsigned release;
	bool is_big_endian, is_clang;
	bool shows_unrun_blocks; /* gcov is to mark their lines; false for clang and for Ada */
	struct span directory;	 /* where the compiler ran; clang leaves it empty */
	ARRAY(struct gcno_function) functions;
};

bool gcno_read(struct gcno *notes, struct span bytes, struct error *error);

/* Reads the file at a path. The source, which may be in use for an earlier one, keeps its bytes. */
bool gcno_load(struct gcno *notes, struct source *source, const char *path, struct error *error);

void gcno_free(struct gcno *notes);

enum { BLOCK_ENTRY, BLOCK_EXIT };

enum arc_flag {
	ARC_ON_TREE = 1, /* it has no counter: its count follows from the others */
	ARC_FAKE = 2,	 /* from a call to the exit, for the times that the call did not return */
	ARC_FALLS_THROUGH = 4,
};

struct gcno_arc {
	uint32_t from, to, flags;
	uint32_t counter; /* its index among the function's counters, unless it is on the tree */
};

/* Lines of one file that a block has code of. A block has several runs if code was inlined. */
struct gcno_line_run {
	uint32_t block;
	uint32_t first, end; /* in the graph's lines */
	struct span file;
};

/* An expression of -fcondition-coverage. It has two counters, with a bit for each of its terms. */
struct gcno_condition {
	uint32_t block, nterms;
};

/* Starts zeroed but for the option, and may be decoded into again. */
struct gcno_graph {
	bool keeps_arc_order; /* leave each block's arcs in the file's order, as llvm-cov does */

	uint32_t nblocks, ncounters;
	ARRAY(struct gcno_arc) arcs;	  /* by the block that they leave */
	ARRAY(uint32_t) first_arc;	  /* of each block, and then the number of arcs */
	ARRAY(struct gcno_line_run) runs; /* by block */
	ARRAY(uint32_t) lines;
	ARRAY(struct gcno_condition) conditions;
};

bool gcno_decode_graph(struct gcno_graph *graph, const struct gcno *notes,
		       const struct gcno_function *function, struct error *error);
void gcno_graph_free(struct gcno_graph *graph);

/*
 * Counts a block's arcs that are not fake. A fake one shows that the block ends in a call, and then
 * each real one that does not fall through is taken by an exception.
 */
static inline uint32_t
gcno_count_real_arcs(const struct gcno_graph *graph, uint32_t block)
{
	uint32_t real = 0;

	for (uint32_t at = graph->first_arc.items[block]; at < graph->first_arc.items[block + 1];
	     at++)
		real += !(graph->arcs.items[at].flags & ARC_FAKE);
	return real;
}

#endif
