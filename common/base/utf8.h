#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buf.h"

/* The length of the well-formed character that starts text, or 0 if none does. */
size_t utf8_length(struct span text);

/* The same, but 0 too for a control character, which a terminal would obey. */
size_t utf8_printable_length(struct span text);

/* Appends UTF-16 text as UTF-8. Fails on an odd length or a lone surrogate. */
bool utf16_to_utf8(struct buf *out, struct span text, bool big_endian);

#endif
