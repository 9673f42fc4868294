/*
 * A sparse profile leaves out the instrumented functions that never ran. The records of a name are
 * kept or dropped together, so that llvm-cov can tell a stale function from a cold one.
 */
#ifndef PROFILE_SPARSE_H
#define PROFILE_SPARSE_H

#include "profile/profile.h"

/* Whether this is an instrumented function with no count, no bitmap bit and no pseudo count. */
bool record_never_ran(const struct record *record);

/* Drops from a finished profile each name none of whose records ever ran. */
void profile_make_sparse(struct profile *profile);

#endif
