/* The lines that open and close a stream, and how a stream is told from other files. */
#ifndef STREAM_MARKS_H
#define STREAM_MARKS_H

#include "base/span.h"

#define MARK_PREFIX "#prof-"
#define MARK_OPEN MARK_PREFIX "1{"
#define MARK_CLOSE MARK_PREFIX "1}"

/* Whether the first bytes of a file have a mark, or else start with a record. */
bool looks_like_stream(struct span head);

#endif
