/*
 * The files that a pipeline has swept up from input directories. If its output is one of them, it
 * would add that to itself on every run. But only the first stage knows the inputs, and only the
 * last knows the output. So each stage passes the files' identities down its pipe, in a comment.
 *
 * A process has one such list, which all its readers add to.
 */
#ifndef STREAM_SWEPT_H
#define STREAM_SWEPT_H

#include <sys/stat.h>

#include "io/output.h"

void swept_add(const struct stat *file);
bool swept_has(const struct stat *file);

/* Whether the line is the comment, in which case its files are added. */
bool swept_take_comment(struct span line);

/* Writes the comment, if there are any files and the output is a pipe. */
void swept_write_comment(struct output *out);

#endif
