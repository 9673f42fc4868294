#ifndef FORMATS_MEMORY_FORMATS_H
#define FORMATS_MEMORY_FORMATS_H

#include "formats/format.h"

extern const struct format format_heap_raw, format_heap_yaml, format_heap_show;
extern const struct format format_probes, format_probes_yaml;

/* Rows for the table of formats, each with its comma. */
#define MEMORY_FORMATS \
	&format_heap_raw, &format_heap_yaml, &format_heap_show, &format_probes, &format_probes_yaml,

#endif
