/* The arc counters of a stream, summed and held by .gcda file, for joining to .gcno files. */
#ifndef FORMATS_GCOV_COUNTERS_H
#define FORMATS_GCOV_COUNTERS_H

#include "base/alloc.h"
#include "base/error.h"
#include "base/map.h"
#include "gcov/build.h"

struct counted_function {
	uint64_t checksums;
	uint32_t ncounts;
	uint64_t *counts; /* NULL if all are 0 */
};

/* One build of one .gcda file. */
struct counted_file {
	struct span identity; /* the text of its build field, and then its path */
	struct span path;     /* as the stream spells it */
	struct gcov_build build;
	struct map functions;  /* by their number */
	struct map conditions; /* the masks of -fcondition-coverage, by function and index */
	bool has_arcs;	       /* it was compiled with -fprofile-arcs */
};

/* Starts zeroed. */
struct gcov_counters {
	ARRAY(struct counted_file *) files;
	struct map by_identity;
	struct counted_file *last;
	struct buf identity;
	struct arena arena;
};

/* Takes a gcov record. */
bool gcov_counters_add(struct gcov_counters *counters, const struct record *record,
		       struct error *error);

void gcov_counters_free(struct gcov_counters *counters);

#endif
