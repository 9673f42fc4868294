#include "path-patterns.h"

#include <fnmatch.h>
#include <glob.h>

#include "coverage/source-path.h"
#include "io/file-path.h"

/* The spellings of the path that is being matched. */
enum { PLAIN, ABSOLUTE, REAL, FROM_ROOT };

static void
anchor(struct path_patterns *patterns, struct path_pattern *pattern)
{
	struct span text = span_of(pattern->text);
	const bool is_absolute = span_starts(text, SPAN("/"));
	struct buf whole = {0}, real = {0}, current = {0};
	const size_t first = strcspn(pattern->text, "/\\");

	if (!is_absolute && (first > 2 || !first || strspn(pattern->text, ".") != first))
		return;
	if (!patterns->current.len)
		source_path_put_current(&patterns->current);
	source_path_resolve(&whole, buf_view(&patterns->current), text);

	const struct span below = source_path_put_real(&real, buf_view(&whole));

	source_path_put_real(&current, buf_view(&patterns->current));
	if (!is_absolute || (span_starts(buf_view(&real), buf_view(&current)) &&
			     (real.len == current.len || real.data[current.len] == '/'))) {
		pattern->directories[0] = arena_span(
		    &patterns->arena, (struct span){buf_string(&whole), whole.len - below.len});
		pattern->directories[1] = arena_span(
		    &patterns->arena, (struct span){buf_string(&real), real.len - below.len});
		pattern->below = arena_string(&patterns->arena, below);
	}
	buf_free(&whole);
	buf_free(&real);
	buf_free(&current);
}

void
path_patterns_add(struct path_patterns *patterns, struct span text, bool excludes)
{
	struct path_pattern pattern = {arena_string(&patterns->arena, text), .excludes = excludes};
	struct buf plain = {0};

	source_path_resolve(&plain, SPAN(""), text);
	if (span_ends(text, SPAN("/")) && !span_ends(buf_view(&plain), SPAN("/")))
		buf_putc(&plain, '/');
	pattern.plain = arena_string(&patterns->arena, buf_view(&plain));
	buf_free(&plain);
	anchor(patterns, &pattern);
	*ARRAY_PUSH(patterns->list) = pattern;
}

/*
 * A directory stands for its files. A pattern also matches as plain text, since some frameworks
 * have directories with names such as [id].
 */
static bool
matches_start(const char *pattern, const char *path)
{
	const bool has_slash = span_ends(span_of(pattern), SPAN("/"));
	struct span after = span_of(path);

	if (span_skip(&after, span_of(pattern)) &&
	    (has_slash || after.len == 0 || after.ptr[0] == '/'))
		return true;
	if (!strpbrk(pattern, "*?[\\"))
		return false;

	char *inside = xformat(has_slash ? "%s*" : "%s/*", pattern);
	const bool matches = fnmatch(pattern, path, 0) == 0 || fnmatch(inside, path, 0) == 0;

	free(inside);
	return matches;
}

static bool
matches_any_parts(const char *pattern, const char *path)
{
	while (!matches_start(pattern, path)) {
		path = strchr(path, '/');
		if (!path)
			return false;
		path++;
	}
	return true;
}

static bool
matches_anchor(struct path_patterns *patterns, const struct path_pattern *pattern)
{
	struct buf *spellings = patterns->spellings;

	if (!spellings[ABSOLUTE].len) {
		source_path_resolve(&spellings[ABSOLUTE], buf_view(&patterns->current),
				    buf_view(&spellings[PLAIN]));
		source_path_put_real(&spellings[REAL], buf_view(&spellings[ABSOLUTE]));
	}
	for (size_t i = 0; i < COUNT_OF(pattern->directories); i++) {
		struct span rest = span_of(buf_string(&spellings[ABSOLUTE + i]));

		if (span_skip(&rest, pattern->directories[i]) &&
		    matches_start(pattern->below, rest.ptr))
			return true;
	}
	return false;
}

/* A backslash in a pattern may be a separator from Windows, or may quote the next character. */
static bool
matches(struct path_patterns *patterns, const struct path_pattern *pattern)
{
	const bool is_from_root =
	    patterns->spellings[FROM_ROOT].len && !path_is_absolute(span_of(pattern->plain));
	const char *path = buf_string(&patterns->spellings[is_from_root ? FROM_ROOT : PLAIN]);

	if (pattern->below)
		return matches_anchor(patterns, pattern);
	return matches_any_parts(pattern->plain, path) ||
	       (strchr(pattern->text, '\\') && matches_any_parts(pattern->text, path));
}

static void
spell(struct path_patterns *patterns, struct span path)
{
	for (size_t i = 0; i < COUNT_OF(patterns->spellings); i++)
		patterns->spellings[i].len = 0;
	if (!patterns->list.len)
		return;
	source_path_resolve(&patterns->spellings[PLAIN], SPAN(""), path);

	const struct span name = patterns->root ? root_name_of(patterns->root, path) : SPAN("");

	/*
	 * lcov's users start patterns with a star and a slash, so the name gets a slash to match.
	 */
	if (name.len)
		buf_printf(&patterns->spellings[FROM_ROOT], "/%s", name.ptr);
}

static bool
keeps(struct path_patterns *patterns, struct span path, bool may_be_anywhere)
{
	bool has_paths = false, is_named = false, is_excluded = false;

	spell(patterns, path);
	for (size_t i = 0; i < patterns->list.len; i++) {
		struct path_pattern *pattern = &patterns->list.items[i];
		const bool is_match = matches(patterns, pattern);

		pattern->has_matched |= is_match;
		if (pattern->excludes) {
			is_excluded |= is_match;
		} else {
			has_paths = true;
			is_named |= is_match || (may_be_anywhere && !pattern->below &&
						 path_is_absolute(span_of(pattern->plain)));
		}
	}
	return (is_named || !has_paths) && !is_excluded;
}

bool
path_patterns_keep(struct path_patterns *patterns, struct span path)
{
	return keeps(patterns, path, false);
}

bool
path_patterns_keep_unbuilt(struct path_patterns *patterns, struct span path)
{
	return keeps(patterns, path, !path_is_absolute(path));
}

void
path_patterns_disprove(struct path_patterns *patterns, struct span path)
{
	struct path_pattern *list = patterns->list.items;
	bool is_named = false;
	size_t kept = 0;

	spell(patterns, path);
	for (size_t i = 0; i < patterns->list.len; i++)
		is_named = is_named || (!list[i].excludes && matches(patterns, &list[i]));
	for (size_t i = 0; i < patterns->list.len; i++)
		if (list[i].excludes ? !matches(patterns, &list[i]) : is_named)
			list[kept++] = list[i];
	patterns->list.len = kept;
}

static bool
names_a_file(const char *pattern)
{
	glob_t found = {0};
	const bool exists = glob(pattern, GLOB_NOSORT, NULL, &found) == 0;

	globfree(&found);
	return exists;
}

bool
path_patterns_are_mistaken(const struct path_patterns *patterns)
{
	bool has_paths = false;

	for (size_t i = 0; i < patterns->list.len; i++) {
		const struct path_pattern *pattern = &patterns->list.items[i];

		if (!pattern->excludes && (pattern->has_matched || names_a_file(pattern->text)))
			return false;
		has_paths |= !pattern->excludes;
	}
	return has_paths;
}

void
path_patterns_free(struct path_patterns *patterns)
{
	free(patterns->list.items);
	buf_free(&patterns->current);
	for (size_t i = 0; i < COUNT_OF(patterns->spellings); i++)
		buf_free(&patterns->spellings[i]);
	arena_free(&patterns->arena);
}
