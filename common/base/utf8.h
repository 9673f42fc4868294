#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/span.h"

/* The length of the well-formed character that starts text, or 0 if none does. */
size_t utf8_length(struct span text);

/* The same, but 0 too for a control character, which a terminal would obey. */
size_t utf8_printable_length(struct span text);

#endif
