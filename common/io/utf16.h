/* Text as Windows saves it. */
#ifndef IO_UTF16_H
#define IO_UTF16_H

#include "base/buf.h"

/* Appends UTF-16 text as UTF-8. Fails on an odd length or a lone surrogate. */
bool utf16_to_utf8(struct buf *out, struct span text, bool big_endian);

#endif
