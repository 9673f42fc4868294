/* Puts users' text into HTML or XML, in an element or an attribute, so that it stays text. */
#ifndef REPORT_COVERAGE_MARKUP_H
#define REPORT_COVERAGE_MARKUP_H

#include "base/buf.h"

/* For a name or a path. Control bytes and invalid UTF-8 are written %XX, as in other reports. */
void buf_markup_name(struct buf *out, struct span name);

/*
 * For source code, where %XX could be mistaken for code. Tabs stay, another control byte becomes
 * its picture, and a byte of invalid UTF-8 becomes the replacement character.
 */
void buf_markup_code(struct buf *out, struct span code);

#endif
