#include "object/debug-paths.h"

#include "base/alloc.h"

char *
build_id_path(const char *directory, struct span id)
{
	return xformat("%s/.build-id/%.2s/%.*s.debug", directory, id.ptr,
		       SPAN_BRIEF(span_after(id, 2)));
}

char *
real_directory_of(const char *path)
{
	char *real = realpath(path, NULL);

	if (!real)
		return xstrdup(".");
	real[span_find_last(span_of(real), '/')] = '\0';
	return real;
}
