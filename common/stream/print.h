/* Prints a record as a line of the stream. */
#ifndef STREAM_PRINT_H
#define STREAM_PRINT_H

#include "stream/record.h"

/* Appends the line and its newline. Counts and fields come in the order the record has them. */
void record_print(struct buf *out, const struct record *record);

/* Appends columns 1 to 3. */
void record_print_identity(struct buf *out, const struct record *record);

#endif
