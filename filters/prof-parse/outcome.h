/* What prof-parse says at the end about its inputs, and whether the bad ones make it fail. */
#ifndef PROF_PARSE_OUTCOME_H
#define PROF_PARSE_OUTCOME_H

#include "job.h"

/* Writes the paths of the bad inputs to a file, one on each line. */
void write_skipped(struct job *job, const char *path);

/* Sets the job's error if it has failed. */
void report_outcome(struct job *job, bool verbose);

#endif
