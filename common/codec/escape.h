/* Puts users' text into HTML, XML or JSON, so that it stays text. */
#ifndef CODEC_ESCAPE_H
#define CODEC_ESCAPE_H

#include "base/buf.h"

/*
 * For a name or a path, in an element or an attribute. Control bytes and invalid UTF-8 are written
 * %XX, as in other reports.
 */
void buf_markup_name(struct buf *out, struct span name);

/* The same for an element alone, where quotes may stay. */
void buf_markup_content(struct buf *out, struct span name);

/*
 * For source code, where %XX could be mistaken for code. Tabs stay, another control byte becomes
 * its picture, and a byte of invalid UTF-8 becomes the replacement character.
 */
void buf_markup_code(struct buf *out, struct span code);

/* The length of the first character if it is beyond ASCII and needs no escape, or else 0. */
size_t markup_character_length(struct span text);

/* Appends a JSON string, as LLVM spells it. A byte of invalid UTF-8 becomes U+FFFD. */
void buf_json_string(struct buf *out, struct span text);

#endif
