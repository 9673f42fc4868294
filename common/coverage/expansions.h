/* The tree that a function's expansions make of its file IDs. */
#ifndef COVERAGE_EXPANSIONS_H
#define COVERAGE_EXPANSIONS_H

#include "base/error.h"
#include "coverage/files.h"

#define COV_NO_FILE UINT32_MAX

/* The place of one file ID in the tree. */
struct cov_file_link {
	uint32_t parent;    /* the file ID that expands this one, or COV_NO_FILE */
	uint32_t expansion; /* the index of the region that does */
	uint32_t depth;	    /* 1 if it has no parent */
};

/*
 * Fills in a link for each file ID. Fails if an expansion shows a file ID that does not exist or
 * that another one shows, or if expansions loop or nest too deeply.
 */
bool cov_link_expansions(const struct cov_function *function, struct cov_file_link *links,
			 struct error *error);

typedef ARRAY(const struct cov_branch *) cov_branch_list;

/* Appends the branches of a file ID, after those of the expansions inside it. */
void cov_branches_within(cov_branch_list *list, const struct cov_function *function,
			 uint32_t file_id);

#endif
