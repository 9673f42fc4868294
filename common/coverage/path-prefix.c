#include "coverage/path-prefix.h"

#include <strings.h>

#include "io/file-path.h"

static bool
is_separator(char c)
{
	return c == '/' || c == '\\';
}

/* Tools differ on whether they write src/a.c or ./src/a.c, and so do users. */
static struct span
without_leading_dot(struct span path)
{
	while (path.len > 2 && path.ptr[0] == '.' && is_separator(path.ptr[1]) &&
	       !is_separator(path.ptr[2]))
		path = span_after(path, 2);
	return path;
}

static struct span
plain_directory(struct span path)
{
	while (path.len > 1 && is_separator(path.ptr[path.len - 1]))
		path.len--;
	return span_is(path, ".") ? SPAN("") : path;
}

bool
path_prefix_parse(struct path_prefix *prefix, struct span text)
{
	if (!memchr(text.ptr, '=', text.len))
		return false;
	*prefix = (struct path_prefix){
	    .from = without_leading_dot(plain_directory(span_cut(&text, '=')))};
	prefix->to = plain_directory(text);
	return true;
}

/* A prefix from Windows fits whether it or the path has slashes or backslashes. */
static bool
starts_alike(struct span path, struct span directory)
{
	const bool has_same_drive =
	    path.len > 1 && path.ptr[1] == ':' && strncasecmp(path.ptr, directory.ptr, 1) == 0;

	for (size_t i = has_same_drive; i < directory.len; i++)
		if (path.ptr[i] != directory.ptr[i] &&
		    !(is_separator(path.ptr[i]) && is_separator(directory.ptr[i])))
			return false;
	return true;
}

/* A prefix is whole directories, so /src does not fit /src2/a.c. */
static bool
fits(struct span directory, struct span path)
{
	if (directory.len == 0)
		return !path_is_absolute(path);
	return path.len > directory.len + !is_separator(directory.ptr[directory.len - 1]) &&
	       starts_alike(path, directory) &&
	       (is_separator(path.ptr[directory.len]) ||
		is_separator(directory.ptr[directory.len - 1]));
}

bool
path_prefix_apply(struct path_prefix *prefixes, size_t count, struct span path, struct buf *out)
{
	struct path_prefix *best = NULL;

	path = without_leading_dot(path);
	for (size_t i = 0; path.len && i < count; i++)
		if (fits(prefixes[i].from, path) &&
		    (!best || prefixes[i].from.len > best->from.len))
			best = &prefixes[i];
	if (!best)
		return false;
	best->has_matched = true;

	struct span rest = span_after(path, best->from.len);
	/* A path from Windows gets slashes, which both systems understand. */
	const bool has_backslashes = best->from.len && rest.ptr[0] == '\\';

	while (rest.len > 1 && is_separator(rest.ptr[0]))
		rest = span_after(rest, 1);
	buf_put(out, best->to);
	if (best->to.len && !span_is(best->to, "/"))
		buf_putc(out, '/');
	for (size_t i = 0; i < rest.len; i++)
		buf_putc(out, (char)(has_backslashes && rest.ptr[i] == '\\' ? '/' : rest.ptr[i]));
	return true;
}
