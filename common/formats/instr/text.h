/*
 * LLVM's text form of an instrumentation profile (.proftext). It has header flags, and then one
 * name or number on each line.
 */
#ifndef FORMATS_INSTR_TEXT_H
#define FORMATS_INSTR_TEXT_H

#include "formats/shared/format.h"

#define TEXT_UNKNOWN_TARGET "** External Symbol **"

bool instr_text_write(struct profile *profile, const struct write_options *options,
		      struct output *out, struct error *error);

/*
 * Says which value targets are written by name; the rest become TEXT_UNKNOWN_TARGET. When it is
 * zeroed, every target that has a name keeps it.
 */
struct text_targets {
	const struct map *functions; /* if set, only calls to these functions are named */
	bool no_vtables;
};

void put_text_function(struct buf *out, const struct record *record, struct text_targets targets);

extern const struct format format_instr_text;

#endif
