#include "lines.h"

#include <unistd.h>

#include "codec/md5.h"
#include "coverage/function-record.h"
#include "coverage/line-record.h"
#include "markers.h"
#include "selector.h"
#include "stream/name.h"

struct source_file *
find_file(struct selector *selector, struct span name)
{
	struct source_file *file = selector->latest;

	if (!file || !span_equal(file->name, name))
		file = map_get_text(&selector->by_name, name);
	if (file)
		return selector->latest = file;
	file = *ARRAY_PUSH(selector->files) = arena_array(&selector->arena, 1, sizeof *file);
	file->name = arena_span(&selector->arena, name);
	file->path = span_of(arena_string(&selector->arena, name_raw_copy(&selector->arena, name)));
	map_put_text(&selector->by_name, file);
	file->is_wanted = file->is_named = path_patterns_keep(&selector->patterns, file->path);
	if (selector->selection->diff)
		file->is_wanted &= patch_match_offer(&selector->match, file->path, &file->patched);
	return selector->latest = file;
}

/* A path comes from the input, so it may name a device or a pipe, which would never end. */
bool
read_markers(struct selector *selector, const char *path, struct cov_exclusions *excluded,
	     struct error *cause)
{
	struct buf plain = {0};
	struct source source = {0};
	struct stat status;

	if (path[0] != '/')
		buf_puts(&plain, "./");
	source_path_resolve(&plain, SPAN(""), span_of(path));
	if (stat(buf_string(&plain), &status) == 0 && !S_ISREG(status.st_mode))
		error_set(cause, "not a regular file");
	else if (source_open(&source, plain.data, cause) && source_slurp(&source, cause))
		markers_find(excluded, source.bytes, path, &selector->bad_markers,
			     &selector->filter->error);
	source_free(&source);
	buf_free(&plain);
	return !failed(cause);
}

static void
put_ranges(struct buf *out, const line_ranges *ranges)
{
	buf_uleb(out, ranges->len);
	for (size_t i = 0; i < ranges->len; i++)
		buf_le64(out, place_of(ranges->items[i].first, ranges->items[i].last));
}

/* Equal selections get equal hashes, so that their functions still add up in a merge. */
static void
hash_exclusions(struct selector *selector, struct source_file *file)
{
	struct buf text = {0};

	put_ranges(&text, &file->excluded.lines);
	put_ranges(&text, &file->excluded.branches);
	buf_put(&text, file->name);

	const uint64_t hash = md5_id(buf_view(&text));

	text.len = 0;
	buf_putc(&text, 'h');
	buf_hex16(&text, hash);
	file->hash = arena_span(&selector->arena, buf_view(&text));
	buf_free(&text);
}

/* The coverage may be from elsewhere, while the diff's file is here. */
static void
apply_markers(struct selector *selector, struct source_file *file)
{
	struct error cause = {0};

	if (read_markers(selector, file->path.ptr, &file->excluded, &cause) ||
	    (file->patched &&
	     read_markers(selector, patch_match_local_path(&selector->match, file->patched->path),
			  &file->excluded, &(struct error){0})))
		return;
	error_set(&selector->filter->error,
		  "%s: %s, so its exclusion markers are unknown; point the paths at the sources "
		  "with prof-remap --prefix, or leave it out with --exclude-path",
		  file->path.ptr, cause.text);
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
			apply_markers(selector, file);
		cov_exclusions_settle(&file->excluded);
	}
	if (file->excluded.lines.len || file->excluded.branches.len)
		hash_exclusions(selector, file);
	file->is_settled = true;
	return &file->excluded;
}

static void
select_line(struct selector *selector, struct record *record)
{
	struct source_file *file = find_file(selector, record->name);
	const struct cov_exclusions *excluded = exclusions_of(selector, file);
	const uint32_t number = line_record_number(record);

	if (cov_ranges_has(&excluded->lines, number))
		return;
	if (cov_ranges_has(&excluded->branches, number))
		record->ncounts = 0;
	file->has_records = true;
	write_record(&selector->filter->out, record);
}

static struct source_file *
file_of_source(struct selector *selector, const struct cov_source *source)
{
	selector->spelling.len = 0;
	name_encode(&selector->spelling, source->path);
	return find_file(selector, buf_view(&selector->spelling));
}

/* Adds the hashes of its files' exclusions to those that the record's selected field has. */
static void
write_function(struct selector *selector, struct record record, const struct cov_set *set)
{
	const struct field *earlier = record_field(&record, TAG_SELECTED);
	range_fields *fields = &selector->fields;
	struct buf hashes = {0};
	uint32_t at = 0;

	buf_put(&hashes, earlier ? earlier->text : SPAN(""));
	for (size_t i = 0; i < set->sources.len; i++) {
		struct source_file *file = file_of_source(selector, set->sources.items[i]);

		exclusions_of(selector, file);
		file->has_records = file->has_functions = true;
		if (file->hash.len && span_find(buf_view(&hashes), file->hash) == SPAN_ABSENT) {
			buf_puts(&hashes, hashes.len ? "," : "");
			buf_put(&hashes, file->hash);
		}
	}
	for (; at < record.nfields && record.fields[at].tag < TAG_SELECTED; at++)
		*ARRAY_PUSH(*fields) = record.fields[at];
	if (hashes.len)
		*ARRAY_PUSH(*fields) =
		    (struct field){.tag = TAG_SELECTED, .text = buf_view(&hashes)};
	for (at += earlier != NULL; at < record.nfields; at++)
		*ARRAY_PUSH(*fields) = record.fields[at];
	record.fields = fields->items;
	record.nfields = (uint32_t)fields->len;
	write_record(&selector->filter->out, &record);
	fields->len = 0;
	buf_free(&hashes);
}

/* A function stays whole if any of its regions reaches a line that is kept. */
static void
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
	} else {
		reader_blame(&selector->filter->in);
	}
	if (is_kept)
		write_function(selector, *record, &set);
	cov_set_free(&set);
}

static void
write_if_selected(struct selector *selector, struct record *record)
{
	if (record->type.kind == KIND_FUNCTION)
		select_function(selector, record);
	else
		select_line(selector, record);
}

static bool
note_file(struct selector *selector, struct span name)
{
	struct source_file *file = find_file(selector, name);

	file->had_records = true;
	return file->is_wanted;
}

/* Notes what a record shows of the coverage, and returns whether it has a file that is wanted. */
static bool
note_record(struct selector *selector, const struct record *record)
{
	if (record->type.kind != KIND_FUNCTION) {
		selector->had_branches |= record->ncounts > 0;
		selector->had_functions = selector->had_functions || record_field(record, TAG_FN);
		return note_file(selector, record->name);
	}

	const struct field *files = record_field(record, TAG_FILES);
	bool is_wanted = !files; /* cov_set_add_record reports that it has none */

	selector->had_branches = selector->had_functions = true;
	for (struct span rest = files ? files->text : SPAN(""); rest.len;)
		is_wanted |= note_file(selector, span_cut(&rest, ','));
	return is_wanted;
}

static void
take_record(struct selector *selector, struct record *record)
{
	struct filter *filter = selector->filter;

	if (schema_of(record->type)->counts == COUNTS_NONE) {
		take_fact(selector, record);
	} else if (!record_is_coverage(record)) {
		error_set(&filter->error,
			  "expected the coverage that prof-cov writes, found a %s record",
			  type_name(record->type).text);
		reader_blame(&filter->in);
	} else if (!note_record(selector, record)) {
		return;
	} else if (!selector->selection->diff) {
		write_if_selected(selector, record);
	} else if (record->type.kind != KIND_FUNCTION ||
		   function_record_check(record, &filter->error)) {
		*ARRAY_PUSH(selector->held) = record_copy(&selector->arena, record);
	} else {
		reader_blame(&filter->in);
	}
}

/* The shell hides the failure of a command that writes to a pipe, as of git in a shallow clone. */
static bool
is_pipe(const char *path)
{
	struct stat status;

	return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
	       (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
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
	else if (selector->patch.is_empty && is_pipe(path))
		error_set(
		    error,
		    "%s: the diff is empty, as it is when its command fails; to accept an empty "
		    "one, write it to a file first",
		    input_name(path));
	else if (!selector->patch.files.len)
		warn("%s: the diff changes no line", input_name(path));
	source_free(&source);
	patch_match_start(&selector->match, &selector->patch);
}

static void
add_patterns(struct selector *selector, const string_list *patterns, bool excludes)
{
	for (size_t i = 0; i < patterns->len; i++)
		path_patterns_add(&selector->patterns, span_of(patterns->items[i]), excludes);
}

static void
run(struct selector *selector)
{
	struct filter *filter = selector->filter;
	const struct line_selection *selection = selector->selection;

	add_patterns(selector, &selection->paths, false);
	add_patterns(selector, &selection->excluded_paths, true);
	if (selection->diff)
		read_patch(selector);
	for (struct record *record; (record = filter_next(filter));)
		take_record(selector, record);
	if (failed(&filter->error) || output_failed(&filter->out) ||
	    !patch_match_finish(&selector->match, &filter->error))
		return;
	for (size_t i = 0; i < selector->held.len; i++)
		write_if_selected(selector, selector->held.items[i]);
	write_facts(selector);
}

static void
selector_free(struct selector *selector)
{
	for (size_t i = 0; i < selector->files.len; i++)
		cov_exclusions_free(&selector->files.items[i]->excluded);
	free(selector->files.items);
	free(selector->held.items);
	free(selector->patch_facts.items);
	free(selector->fields.items);
	map_free(&selector->by_name);
	path_patterns_free(&selector->patterns);
	path_patterns_free(&selector->earlier_patterns);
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

void
refuse_shared_input(const char *path, const char *what, struct operands inputs)
{
	bool reads_standard_input = inputs.count == 0;

	for (size_t i = 0; i < inputs.count; i++)
		reads_standard_input |= strcmp(inputs.words[i], "-") == 0;
	if (reads_standard_input && strcmp(path, "-") == 0)
		misuse("the %s and the stream cannot both come from standard input", what);
}

static void
check_usage(const struct line_selection *selection, struct operands inputs)
{
	refuse_empty_patterns(&selection->paths, "--path");
	refuse_empty_patterns(&selection->excluded_paths, "--exclude-path");
	if (selection->takes_context && !selection->diff)
		misuse("--with-context needs --diff");
	if (selection->diff)
		refuse_shared_input(selection->diff, "diff", inputs);
}

int
select_lines(struct filter *filter, struct line_selection *selection, struct operands inputs)
{
	struct selector selector = {filter, selection,
				    .bad_markers.what = "faulty exclusion markers",
				    .unbuilt.what = "changed sources that the coverage lacks"};

	check_usage(selection, inputs);
	if (filter_start(filter, inputs))
		run(&selector);
	recurring_finish(&selector.unbuilt);
	recurring_finish(&selector.bad_markers);
	selector_free(&selector);
	free(selection->paths.items);
	free(selection->excluded_paths.items);
	return filter_finish(filter);
}
