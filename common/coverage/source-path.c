#include "coverage/source-path.h"

#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "io/file-path.h"

/* Linux follows no more links than this in one path, and takes no longer target. */
enum { MOST_LINKS = 40, LONGEST_TARGET = 4096 };

/* A path that is being spelled. Each of its parts is followed by a slash. */
struct walk {
	struct buf path;
	size_t root; /* the length of what no ".." can take back, such as "/" or "../" */
	unsigned links;
};

/* NOLINTBEGIN(misc-no-recursion): each level follows one of at most MOST_LINKS links */
static void walk_along(struct walk *walk, struct span path);

static void
walk_up(struct walk *walk)
{
	struct buf *path = &walk->path;
	char target[LONGEST_TARGET];

	while (path->len > walk->root) {
		path->len--;

		const ssize_t length = walk->links < MOST_LINKS
					   ? readlink(buf_string(path), target, sizeof target)
					   : 0;
		const size_t slash = span_find_last(buf_view(path), '/');

		path->len = slash == SPAN_ABSENT ? 0 : slash + 1;
		if (length <= 0)
			return;
		walk->links++;
		walk_along(walk, (struct span){target, (size_t)length});
	}
	if (!path_is_absolute(buf_view(path)))
		buf_puts(path, "../");
	walk->root = path->len;
}

static void
walk_along(struct walk *walk, struct span path)
{
	if (path_is_absolute(path)) {
		walk->path.len = 0;
		if (path.ptr[0] != '/' && path.ptr[0] != '\\') {
			buf_printf(&walk->path, "%c:", toupper((unsigned char)path.ptr[0]));
			path = span_after(path, 2);
		}
		buf_putc(&walk->path, '/');
		walk->root = walk->path.len;
	}
	while (path.len) {
		const struct span part = span_cut(&path, '/');

		if (span_is(part, "..")) {
			walk_up(walk);
		} else if (part.len && !span_is(part, ".")) {
			buf_put(&walk->path, part);
			buf_putc(&walk->path, '/');
		}
	}
}
/* NOLINTEND(misc-no-recursion) */

/* A backslash is a separator from Windows, unless a file here has it in its name. */
static void
use_slashes(struct buf *path)
{
	if (!memchr(buf_string(path), '\\', path->len) || access(path->data, F_OK) == 0)
		return;
	for (size_t i = 0; i < path->len; i++)
		if (path->data[i] == '\\')
			path->data[i] = '/';
}

void
source_path_resolve(struct buf *out, struct span directory, struct span name)
{
	struct buf joined = {0};
	struct walk walk = {0};

	if (directory.len && !path_is_absolute(name)) {
		buf_put(&joined, directory);
		buf_putc(&joined, '/');
	}
	buf_put(&joined, name);
	/* Windows starts the name of a server with two backslashes. */
	if (span_starts(buf_view(&joined), SPAN("\\\\")))
		buf_putc(out, '/');
	use_slashes(&joined);
	walk_along(&walk, buf_view(&joined));
	walk.path.len -= walk.path.len > 1;
	buf_put(out, buf_view(&walk.path));
	buf_free(&walk.path);
	buf_free(&joined);
}

static bool
is_current_directory(const char *path)
{
	struct stat ours, theirs;

	return stat(path, &theirs) == 0 && stat(".", &ours) == 0 && ours.st_dev == theirs.st_dev &&
	       ours.st_ino == theirs.st_ino;
}

void
source_path_put_current(struct buf *out)
{
	const char *logical = getenv("PWD");

	if (logical && logical[0] == '/' && is_current_directory(logical)) {
		source_path_resolve(out, SPAN(""), span_of(logical));
		return;
	}

	char *physical = realpath(".", NULL);

	buf_puts(out, physical ? physical : ".");
	free(physical);
}

/* The directory of a path, without a slash at its end. That of /a.c is empty. */
static struct span
parent_of(struct span path)
{
	const size_t slash = span_find_last(path, '/');

	return (struct span){path.ptr, slash == SPAN_ABSENT ? 0 : slash};
}

struct span
source_path_put_real(struct buf *out, struct span path)
{
	const size_t start = out->len;
	struct span known = path;
	char *real;

	for (;; known = parent_of(known)) {
		buf_put(out, known);
		real = known.len ? realpath(buf_string(out) + start, NULL) : NULL;
		out->len = start;
		if (real || !known.len)
			break;
	}
	buf_puts(out, real && real[1] ? real : "");
	buf_put(out, span_after(path, known.len));
	free(real);
	return span_after(path, known.len);
}

static size_t
count_present(struct span directory, const struct span *sources, size_t count)
{
	struct buf path = {0};
	size_t present = 0;

	for (size_t i = 0; i < count; i++) {
		path.len = 0;
		buf_put(&path, directory);
		buf_putc(&path, '/');
		buf_put(&path, sources[i]);
		present += !path_is_absolute(sources[i]) && access(buf_string(&path), F_OK) == 0;
	}
	buf_free(&path);
	return present;
}

/* Without the sources, all that is known is that src/a.c compiles to src/a.gcno, or to a.gcno. */
static struct span
customary_start(struct span directory, const struct span *sources, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct span inner = parent_of(sources[i]);

		if (inner.len && inner.len < directory.len &&
		    source_path_common_tail(directory, inner).len == inner.len)
			return (struct span){directory.ptr, directory.len - inner.len - 1};
	}
	return directory;
}

void
source_path_find_start(struct buf *out, const char *notes, const struct span *sources, size_t count)
{
	struct buf current = {0}, path = {0};
	size_t most = 0, relative = 0;

	for (size_t i = 0; i < count; i++)
		relative += !path_is_absolute(sources[i]);
	source_path_put_current(&current);
	source_path_resolve(&path, buf_view(&current), span_of(notes));

	struct span above = buf_view(&path);
	struct span best = customary_start(parent_of(above), sources, count);

	while (above.len && most < relative) {
		above = parent_of(above);

		const size_t present = count_present(above, sources, count);

		if (present > most) {
			most = present;
			best = above;
		}
	}
	/* The objects may have been put outside the tree in which the compiler ran. */
	if (most < relative && count_present(buf_view(&current), sources, count) > most)
		best = buf_view(&current);
	buf_put(out, best.len ? best : SPAN("/"));
	buf_free(&current);
	buf_free(&path);
}

struct known_directory {
	struct span path;
	bool exists, is_current;
};

static const struct known_directory *
know_directory(struct source_paths *paths, struct span path)
{
	struct known_directory *known = map_get_text(&paths->directories, path);

	if (!known) {
		const char *copy = arena_string(&paths->arena, path);

		known = arena_alloc(&paths->arena, sizeof *known);
		*known = (struct known_directory){{copy, path.len}, access(copy, F_OK) == 0, false};
		known->is_current = known->exists && is_current_directory(copy);
		map_put_text(&paths->directories, known);
	}
	return known;
}

bool
source_path_skip_current(struct source_paths *paths, struct span *path)
{
	if (!path_is_absolute(*path) && !span_starts(*path, SPAN("../")))
		return true;
	for (size_t end = 1; end < path->len; end++) {
		if (path->ptr[end - 1] != '/')
			continue;

		const struct known_directory *directory =
		    know_directory(paths, (struct span){path->ptr, end});

		if (!directory->exists)
			break;
		if (directory->is_current) {
			*path = span_after(*path, end);
			return true;
		}
	}
	return false;
}

struct known_file {
	struct span key, first_path;
};

/*
 * A file that is here is known by its path without links. One that is not can still be known by
 * its path from the current directory.
 */
struct span
source_path_identify(struct source_paths *paths, struct span path)
{
	paths->scratch.len = 0;
	source_path_resolve(&paths->scratch, SPAN(""), path);

	char *real = realpath(buf_string(&paths->scratch), NULL);
	struct span key = real ? span_of(real) : buf_view(&paths->scratch);

	source_path_skip_current(paths, &key);

	struct known_file *known = map_get_text(&paths->files, key);

	if (!known) {
		known = arena_alloc(&paths->arena, sizeof *known);
		*known = (struct known_file){
		    arena_span(&paths->arena, key),
		    {arena_string(&paths->arena, buf_view(&paths->scratch)), paths->scratch.len}};
		map_put_text(&paths->files, known);
	}
	free(real);
	return known->first_path;
}

void
source_paths_free(struct source_paths *paths)
{
	map_free(&paths->directories);
	map_free(&paths->files);
	buf_free(&paths->scratch);
	arena_free(&paths->arena);
}

struct span
source_path_common_tail(struct span a, struct span b)
{
	size_t same = 0, whole = 0;

	while (same < MIN(a.len, b.len) && a.ptr[a.len - 1 - same] == b.ptr[b.len - 1 - same]) {
		same++;
		if ((same == a.len || a.ptr[a.len - 1 - same] == '/') &&
		    (same == b.len || b.ptr[b.len - 1 - same] == '/'))
			whole = same;
	}
	return span_after(b, b.len - whole);
}
