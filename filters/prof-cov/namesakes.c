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

/* Lists the functions of one claim that the other does not have on the same line. */
static cov_entry_list
list_unshared(const struct source_claim *claim, const struct source_claim *other, struct span path)
{
	const struct cov_entry *first = other->functions, *end = first + other->nfunctions;
	cov_entry_list unshared = {0};

	for (size_t i = 0; i < claim->nfunctions; i++) {
		const struct cov_entry *function = &claim->functions[i];
		bool is_shared = false;

		while (first < end && first->line < function->line)
			first++;
		for (const struct cov_entry *at = first; at < end && at->line == function->line;
		     at++)
			is_shared |= span_equal(at->name, function->name);
		if (!is_shared && !(first < end && first->line == function->line &&
				    may_be_one_function(path, function->name, first->name)))
			*ARRAY_PUSH(unshared) = *function;
	}
	return unshared;
}

/*
 * What two builds of one source do not share is on different lines of it. Only if they share
 * something else are two functions with the same end taken for one body with two headings.
 */
static bool
contradicts(const struct source_claim *a, const struct source_claim *b, struct span path)
{
	const cov_entry_list of_a = list_unshared(a, b, path), of_b = list_unshared(b, a, path);
	bool overlaps = false;

	for (size_t i = 0; i < of_a.len; i++) {
		for (size_t j = 0; j < of_b.len; j++) {
			const struct cov_entry *x = &of_a.items[i], *y = &of_b.items[j];

			if (of_a.len == a->nfunctions || x->last_line != y->last_line)
				overlaps |= x->line <= MAX(y->line, y->last_line) &&
					    y->line <= MAX(x->line, x->last_line);
		}
	}
	free(of_a.items);
	free(of_b.items);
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
