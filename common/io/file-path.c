#include "io/file-path.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/alloc.h"

bool
path_is_absolute(struct span path)
{
	if (path.len > 2 && path.ptr[1] == ':')
		path = span_after(path, 2);
	return span_starts(path, SPAN("/")) || span_starts(path, SPAN("\\"));
}

/* A ".." that has no name to take back is kept if may_climb is set, and is dropped otherwise. */
static void
put_parts(struct buf *out, struct span path, bool may_climb)
{
	size_t start = out->len, names = 0;

	while (path.len) {
		struct span part = span_cut(&path, '/');
		bool is_up = span_is(part, "..");

		if (is_up && names) {
			size_t slash = span_find_last(span_after(buf_view(out), start), '/');

			out->len = slash == SPAN_ABSENT ? start : start + slash;
			names--;
		} else if (is_up ? may_climb : part.len && !span_is(part, ".")) {
			if (out->len > start)
				buf_putc(out, '/');
			buf_put(out, part);
			names += !is_up;
		}
	}
}

void
buf_clean_path(struct buf *out, struct span path)
{
	bool is_absolute = span_starts(path, SPAN("/"));

	if (is_absolute)
		buf_putc(out, '/');
	put_parts(out, path, !is_absolute);
}

void
buf_confined_path(struct buf *out, struct span path)
{
	put_parts(out, path, false);
}

size_t
common_directory_length(struct span a, struct span b)
{
	size_t length = 0;

	for (size_t i = 0; i < a.len && i < b.len && a.ptr[i] == b.ptr[i]; i++)
		if (a.ptr[i] == '/')
			length = i + 1;
	return length;
}

bool
make_directories_for(const char *path, struct error *error)
{
	char *copy = xstrdup(path);
	bool ok = true;

	for (char *slash = copy; ok && *slash && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		ok = mkdir(copy, 0777) == 0 || errno == EEXIST || fail_errno(error, copy);
		*slash = '/';
	}
	free(copy);
	return ok;
}
