#include "namesakes.h"

#include "io/source.h"

/* Headers are left alone, since each object has other instances of their templates. */
static bool
is_compiled_itself(struct span path)
{
	const struct span suffix = span_after(path, span_find_last(path, '.') + 1);

	return suffix.len && strchr("cCm", suffix.ptr[0]);
}

/* Whether a macro or a template may have made both names, since the source spells neither. */
static bool
may_be_one_function(struct span path, struct span a, struct span b)
{
	char *name = xformat("%.*s", (int)path.len, path.ptr);
	struct source text = {0};
	struct error ignored = {0};
	const bool may = source_open(&text, name, &ignored) && source_slurp(&text, &ignored) &&
			 span_find(text.bytes, a) == SPAN_ABSENT &&
			 span_find(text.bytes, b) == SPAN_ABSENT;

	source_free(&text);
	free(name);
	return may;
}

/* Two builds of one source have a function in common, or else use different lines of it. */
static bool
contradicts(const struct source_claim *a, const struct source_claim *b, struct span path)
{
	bool overlaps = false;

	for (const struct cov_entry *x = a->functions; x < a->functions + a->nfunctions; x++) {
		for (const struct cov_entry *y = b->functions; y < b->functions + b->nfunctions;
		     y++) {
			if (x->line == y->line && (span_equal(x->name, y->name) ||
						   may_be_one_function(path, x->name, y->name)))
				return false;
			overlaps |= x->line <= MAX(y->line, y->last_line) &&
				    y->line <= MAX(x->line, x->last_line);
		}
	}
	return overlaps;
}

bool
claim_source(const struct source_claim **claims, const char *object,
	     const struct unit_source *source, struct arena *arena, struct error *error)
{
	const cov_entry_list *functions = &source->lines.entries;

	if (!functions->len || !is_compiled_itself(source->path))
		return true;

	const struct source_claim claim = {
	    object, arena_copy(arena, functions->items, functions->len * sizeof *functions->items),
	    functions->len, *claims};

	*claims = arena_copy(arena, &claim, sizeof claim);
	for (const struct source_claim *other = claim.earlier; other; other = other->earlier)
		if (contradicts(&claim, other, source->path))
			return fail(
			    error,
			    "%s and %s are of different sources that both seem to be %.*s; "
			    "compile with -g and keep each .o file beside its .gcno file, or "
			    "run prof-cov on each with --compilation-dir",
			    other->object, object, SPAN_BRIEF(source->path));
	return true;
}
