#include "formats/memory/indexed.h"

bool
memory_read_section(struct import *import, struct cursor *file)
{
	(void)import;
	return cur_fail(file, "heap data cannot be read");
}

bool
memory_write_section(struct profile *profile, const struct write_options *options,
		     unsigned indexed_version, struct buf *file, struct error *error)
{
	(void)profile, (void)options, (void)indexed_version, (void)file;
	return fail(error, "heap data cannot be written");
}
