#include "stream/marks.h"

#include "io/source.h"
#include "stream/schema.h"

bool
looks_like_stream(struct span head)
{
	/* A name in a binary file can hold the words of a record. */
	const bool is_text = !memchr(head.ptr, '\0', head.len);

	while (head.len) {
		struct span line = text_cut_line(&head), first = span_cut_word(&line);
		struct type type;

		if (span_starts(first, SPAN(MARK_PREFIX)) || span_is(first, FAILURE_NAME))
			return true;
		if (first.len && first.ptr[0] != '#')
			return is_text && type_parse(span_cut_word(&line), &type) && line.len &&
			       (line.ptr[0] == 'h' || line.ptr[0] == '.' || line.ptr[0] == '^' ||
				hex_digit(line.ptr[0]) < 16 || span_is(first, "-"));
	}
	return false;
}
