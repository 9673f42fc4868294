#include "lines.h"

#include <fnmatch.h>

#include "coverage/function-record.h"
#include "coverage/line-record.h"
#include "markers.h"
#include "patch-match.h"
#include "stream/name.h"

struct source_file {
	struct span name; /* as the stream spells it */
	const char *path;
	bool is_wanted; /* the patterns let it pass, and it may be in the patch */
	const struct patched_file *patched;
	bool is_settled;    /* excluded has been filled */
	bool has_functions; /* that were written, so that the exclusions must follow them */
	struct cov_exclusions excluded;
};

struct selector {
	struct filter *filter;
	const struct line_selection *selection;
	struct patch patch;
	struct patch_match match;
	struct map by_name, used_patterns;
	ARRAY(struct source_file *) files;
	struct source_file *latest;
	ARRAY(struct record *) held; /* until the patch's paths are paired with the coverage's */
	struct recurring unreadable, bad_markers;
	struct buf spelling;
	struct arena arena;
};

/*
 * A pattern may match any run of a path's parts, so a directory stands for its files. It also
 * matches as plain text, since some frameworks have directories with names such as [id].
 */
static bool
path_matches(const char *pattern, const char *path)
{
	const bool has_slash = span_ends(span_of(pattern), SPAN("/"));
	char *inside = xformat(has_slash ? "%s*" : "%s/*", pattern);
	bool matches = false;

	for (const char *rest = path; rest && !matches; rest = rest ? rest + 1 : NULL) {
		struct span after = span_of(rest);

		matches = (span_skip(&after, span_of(pattern)) &&
			   (has_slash || after.len == 0 || after.ptr[0] == '/')) ||
			  fnmatch(pattern, rest, 0) == 0 || fnmatch(inside, rest, 0) == 0;
		rest = strchr(rest, '/');
	}
	free(inside);
	return matches;
}

/* The directory "." is in no path, and holds every file. */
static const char *
without_leading_dot(const char *pattern)
{
	if (strcmp(pattern, ".") == 0 || strcmp(pattern, "./") == 0)
		return "*";
	return span_starts(span_of(pattern), SPAN("./")) ? pattern + 2 : pattern;
}

/* A path from Windows is matched as if it had slashes. */
static bool
matches_any(struct selector *selector, const string_list *patterns, const char *path)
{
	char *slashed = xstrdup(path);
	bool matches = false;

	for (char *c = slashed; (c = strchr(c, '\\'));)
		*c = '/';
	for (size_t i = 0; i < patterns->len; i++) {
		const char *pattern = patterns->items[i];

		if (path_matches(without_leading_dot(pattern), slashed)) {
			map_set_id(&selector->used_patterns, (uintptr_t)pattern, selector);
			matches = true;
		}
	}
	free(slashed);
	return matches;
}

static struct source_file *
find_file(struct selector *selector, struct span name)
{
	const struct line_selection *selection = selector->selection;
	struct source_file *file = selector->latest;

	if (!file || !span_equal(file->name, name))
		file = map_get_text(&selector->by_name, name);
	if (file)
		return selector->latest = file;
	file = *ARRAY_PUSH(selector->files) = arena_array(&selector->arena, 1, sizeof *file);
	file->name = arena_span(&selector->arena, name);
	file->path = arena_string(&selector->arena, name_raw_copy(&selector->arena, name));
	map_put_text(&selector->by_name, file);
	file->is_wanted =
	    !selection->paths.len || matches_any(selector, &selection->paths, file->path);
	file->is_wanted &= !matches_any(selector, &selection->excluded_paths, file->path);
	if (selection->diff)
		file->is_wanted &=
		    patch_match_offer(&selector->match, span_of(file->path), &file->patched);
	return selector->latest = file;
}

/* A path comes from the input, so it may name a device or a pipe, which would never end. */
static void
read_markers(struct selector *selector, struct source_file *file)
{
	char *path = xformat("%s%s", file->path[0] == '/' ? "" : "./", file->path);
	struct source source = {0};
	struct error error = {0};
	struct stat status;

	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
		error_set(&error, "not a regular file");
	else if (source_open(&source, path, &error) && source_slurp(&source, &error))
		markers_find(&file->excluded, source.bytes, file->path, &selector->bad_markers);
	if (failed(&error))
		warn_recurring(&selector->unreadable, "%s: %s; its exclusions are not applied",
			       file->path, error.text);
	source_free(&source);
	free(path);
}

static const struct cov_exclusions *
exclusions_of(struct selector *selector, struct source_file *file)
{
	if (file->is_settled)
		return &file->excluded;
	if (!file->is_wanted || (selector->selection->diff && !file->patched)) {
		cov_ranges_add(&file->excluded.lines, 0, COV_LAST_LINE);
	} else {
		if (file->patched)
			cov_ranges_add_all_but(&file->excluded.lines, &file->patched->lines);
		if (selector->selection->obeys_markers)
			read_markers(selector, file);
		cov_exclusions_settle(&file->excluded);
	}
	file->is_settled = true;
	return &file->excluded;
}

static bool
select_line(struct selector *selector, struct record *record)
{
	const struct cov_exclusions *excluded =
	    exclusions_of(selector, find_file(selector, record->name));
	const uint32_t number = line_record_number(record);

	if (cov_ranges_has(&excluded->branches, number))
		record->ncounts = 0;
	return !cov_ranges_has(&excluded->lines, number);
}

static struct source_file *
file_of_source(struct selector *selector, const struct cov_source *source)
{
	selector->spelling.len = 0;
	name_encode(&selector->spelling, source->path);
	return find_file(selector, buf_view(&selector->spelling));
}

/* A function stays whole if any of its regions reaches a line that is kept. */
static bool
select_function(struct selector *selector, const struct record *record)
{
	struct cov_set set = {0};
	bool is_kept = false;

	if (cov_set_add_record(&set, record, &selector->filter->error)) {
		const struct cov_function *function = set.functions.items;

		for (uint32_t i = 0; i < function->nregions && !is_kept; i++) {
			const struct cov_region *region = &function->regions[i];
			struct source_file *file =
			    file_of_source(selector, function->files[region->file]);

			is_kept = !cov_ranges_have_all(&exclusions_of(selector, file)->lines,
						       region->range.line, region->range.end_line);
		}
		for (size_t i = 0; is_kept && i < set.sources.len; i++)
			file_of_source(selector, set.sources.items[i])->has_functions = true;
	}
	cov_set_free(&set);
	return is_kept;
}

static void
write_if_selected(struct selector *selector, struct record *record)
{
	if (record->type.kind == KIND_FUNCTION ? select_function(selector, record)
					       : select_line(selector, record))
		write_record(&selector->filter->out, record);
}

static bool
has_wanted_file(struct selector *selector, const struct record *record)
{
	const struct field *files = record_field(record, TAG_FILES);
	bool is_wanted = false;

	if (record->type.kind != KIND_FUNCTION)
		return find_file(selector, record->name)->is_wanted;
	for (struct span rest = files ? files->text : SPAN(""); rest.len;)
		is_wanted |= find_file(selector, span_cut(&rest, ','))->is_wanted;
	return is_wanted || !files; /* cov_set_add_record reports that it has none */
}

static void
take_record(struct selector *selector, struct record *record)
{
	struct filter *filter = selector->filter;

	if (schema_of(record->type)->counts == COUNTS_NONE)
		filter_pass(filter);
	else if (!record_is_coverage(record))
		error_set(&filter->error,
			  "expected the coverage that prof-cov writes, found a %s record",
			  type_name(record->type).text);
	else if (!has_wanted_file(selector, record))
		return;
	else if (!selector->selection->diff)
		write_if_selected(selector, record);
	else if (record->type.kind != KIND_FUNCTION ||
		 function_record_check(record, &filter->error))
		*ARRAY_PUSH(selector->held) = record_copy(&selector->arena, record);
	if (failed(&filter->error))
		reader_blame(&filter->in);
}

static void
read_patch(struct selector *selector)
{
	const char *path = selector->selection->diff;
	struct error *error = &selector->filter->error;
	struct source source = {0};

	selector->patch.takes_context = selector->selection->takes_context;
	if (!source_open(&source, path, error) || !patch_read(&selector->patch, &source, error))
		error_in_file(error, input_name(path));
	source_free(&source);
	patch_match_start(&selector->match, &selector->patch);
}

/* This is only a warning, since a patch to the documentation rightly matches nothing. */
static void
match_patch(struct selector *selector)
{
	const char *diff = input_name(selector->selection->diff);

	if (patch_match_finish(&selector->match))
		return;
	if (selector->patch.files.len == 0)
		warn("%s: the diff changes no line", diff);
	else if (selector->files.len == 0)
		warn("%s: no path of the diff matches, since the coverage is empty", diff);
	else
		warn("%s: no path of the diff matches a path of the coverage: it has %.*s, and the "
		     "coverage has %s; prof-remap --prefix rewrites paths",
		     diff, SPAN_BRIEF(selector->patch.files.items[0]->path),
		     selector->files.items[0]->path);
}

static void
warn_of_unused_patterns(const struct selector *selector)
{
	const string_list *paths = &selector->selection->paths;

	for (size_t i = 0; i < paths->len; i++)
		if (!map_get_id(&selector->used_patterns, (uintptr_t)paths->items[i]))
			warn("--path '%s' matches no source file", paths->items[i]);
}

static void
run(struct selector *selector)
{
	struct filter *filter = selector->filter;

	if (selector->selection->diff)
		read_patch(selector);
	for (struct record *record; (record = filter_next(filter));)
		take_record(selector, record);
	if (failed(&filter->error) || output_failed(&filter->out))
		return;
	if (selector->selection->diff)
		match_patch(selector);
	for (size_t i = 0; i < selector->held.len; i++)
		write_if_selected(selector, selector->held.items[i]);
	for (size_t i = 0; i < selector->files.len; i++) {
		struct source_file *file = selector->files.items[i];

		if (file->has_functions)
			cov_exclusions_emit(exclusions_of(selector, file), file->name,
					    output_sink(&filter->out));
	}
	warn_of_unused_patterns(selector);
}

static void
selector_free(struct selector *selector)
{
	for (size_t i = 0; i < selector->files.len; i++)
		cov_exclusions_free(&selector->files.items[i]->excluded);
	free(selector->files.items);
	free(selector->held.items);
	map_free(&selector->by_name);
	map_free(&selector->used_patterns);
	patch_match_free(&selector->match);
	patch_free(&selector->patch);
	buf_free(&selector->spelling);
	arena_free(&selector->arena);
}

/* An empty pattern is most likely a variable that was not set. */
static void
refuse_empty_patterns(const string_list *patterns, const char *option)
{
	for (size_t i = 0; i < patterns->len; i++)
		if (!patterns->items[i][0])
			misuse("the pattern of %s is empty", option);
}

static void
check_usage(const struct line_selection *selection, struct operands inputs)
{
	bool reads_standard_input = inputs.count == 0;

	for (size_t i = 0; i < inputs.count; i++)
		reads_standard_input |= strcmp(inputs.words[i], "-") == 0;
	refuse_empty_patterns(&selection->paths, "--path");
	refuse_empty_patterns(&selection->excluded_paths, "--exclude-path");
	if (selection->takes_context && !selection->diff)
		misuse("--with-context needs --diff");
	if (selection->diff && strcmp(selection->diff, "-") == 0 && reads_standard_input)
		misuse("the diff and the coverage cannot both come from standard input");
}

int
select_lines(struct filter *filter, struct line_selection *selection, struct operands inputs)
{
	struct selector selector = {
	    filter, selection,
	    .unreadable = {.what = "sources that cannot be read",
			   .advice = "prof-remap --prefix can point the paths at the sources"},
	    .bad_markers.what = "faulty exclusion markers"};

	check_usage(selection, inputs);
	if (filter_start(filter, inputs))
		run(&selector);
	recurring_finish(&selector.unreadable);
	recurring_finish(&selector.bad_markers);
	selector_free(&selector);
	free(selection->paths.items);
	free(selection->excluded_paths.items);
	return filter_finish(filter);
}
