/* What prof-parse says at the end about its inputs, and whether the bad ones make it fail. */
#ifndef PROF_PARSE_OUTCOME_H
#define PROF_PARSE_OUTCOME_H

#include "job.h"

/*
 * These settle the class of an input's error, for prof-llvm, and return false. The first is for
 * an input that no reader took, and the second for one that the format's reader gave up on.
 */
bool classify_unrecognized(const struct job *job, struct error *error);
bool classify_damage(const struct format *format, struct error *error);

/* Sets the job's error if it has failed. skipped_list may be NULL. */
void report_outcome(struct job *job, const char *skipped_list, bool verbose);

#endif
