/*
 * The two spellings of a static function's name. IR profiles put the source file first, as
 * FILE:NAME up to LLVM 17 and FILE;NAME since. An older clang does not find the newer spelling, and
 * gives no warning. Front-end profiles use the colon in every release.
 */
#ifndef FORMATS_INSTR_STATIC_NAMES_H
#define FORMATS_INSTR_STATIC_NAMES_H

#include "profile/profile.h"

/* Returns the ':' or ';' that follows the file in a static function's name, or else NULL. */
const char *static_name_separator(struct span name);

/*
 * Initialises copy as a copy of the profile in which the name of every static function has this
 * separator, in call targets and traces too. Records that end up with the same name are summed.
 * Free the copy even if this fails.
 */
bool respell_static_names(struct profile *copy, const struct profile *profile, char separator,
			  struct error *error);

#endif
