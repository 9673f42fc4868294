#ifndef FORMATS_MEMORY_FORMATS_H
#define FORMATS_MEMORY_FORMATS_H

#include "formats/format.h"

/* Rows for the table of formats, each with its comma. */
#define MEMORY_FORMATS

#endif
