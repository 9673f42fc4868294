/*
 * The heap section of an indexed profile. It holds a version, some file offsets, a schema that
 * lists the numbers kept for each context, and a hash table with a record for each function.
 *
 * Version 2 has two more hash tables, of frames and of stacks. Later versions have an array of
 * frames and an array of 32-bit words instead. There, a stack is its depth followed by the indexes
 * of its frames, and a negative word jumps ahead to another stack that has the same remaining
 * frames. Version 4 adds a summary, callees and data accesses.
 */
#ifndef FORMATS_HEAP_INDEXED_H
#define FORMATS_HEAP_INDEXED_H

#include "formats/shared/format.h"
#include "formats/shared/releases.h"

/* Reads the section and emits its records. file covers the whole file, and is at the section. */
bool heap_read_section(struct import *import, struct cursor *file);

/* Appends the section. file must hold the whole file so far, as its length gives the offsets. */
bool heap_write_section(struct profile *profile, const struct write_options *options,
			unsigned indexed_version, struct buf *file, struct error *error);

#endif
