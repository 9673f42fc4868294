/* What llvm-profdata show prints of counters. It describes records as they come, unsummed. */
#ifndef FORMATS_INSTR_SHOW_H
#define FORMATS_INSTR_SHOW_H

#include "formats/shared/format.h"

struct instr_show;

struct instr_show *instr_show_new(const struct write_options *options, struct output *out);

/* Takes any record or comment, and returns whether it was of the instrumentation family. */
bool instr_show_add(struct instr_show *show, const struct record *record);

/* Prints what follows the functions. */
bool instr_show_finish(struct instr_show *show, struct error *error);

void instr_show_free(struct instr_show *show);

#endif
