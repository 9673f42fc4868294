/*
 * Makes the record stream an input format, so that prof-parse can mix streams with profile files.
 */
#include "formats/shared/format.h"

static bool
stream_read(struct import *import)
{
	struct reader reader;

	import->version = 1;
	reader_init_source(&reader, import->source,
			   (struct reader_rules){.is_one_of_several = import->is_one_of_several},
			   import->error);
	do
		for (struct record *record; (record = reader_next(&reader));)
			import_emit(import, record);
	while (failed(import->error) && reader.source && import_salvage(import));
	reader_free(&reader);
	return !failed(import->error);
}

const struct format format_stream = {
    .name = "stream",
    .families = ANY_FAMILY,
    .sniff = looks_like_stream,
    .read = stream_read,
};
