/* What prof-parse says at the end about its inputs, and whether the bad ones make it fail. */
#ifndef PROF_PARSE_OUTCOME_H
#define PROF_PARSE_OUTCOME_H

#include "job.h"

/* Sets the job's error if it has failed. skipped_list may be NULL. */
void report_outcome(struct job *job, const char *skipped_list, bool verbose);

#endif
