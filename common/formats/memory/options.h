/* The options of prof-parse and prof-fmt that concern memory profiles. */
#ifndef FORMATS_MEMORY_OPTIONS_H
#define FORMATS_MEMORY_OPTIONS_H

#include "base/options.h"

struct memory_read_options {
	bool none;
};

struct memory_write_options {
	bool none;
};

/* For after prof-parse has read everything. */
static inline void
memory_read_options_free(struct memory_read_options *options)
{
	(void)options;
}

/* Rows for a table of options, each with its comma. The structs start zeroed. */
#define MEMORY_READ_OPTIONS(options)
#define MEMORY_WRITE_OPTIONS(options)

#endif
