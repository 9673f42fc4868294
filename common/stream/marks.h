/* The lines that open and close a stream, and how a stream is told from other files. */
#ifndef STREAM_MARKS_H
#define STREAM_MARKS_H

#include "base/span.h"

#define MARK_PREFIX "#prof-"
#define MARK_OPEN MARK_PREFIX "1{"
#define MARK_CLOSE MARK_PREFIX "1}"

/*
 * A writer that fails ends with a line that starts so. It looks like a very hot record, so that it
 * gets through a selection such as awk '$4 > 0', which drops the marks. No name can be "%!".
 */
#define FAILURE_NAME "%!"

/* The abbreviated spelling has its own opening mark, and three signs that no other stream has. */
#define MARK_OPEN_ABBREVIATED MARK_PREFIX "1-abbreviated{"
#define NAME_DEFINITION "%+" /* starts a line that gives a name a number */
#define NAME_REFERENCE "%="  /* with that number, stands for the name */
#define SAME_STEPS '='	     /* with a count, stands for so many steps of the last key */

/* Whether the first bytes of a file have a mark, or else start with a record. */
bool looks_like_stream(struct span head);

#endif
