#ifndef FORMATS_REPORT_FORMATS_H
#define FORMATS_REPORT_FORMATS_H

#include "formats/format.h"

extern const struct format format_top, format_folded, format_svg, format_pprof, format_csv,
    format_report_json;

/* Rows for the table of formats, each with its comma. */
#define REPORT_FORMATS \
	&format_top, &format_folded, &format_svg, &format_pprof, &format_csv, &format_report_json,

#endif
