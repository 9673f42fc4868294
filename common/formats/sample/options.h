/* The options of prof-parse and prof-fmt that concern sample profiles. */
#ifndef FORMATS_SAMPLE_OPTIONS_H
#define FORMATS_SAMPLE_OPTIONS_H

#include "base/options.h"

struct sample_read_options {
	bool none;
};

struct sample_write_options {
	bool none;
};

/* Rows for a table of options, each with its comma. The structs start zeroed. */
#define SAMPLE_READ_OPTIONS(options)
#define SAMPLE_WRITE_OPTIONS(options)

#endif
