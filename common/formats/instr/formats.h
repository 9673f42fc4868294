#ifndef FORMATS_INSTR_FORMATS_H
#define FORMATS_INSTR_FORMATS_H

#include "formats/format.h"

extern const struct format format_raw, format_indexed, format_instr_text, format_instr_show;

/* Rows for the table of formats, each with its comma. */
#define INSTR_FORMATS &format_raw, &format_indexed, &format_instr_text, &format_instr_show,

#endif
