/* The heap section of an indexed profile. */
#ifndef FORMATS_MEMORY_INDEXED_H
#define FORMATS_MEMORY_INDEXED_H

#include "formats/format.h"

/* file is a cursor over the whole file, at the start of the section. */
bool memory_read_section(struct import *import, struct cursor *file);

/* Appends the section to a file that is held from its first byte on. */
bool memory_write_section(struct profile *profile, const struct write_options *options,
			  unsigned indexed_version, struct buf *file, struct error *error);

#endif
