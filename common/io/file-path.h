/* Paths of files, as text and as places to write. */
#ifndef IO_FILE_PATH_H
#define IO_FILE_PATH_H

#include "base/buf.h"
#include "base/error.h"

/* What follows the last slash, or the whole path if it has none. */
static inline struct span
path_last_part(struct span path)
{
	const size_t slash = span_find_last(path, '/');

	return slash == SPAN_ABSENT ? path : span_after(path, slash + 1);
}

/* Whether a path starts at a root, here or on Windows, where a path in a profile may be from. */
bool path_is_absolute(struct span path);

/*
 * Appends a path without its "." parts, its doubled or final slashes, and each ".." together with
 * the name before it. A relative path keeps the ".." that it starts with. It looks at no file.
 */
void buf_clean_path(struct buf *out, struct span path);

/* Appends a path in a form that is relative, and that cannot lead above the place it starts at. */
void buf_confined_path(struct buf *out, struct span path);

/* The length of the directories that two paths both start with, including the last slash. */
size_t common_directory_length(struct span a, struct span b);

/* Creates the directories that lead to a file, as mkdir -p does. */
bool make_directories_for(const char *path, struct error *error);

#endif
