/* The overlap of two instrumentation profiles. It holds the base, and lets the test pass by. */
#ifndef PROF_OVERLAP_INSTR_H
#define PROF_OVERLAP_INSTR_H

#include "overlap.h"
#include "report.h"

struct instr_overlap *instr_new(struct report *report, const struct overlap_options *options);

/* Takes every record of the base and, once that is ended, of the test; of any family. */
void instr_add(struct instr_overlap *overlap, enum side side, struct record *record);
void instr_end_base(struct instr_overlap *overlap);

/* Ends the report, and gives the edge overlap, from 0 to 1. */
double instr_finish(struct instr_overlap *overlap);

void instr_free(struct instr_overlap *overlap);

#endif
