/*
 * The coverage of a whole stream, as the reports show it: every source file with its lines. The
 * stream may hold line records, function records or both, in any order, and need not be summed.
 */
#ifndef COVERAGE_COVERAGE_H
#define COVERAGE_COVERAGE_H

#include "base/error.h"
#include "coverage/conditions.h"
#include "coverage/numberings.h"
#include "coverage/packed-lines.h"
#include "coverage/selection.h"
#include "stream/record.h"

/*
 * A report needs the lines of only one file at a time. Until then they are kept packed, which
 * takes a fifth of the memory, and functions are not turned into lines at all.
 */
struct covered_file {
	struct span path;		  /* followed by a NUL */
	struct buf packed;		  /* its line records, in the order in which they came */
	const struct cov_file *functions; /* NULL if no function record has a region in it */
	const struct selected_file *selected; /* coverage_unpack applies its exclusions */
	bool has_plain_blocks;		      /* as the whole stream has */
	bool counts_macros_once;	      /* see cov_lines_reconcile_branches */
	bool has_uncounted;		      /* some of its packed lines have no count */
};

/* Starts zeroed. */
struct coverage {
	ARRAY(struct covered_file *) files; /* once finished, in byte order of their paths */
	struct cov_selection selection;
	bool is_heat; /* the records are line+heat, so their counts are samples */

	bool has_plain_blocks; /* see says_plain_blocks */
	bool has_own_branches; /* some are not from a tracefile of llvm-cov */
	struct cov_set set;    /* from the function records */
	struct cov_files grouped;
	struct source_paths paths;
	struct map by_path;
	struct line_packer packer;
	struct covered_file *latest; /* the file of the last line record */
	struct buf latest_name, raw_name;
	struct arena arena;
};

/* Takes line and function records, passes over comments and facts, and refuses all others. */
bool coverage_add(struct coverage *coverage, const struct record *record, struct error *error);
void coverage_finish(struct coverage *coverage);
void coverage_free(struct coverage *coverage);

/* Fails if the input is heat. what is the report or the option that needs real coverage. */
bool coverage_refuse_heat(const struct coverage *coverage, const char *what, struct error *error);

/* One file, unpacked. It starts zeroed, and its memory serves for one file after another. */
struct unpacked_file {
	struct cov_lines lines;	      /* finished; there may be none, as when all are excluded */
	struct cov_segments segments; /* of the file's functions, or empty */
	struct cov_conditions conditions;
	struct cov_totals totals;
};

/* Threads may unpack files at the same time, each into its own unpacked_file. */
void coverage_unpack(const struct covered_file *file, struct unpacked_file *unpacked);
void unpacked_file_free(struct unpacked_file *unpacked);

#endif
