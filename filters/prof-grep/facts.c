/* Says in the stream what was selected, and keeps true what earlier stages said. */
#include <sys/stat.h>

#include "base/diag.h"
#include "coverage/selection.h"
#include "languages.h"
#include "selector.h"
#include "stream/name.h"

static void
pass_line(struct selector *selector)
{
	write_line(selector->out, reader_line(&selector->filter->in));
}

static void
take_root(struct selector *selector, struct span spelled)
{
	if (!root_is_set(&selector->earlier_root))
		root_set(&selector->earlier_root, name_raw(&selector->spelling, spelled));
	selector->earlier_patterns.root = &selector->earlier_root;
	if (selector->selection->root)
		return;
	selector->patterns.root = &selector->earlier_root;
	pass_line(selector);
}

static void
take_selection_fact(struct selector *selector, const struct record *fact)
{
	struct span key = fact->key;

	if (span_is(key, SELECTION_PATCH)) {
		selector->was_patch = true;
		selector->had_branches |= record_has_flag(fact, FLAG_BRANCHES);
		selector->had_functions |= record_has_flag(fact, FLAG_FUNCTIONS);
		selector->had_conditions |= record_has_flag(fact, FLAG_CONDITIONS);
		return;
	}
	if (span_skip(&key, SPAN(SELECTION_ROOT))) {
		take_root(selector, key);
		return;
	}
	pass_line(selector);
	selector->obeyed_markers |= span_is(key, SELECTION_MARKERS);

	const bool excludes = span_skip(&key, SPAN(SELECTION_EXCLUDE_PATH));

	if ((excludes || span_skip(&key, SPAN(SELECTION_PATH))) && key.len)
		path_patterns_add(&selector->earlier_patterns, name_raw(&selector->spelling, key),
				  excludes);
}

/* A function that was kept may use the macros of a file that was not. */
static void
take_excluded(struct selector *selector, struct record excluded)
{
	const struct field *lines = record_field(&excluded, TAG_LINES);
	struct source_file *file = find_file(selector, excluded.key);

	file->was_dropped |= lines && lines->place == place_of(0, COV_LAST_LINE);
	excluded.key = file->new_name;
	write_record(selector->out, &excluded);
}

void
take_fact(struct selector *selector, const struct record *fact)
{
	if (fact->type.kind == KIND_CHANGED)
		find_file(selector, fact->key);
	if (fact->type.kind == KIND_EXCLUDED)
		take_excluded(selector, *fact);
	else if (fact->type.kind == KIND_SELECTION)
		take_selection_fact(selector, fact);
	else if (fact->type.kind != KIND_CHANGED && fact->type.kind != KIND_UNBUILT)
		pass_line(selector);
	else if (!selector->selection->diff)
		*ARRAY_PUSH(selector->patch_facts) = record_copy(&selector->arena, fact);
}

static void
add_field(struct selector *selector, enum tag tag, struct span text)
{
	*ARRAY_PUSH(selector->fields) = (struct field){.tag = tag, .text = text};
}

/* Writes a fact with the fields that have been added. */
static void
write_fact(struct selector *selector, enum kind kind, struct span key)
{
	struct record fact = fact_record(kind, key);

	fact.fields = selector->fields.items;
	fact.nfields = (uint32_t)selector->fields.len;
	write_record(selector->out, &fact);
	selector->fields.len = 0;
}

static void
write_excluded(struct selector *selector, const struct source_file *file)
{
	cov_ranges_put_fields(&selector->fields, &file->excluded.lines, TAG_LINES);
	cov_ranges_put_fields(&selector->fields, &file->excluded.branches, TAG_BRANCHES);
	add_field(selector, TAG_SELECTED, file->hash);
	write_fact(selector, KIND_EXCLUDED, file->new_name);
}

/* The current directory is recorded as a dot, so that the stream also works on another machine. */
void
write_root_fact(struct selector *selector)
{
	const struct project_root *root = &selector->root;
	struct buf *key = &selector->spelling;

	key->len = 0;
	buf_puts(key, SELECTION_ROOT);
	name_encode(key, span_of(root->exists && !root->is_current ? root->spellings[0] : "."));
	write_fact(selector, KIND_SELECTION, buf_view(key));
}

/* Users copy their filters from gcovr, where those are regular expressions. */
static bool
looks_like_regex(const char *pattern)
{
	return pattern[0] == '^' || strpbrk(pattern, "|$") ||
	       span_starts(span_of(pattern), SPAN(".*")) || strstr(pattern, "/.*");
}

static void
write_patterns(struct selector *selector)
{
	struct buf *key = &selector->spelling;

	for (size_t i = 0; i < selector->patterns.list.len; i++) {
		const struct path_pattern *pattern = &selector->patterns.list.items[i];

		/* A patch need not touch every directory that is of interest. */
		if (!pattern->excludes && !pattern->has_matched &&
		    (!selector->was_patch || path_patterns_are_mistaken(&selector->patterns)))
			warn("--path '%s' matches no source file", pattern->text);
		if (!pattern->has_matched && looks_like_regex(pattern->text))
			warn("'%s' matches no source file; it must be a shell pattern, not a "
			     "regular expression",
			     pattern->text);
		key->len = 0;
		buf_puts(key, pattern->excludes ? SELECTION_EXCLUDE_PATH : SELECTION_PATH);
		name_encode(key, span_of(pattern->text));
		write_fact(selector, KIND_SELECTION, buf_view(key));
	}
}

/* Whether markers exclude all of these lines. A source that cannot be read has no markers. */
static bool
is_marked_out(struct selector *selector, const char *path, const line_ranges *lines)
{
	const bool obeys = selector->selection->obeys_markers || selector->obeyed_markers;
	struct markers markers = {0};
	bool is_out = (obeys || reads_sources(selector->selection)) &&
		      read_markers(selector, path, obeys, &markers, &(struct error){0});

	markers_resolve(&markers, &(struct cov_lines){0}, path, &selector->bad_markers,
			&(struct error){0});
	cov_exclusions_settle(&markers.excluded);
	for (size_t i = 0; i < lines->len; i++)
		is_out &= cov_ranges_have_all(&markers.excluded.lines, lines->items[i].first,
					      lines->items[i].last);
	markers_free(&markers);
	return is_out;
}

/* Only a file that still has records lists its lines, so that their loss can be noticed. */
static void
pass_patch_fact(struct selector *selector, struct record *fact)
{
	if (fact->type.kind == KIND_CHANGED) {
		const struct source_file *file = find_file(selector, fact->key);

		if (!file->is_named)
			return;
		if (file->had_records && !file->has_records)
			while (record_field(fact, TAG_LINES))
				fact->nfields--;
		fact->key = file->new_name;
		write_record(selector->out, fact);
		return;
	}

	const char *path = locate_source(selector, name_raw(&selector->spelling, fact->key));
	line_ranges lines = {0};
	bool is_own;
	const struct span name = name_in_output(selector, span_of(path), &is_own);

	fact->key = name.len ? name_spell(&selector->arena, name) : fact->key;
	cov_ranges_add_fields(&lines, fact, TAG_LINES);
	if (is_own && path_patterns_keep_unbuilt(&selector->patterns, span_of(path)) &&
	    !is_marked_out(selector, path, &lines))
		write_record(selector->out, fact);
	free(lines.items);
}

static void
write_patched(struct selector *selector, enum kind kind, struct span name,
	      const struct patched_file *file, bool with_lines)
{
	add_field(selector, TAG_FILE, name_spell(&selector->arena, file->path));
	if (with_lines)
		cov_ranges_put_fields(&selector->fields, &file->lines, TAG_LINES);
	write_fact(selector, kind, name);
}

static void
refuse_binary(struct selector *selector, const struct patched_file *file)
{
	if (file->is_binary)
		error_set(&selector->filter->error,
			  "%s: the diff takes %.*s for binary, and shows no lines of it; use git "
			  "diff --text",
			  input_name(selector->selection->diff), SPAN_BRIEF(file->path));
}

static void
write_if_unbuilt(struct selector *selector, const struct patched_file *file)
{
	const struct span path = patch_match_place(&selector->match, file);
	bool is_own;
	const struct span name = name_in_output(selector, path, &is_own);

	if (!is_own || !path_patterns_keep_unbuilt(&selector->patterns, path) ||
	    !path_patterns_keep_unbuilt(&selector->earlier_patterns, path))
		return;
	refuse_binary(selector, file);
	if (!file->lines.len || !file->has_code ||
	    is_marked_out(selector, patch_match_local_path(&selector->match, file->path),
			  &file->lines))
		return;
	write_patched(selector, KIND_UNBUILT, name_spell(&selector->arena, name.len ? name : path),
		      file, true);
	warn_recurring(&selector->unbuilt, "the diff changes %.*s, which the coverage lacks",
		       SPAN_BRIEF(file->path));
}

static void
refuse_unshown(struct selector *selector, const struct languages *languages)
{
	for (size_t i = 0; i < selector->patch.unshown.len; i++) {
		const struct span path = selector->patch.unshown.items[i];
		struct stat status;

		if (is_source(languages, path) ||
		    (stat(arena_string(&selector->arena, path), &status) == 0 &&
		     S_ISDIR(status.st_mode)))
			error_set(&selector->filter->error,
				  "%s: the diff only names %.*s, and shows no lines of it; use "
				  "diff -ruN",
				  input_name(selector->selection->diff), SPAN_BRIEF(path));
	}
}

static void
write_new_patch(struct selector *selector)
{
	struct languages languages = {0};

	/*
	 * If earlier patterns left no file at all, they were mistaken, so they are not obeyed here.
	 */
	if (!selector->files.len)
		selector->earlier_patterns.list.len = 0;
	for (size_t i = 0; i < selector->files.len; i++) {
		const struct source_file *file = selector->files.items[i];

		languages_add(&languages, file->path);
		if (file->had_records && !file->was_dropped)
			path_patterns_disprove(&selector->earlier_patterns, file->path);
		if (file->patched && file->is_named) {
			refuse_binary(selector, file->patched);
			write_patched(selector, KIND_CHANGED, file->new_name, file->patched,
				      file->has_records);
		}
	}
	for (size_t i = 0; i < selector->patch.files.len; i++) {
		const struct patched_file *file = selector->patch.files.items[i];

		if (!file->is_paired && !file->is_gone && is_source(&languages, file->path))
			write_if_unbuilt(selector, file);
	}
	refuse_unshown(selector, &languages);
	languages_free(&languages);
}

/*
 * A gate passes a patch that has no code. So the output must not be called a patch if it is empty
 * because the patterns were mistaken.
 */
static bool
is_patch(const struct selector *selector)
{
	bool names_any = !selector->files.len || selector->was_patch;

	for (size_t i = 0; i < selector->files.len; i++)
		names_any |= selector->files.items[i]->is_named;
	return (selector->selection->diff || selector->was_patch) && names_any &&
	       !path_patterns_are_mistaken(&selector->patterns);
}

void
write_facts(struct selector *selector)
{
	for (size_t i = 0; i < selector->files.len; i++)
		if (selector->files.items[i]->has_functions && selector->files.items[i]->hash.len)
			write_excluded(selector, selector->files.items[i]);
	for (size_t i = 0; i < selector->patch_facts.len; i++)
		pass_patch_fact(selector, selector->patch_facts.items[i]);
	if (selector->selection->diff)
		write_new_patch(selector);
	if (is_patch(selector)) {
		if (selector->had_branches)
			add_field(selector, TAG_FLAG, SPAN(FLAG_BRANCHES));
		if (selector->had_functions)
			add_field(selector, TAG_FLAG, SPAN(FLAG_FUNCTIONS));
		if (selector->had_conditions)
			add_field(selector, TAG_FLAG, SPAN(FLAG_CONDITIONS));
		write_fact(selector, KIND_SELECTION, SPAN(SELECTION_PATCH));
	}
	if (selector->selection->obeys_markers)
		write_fact(selector, KIND_SELECTION, SPAN(SELECTION_MARKERS));
	if (selector->places.len)
		write_fact(selector, KIND_SELECTION, SPAN(SELECTION_LINES));
	write_patterns(selector);
}
