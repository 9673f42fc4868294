/* What llvm-profdata show prints of counters. It describes records as they come, unsummed. */
#ifndef FORMATS_INSTR_SHOW_H
#define FORMATS_INSTR_SHOW_H

#include "formats/format.h"

struct listing;

struct listing *listing_new(const struct write_options *options, struct output *out);

/* Takes any record or comment, and returns whether it was of the instrumentation family. */
bool listing_add(struct listing *listing, const struct record *record);

/* Prints what follows the functions. */
bool listing_finish(struct listing *listing, struct error *error);

void listing_free(struct listing *listing);

#endif
