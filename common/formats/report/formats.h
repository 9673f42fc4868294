#ifndef FORMATS_REPORT_FORMATS_H
#define FORMATS_REPORT_FORMATS_H

#include "formats/format.h"

/* Rows for the table of formats, each with its comma. */
#define REPORT_FORMATS

#endif
