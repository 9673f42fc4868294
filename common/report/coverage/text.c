#include "report/coverage/text.h"

bool
source_text_read(struct source_text *text, const char *path, struct error *error)
{
	if (!mapping_open(&text->mapping, path, error))
		return fail_at(error, "%s", path);
	for (struct span rest = text->mapping.bytes; rest.len;) {
		size_t before = rest.len;
		struct span line = span_cut(&rest, '\n');

		if (line.len && line.len < before && line.ptr[line.len - 1] == '\r')
			line.len--;
		*ARRAY_PUSH(text->lines) = line;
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
