/* Which release of gcov this program stands in for, before any file has told it. */
#ifndef PROF_GCOV_VERSION_H
#define PROF_GCOV_VERSION_H

#include "base/options.h"
#include "style.h"

/* Returns N if the program's name ends in -N, as gcov-12 does, and otherwise 0. */
unsigned release_in_name(const char *name);

/* The style to use if no file can be read. */
struct style style_of_name(const char *name);

/* The setter of --version, for gcov and gcov-tool. It prints the version and exits. */
const char *option_print_version(const struct option *option, const char *text);

#endif
