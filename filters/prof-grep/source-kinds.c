#include "source-kinds.h"

static const char *const compiled[] = {".c",   ".cc",  ".cpp", ".cxx", ".c++", ".cppm",	 ".m",
				       ".mm",  ".cu",  ".hip", ".rs",  ".adb", ".swift", ".f",
				       ".f90", ".f95", ".f03", ".f08", NULL};

/* A build has code of these only where something uses it, and many have none. */
static const char *const included[] = {".h",   ".hh",  ".hpp", ".hxx", ".h++",	".cuh",
				       ".inc", ".inl", ".ipp", ".tcc", ".tpp",	".def",
				       ".ads", ".in",  ".md",  ".txt", ".json", NULL};

/* Empty if the file's name has no dot. */
static struct span
suffix_of(struct span path)
{
	const size_t dot = span_find_last(path, '.');
	const struct span suffix = span_after(path, MIN(dot, path.len));

	return span_find(suffix, SPAN("/")) == SPAN_ABSENT ? suffix : SPAN("");
}

static bool
is_among(struct span suffix, const char *const *list)
{
	while (*list && !span_is_ignoring_case(suffix, *list))
		list++;
	return *list;
}

void
source_kinds_add(struct source_kinds *kinds, struct span path)
{
	struct span suffix = suffix_of(path);

	if (!suffix.len || map_get_text(&kinds->suffixes, suffix) || is_among(suffix, included))
		return;
	suffix = arena_span(&kinds->arena, suffix);
	map_put_text(&kinds->suffixes, arena_copy(&kinds->arena, &suffix, sizeof suffix));
}

bool
is_source(const struct source_kinds *kinds, struct span path)
{
	const struct span suffix = suffix_of(path);

	/* TypeScript keeps declarations, which have no code, in .d.ts files. */
	return is_among(suffix, compiled) ||
	       (map_get_text(&kinds->suffixes, suffix) && !span_ends(path, SPAN(".d.ts")));
}

void
source_kinds_free(struct source_kinds *kinds)
{
	map_free(&kinds->suffixes);
	arena_free(&kinds->arena);
}
