/* Which version of the indexed format to write, so that the user's compiler can read it. */
#ifndef FORMATS_INSTR_INDEXED_VERSION_H
#define FORMATS_INSTR_INDEXED_VERSION_H

#include "formats/instr/contents.h"

/*
 * Chooses the version that the options ask for, or else the oldest that holds the contents. Warns
 * of any data that the version loses, and of any doubt that the user's compiler can use it.
 */
bool choose_indexed_version(const struct contents *contents, const struct write_options *options,
			    unsigned *version, struct error *error);

#endif
