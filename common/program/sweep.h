/* Tells stream/swept.h of the inputs that came with a directory, and may be an earlier output. */
#ifndef PROGRAM_SWEEP_H
#define PROGRAM_SWEEP_H

#include <sys/stat.h>

#include "base/options.h"

/* Takes a file that was found in a directory. */
void sweep_file(const char *path, const struct stat *status);

/*
 * Whether the operands are what a shell makes of a pattern for all of one directory's files, or all
 * of those with one suffix. Names in the current directory may well have been typed, so they count
 * only if the caller asks, and there are three or more in order.
 */
bool looks_globbed(struct operands operands, bool takes_bare_names);

/* If they are, takes each that is newer than another: a total that only grows is the oldest. */
void sweep_if_globbed(struct operands operands, bool takes_bare_names);

#endif
