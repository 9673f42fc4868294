/*
 * IR profiles put its file before the name of a static function: FILE:NAME up to LLVM 17, and
 * FILE;NAME since. An older clang does not find the newer spelling, and says nothing. Front-end
 * profiles have the colon in every release.
 */
#ifndef FORMATS_INSTR_STATIC_NAMES_H
#define FORMATS_INSTR_STATIC_NAMES_H

#include "profile/profile.h"

/* Returns the ':' or ';' that follows the file in a static function's name, or else NULL. */
const char *static_name_separator(struct span name);

/*
 * Initialises a copy of the profile in which every static function has this separator, also as a
 * call target and in traces. Records that come to share a name are summed. Free it either way.
 */
bool respell_static_names(struct profile *copy, const struct profile *profile, char separator,
			  struct error *error);

#endif
