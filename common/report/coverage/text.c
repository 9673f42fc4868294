#include "report/coverage/text.h"

bool
source_text_read(struct source_text *text, const char *path, struct error *error)
{
	if (!mapping_open(&text->mapping, path, error))
		return fail_at(error, "%s", path);
	for (struct span rest = text->mapping.bytes; rest.len;) {
		struct span line = span_cut(&rest, '\n');

		/* A CR ends a line too, unless it is the first half of a CRLF. */
		do
			*ARRAY_PUSH(text->lines) = span_cut(&line, '\r');
		while (line.len);
	}
	return true;
}

void
source_text_free(struct source_text *text)
{
	if (text->mapping.bytes.len)
		mapping_close(&text->mapping);
	free(text->lines.items);
	*text = (struct source_text){0};
}
