/*
 * Checks for the writers of text formats. These have no escapes, so a writer must refuse a name
 * that would be read back as something else.
 */
#ifndef FORMATS_SHARED_TEXT_NAMES_H
#define FORMATS_SHARED_TEXT_NAMES_H

#include "base/span.h"

/* Returns whether a name can be a line. A NUL would make the file look binary. */
static inline bool
fits_in_line(struct span raw)
{
	return raw.len && !memchr(raw.ptr, '\n', raw.len) && !memchr(raw.ptr, '\0', raw.len);
}

/*
 * Returns whether a name can be first in a file. It must not look like a header flag, a comment, a
 * byte order mark or the start of gzip data.
 */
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
