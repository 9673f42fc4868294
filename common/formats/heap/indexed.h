/*
 * The heap section of an indexed profile: a version, offsets in the file, a schema, and a hash
 * table of records by function. Version 2 has two more tables, of frames and of stacks. Later ones
 * have an array of frames and one of 32-bit words, where a stack is its depth and then the indexes
 * of its frames; a negative word says how far ahead another stack has the rest. Version 4 adds a
 * summary, callees and data accesses.
 */
#ifndef FORMATS_HEAP_INDEXED_H
#define FORMATS_HEAP_INDEXED_H

#include "formats/shared/format.h"
#include "formats/shared/releases.h"

/* file is a cursor over the whole file, at the start of the section. */
bool heap_read_section(struct import *import, struct cursor *file);

/* Appends the section to a file that is held from its first byte on. */
bool heap_write_section(struct profile *profile, const struct write_options *options,
			unsigned indexed_version, struct buf *file, struct error *error);

#endif
