/* The inputs of one command, each with the imprint by which a total can know it. */
#ifndef PROF_TOTAL_CANDIDATES_H
#define PROF_TOTAL_CANDIDATES_H

#include "ledger.h"
#include "program/inputs.h"

typedef ARRAY(struct candidate) candidate_list;

/* Reads every input. The total itself is left out, and so is a second mention of one file. */
bool candidates_gather(candidate_list *candidates, struct inputs *inputs, const char *total,
		       struct error *error);

/*
 * Fails if a directory has a new compiler's file, or a tree that prof wrote, among inputs of
 * another sort. That is most likely what last night's job made of the total.
 */
bool candidates_check_for_outputs(const candidate_list *candidates, struct operands operands,
				  const struct stat *total, struct error *error);

/* Fails if a new candidate is no longer the file that its imprint was taken from. */
bool candidates_check_unchanged(const candidate_list *candidates, struct error *error);

void candidates_free(candidate_list *candidates);

#endif
