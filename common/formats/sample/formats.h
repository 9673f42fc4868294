#ifndef FORMATS_SAMPLE_FORMATS_H
#define FORMATS_SAMPLE_FORMATS_H

#include "formats/format.h"

/* Rows for the table of formats, each with its comma. */
#define SAMPLE_FORMATS

#endif
