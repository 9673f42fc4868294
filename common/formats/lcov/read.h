/* Reads the tracefiles of lcov 1 and 2. */
#ifndef FORMATS_LCOV_READ_H
#define FORMATS_LCOV_READ_H

#include "formats/shared/import.h"

bool lcov_sniff(struct span head);
bool lcov_read(struct import *import);

#endif
