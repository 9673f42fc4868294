/*
 * The report that llvm-profdata show prints for an instrumentation profile. It describes records
 * one by one as they arrive, without summing them.
 */
#ifndef FORMATS_INSTR_SHOW_H
#define FORMATS_INSTR_SHOW_H

#include "formats/shared/format.h"

struct instr_show;

struct instr_show *instr_show_new(const struct write_options *options, struct output *out);

/* Adds any record or comment to the report. Returns whether it is instrumentation data. */
bool instr_show_add(struct instr_show *show, const struct record *record);

/* Prints the totals and the other sections that follow the functions. */
bool instr_show_finish(struct instr_show *show, struct error *error);

void instr_show_free(struct instr_show *show);

#endif
