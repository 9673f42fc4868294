/* Checks UTF-8 text, one character at a time. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/span.h"

/* Returns the length of the well-formed character that starts text, or 0 if there is none. */
size_t utf8_length(struct span text);

/* Like utf8_length, but also returns 0 for a control character, which a terminal would obey. */
size_t utf8_printable_length(struct span text);

#endif
