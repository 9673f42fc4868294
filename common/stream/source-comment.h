/*
 * The comment "#source LABEL", which says which file the next records came from. A label is the
 * file's path, spelled as a name is. "(sum) " before it says that later files were added to it.
 */
#ifndef STREAM_SOURCE_COMMENT_H
#define STREAM_SOURCE_COMMENT_H

#include "stream/writer.h"

/* Makes the buffer hold the label of a file, or of a sum whose first file it is. */
void set_source_label(struct buf *label, const char *path, bool is_sum);

/* Appends the comment, without a newline. is_sum adds the mark of a sum if the label lacks it. */
void put_source_comment(struct buf *out, struct span label, bool is_sum);

/* The same as a record, which is made in the scratch buffer. */
void emit_source_comment(struct sink sink, struct span label, bool is_sum, struct buf *scratch);

#endif
