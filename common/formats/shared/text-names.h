/* Text formats have no escapes, so their writers refuse a name that would be read as another. */
#ifndef FORMATS_SHARED_TEXT_NAMES_H
#define FORMATS_SHARED_TEXT_NAMES_H

#include "base/span.h"

/* A NUL is what tells a binary file from text. */
static inline bool
fits_in_line(struct span raw)
{
	return raw.len && !memchr(raw.ptr, '\n', raw.len) && !memchr(raw.ptr, '\0', raw.len);
}

/* It must not look like a header flag, a comment, a byte order mark or the start of gzip data. */
static inline bool
can_start_file(struct span raw)
{
	const struct span marks[] = {SPAN(":"),	       SPAN("#"),	 SPAN("\xef\xbb\xbf"),
				     SPAN("\xfe\xff"), SPAN("\xff\xfe"), SPAN("\x1f\x8b")};

	for (size_t i = 0; i < COUNT_OF(marks); i++)
		if (span_starts(raw, marks[i]))
			return false;
	return true;
}

#endif
