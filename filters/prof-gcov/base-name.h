/* The last part of a path. */
#ifndef PROF_GCOV_BASE_NAME_H
#define PROF_GCOV_BASE_NAME_H

#include "base/span.h"

static inline struct span
base_name(struct span path)
{
	const size_t slash = span_find_last(path, '/');

	return slash == SPAN_ABSENT ? path : span_after(path, slash + 1);
}

#endif
