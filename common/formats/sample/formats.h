#ifndef FORMATS_SAMPLE_FORMATS_H
#define FORMATS_SAMPLE_FORMATS_H

#include "formats/format.h"

extern const struct format format_extbinary, format_sample_binary, format_gcc, format_sample_text,
    format_sample_show, format_sample_json;

/* Rows for the table of formats, each with its comma. */
#define SAMPLE_FORMATS                                                              \
	&format_extbinary, &format_sample_binary, &format_gcc, &format_sample_text, \
	    &format_sample_show, &format_sample_json,

/* The flags of a sample profile's format record. */
#define FLAG_COMPRESSED "compressed"
#define FLAG_MD5 "md5"
#define FLAG_SPLIT "split"
#define FLAG_UNIQ_SUFFIX "uniq-suffix"

#endif
