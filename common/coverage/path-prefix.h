/* Moves source paths from one directory to another, as prof-remap --prefix OLD=NEW asks. */
#ifndef COVERAGE_PATH_PREFIX_H
#define COVERAGE_PATH_PREFIX_H

#include "base/buf.h"

/* An empty directory, or ".", stands for the place where relative paths start. */
struct path_prefix {
	struct span from, to; /* without a slash at the end, unless that is all */
	bool has_matched;
};

/* Parses OLD=NEW. The result points into the text. */
bool path_prefix_parse(struct path_prefix *prefix, struct span text);

/* Appends the path as the longest prefix that fits it rewrites it. Returns false if none fits. */
bool path_prefix_apply(struct path_prefix *prefixes, size_t count, struct span path,
		       struct buf *out);

#endif
