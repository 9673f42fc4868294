#include "formats/shared/format.h"

bool
import_read(struct import *import, const struct format *format)
{
	const bool ok = format->read(import);

	arena_free(&import->arena);
	return ok;
}

const struct format *
format_mistaken_for(const struct format *writer, struct span head,
		    const struct write_options *options)
{
	for (const struct format *const *format = options->formats; *format != writer; format++)
		if ((*format)->sniff && (*format)->sniff(head))
			return *format;
	return NULL;
}
