/* gcov's names for the files that it reads and writes. */
#ifndef PROF_GCOV_PATHS_H
#define PROF_GCOV_PATHS_H

#include "base/buf.h"
#include "request.h"
#include "style.h"

/* Appends the path of an operand's .gcno and .gcda files, without either suffix. */
void put_object_stem(struct buf *out, const struct request *request, const char *operand);

/* Appends a source's path without its "." parts, and without each ".." that can be resolved. */
void put_canonical_path(struct buf *out, struct style style, struct span path);

struct span without_source_prefix(const struct request *request, struct span path);

/* These append the name of a file to write: a listing, or the one file of -i or -j. */
void put_listing_name(struct buf *out, const struct request *request, struct style style,
		      struct span operand, struct span source);
void put_data_file_name(struct buf *out, const struct request *request, struct style style,
			struct span operand);

#endif
