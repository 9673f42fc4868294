#include "languages.h"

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
languages_add(struct languages *languages, struct span path)
{
	struct span suffix = suffix_of(path);

	if (!suffix.len || map_get_text(&languages->suffixes, suffix) || is_among(suffix, included))
		return;
	suffix = arena_span(&languages->arena, suffix);
	map_put_text(&languages->suffixes, arena_copy(&languages->arena, &suffix, sizeof suffix));
}

bool
is_source(const struct languages *languages, struct span path)
{
	const struct span suffix = suffix_of(path);

	/* TypeScript keeps declarations, which have no code, in .d.ts files. */
	return is_among(suffix, compiled) ||
	       (map_get_text(&languages->suffixes, suffix) && !span_ends(path, SPAN(".d.ts")));
}

void
languages_free(struct languages *languages)
{
	map_free(&languages->suffixes);
	arena_free(&languages->arena);
}

/*
 * Takes the text up to and including an end mark, or else all of it. Returns whether it was found.
 */
static bool
skip_past(struct span *text, struct span mark)
{
	const size_t at = span_find(*text, mark);

	*text = span_after(*text, at == SPAN_ABSENT ? text->len : at + mark.len);
	return at != SPAN_ABSENT;
}

/* Takes an attribute, or the start of a declaration that ends at a semicolon. */
static bool
skip_rust_declaration(struct code_scan *scan, struct span *line)
{
	if (span_starts(*line, SPAN("#[")) || span_starts(*line, SPAN("#![")))
		return skip_past(line, SPAN("]"));
	if (span_starts(*line, SPAN("pub(")))
		return skip_past(line, SPAN(")"));
	if (span_skip(line, SPAN("pub ")))
		return true;
	if (span_starts(*line, SPAN("mod ")))
		return span_find(*line, SPAN("{")) == SPAN_ABSENT && skip_past(line, SPAN(";"));
	scan->in_import = span_skip(line, SPAN("use ")) || span_skip(line, SPAN("extern crate "));
	return scan->in_import;
}

bool
line_has_code(struct code_scan *scan, struct span line)
{
	while ((line = span_trim(line)).len) {
		if (scan->in_comment)
			scan->in_comment = !skip_past(&line, SPAN("*/"));
		else if (span_starts(line, SPAN("//")))
			break;
		else if (span_skip(&line, SPAN("/*")))
			scan->in_comment = true;
		else if (scan->in_import && span_skip(&line, SPAN(";")))
			scan->in_import = false;
		else if (scan->in_import)
			line = span_after(line, 1);
		else if (!scan->is_rust || !skip_rust_declaration(scan, &line))
			return true;
	}
	return false;
}
