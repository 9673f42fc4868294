/*
 * The overlap of two instrumentation profiles. The base is held in memory, and each record of the
 * test is scored as it arrives.
 */
#ifndef PROF_OVERLAP_INSTR_H
#define PROF_OVERLAP_INSTR_H

#include "overlap.h"
#include "report.h"

struct instr_overlap *instr_new(struct report *report, const struct overlap_options *options);

/*
 * Call instr_add with every record of the base, then instr_end_base, then instr_add with every
 * record of the test. Records of other families are ignored.
 */
void instr_add(struct instr_overlap *overlap, enum side side, struct record *record);
void instr_end_base(struct instr_overlap *overlap);

/* Completes the report, and returns the overlap of the edge counters, from 0 to 1. */
double instr_finish(struct instr_overlap *overlap);

void instr_free(struct instr_overlap *overlap);

#endif
