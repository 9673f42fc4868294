/*
 * Where the directory of a .gcno file had to be guessed, src/util.c and lib/util.c may be taken for
 * one file. This notices that their functions cannot be those of one text.
 */
#ifndef PROF_COV_NAMESAKES_H
#define PROF_COV_NAMESAKES_H

#include "formats/gcov/unit.h"

/* The functions that one object has in a source. */
struct source_claim {
	const char *object;
	const struct cov_entry *functions; /* by line */
	size_t nfunctions;
	const struct source_claim *earlier; /* to the same source */
};

/* Adds an object's claim to those of its source, and fails if it contradicts one of them. */
bool claim_source(const struct source_claim **claims, const char *object,
		  const struct unit_source *source, struct arena *arena, struct error *error);

#endif
