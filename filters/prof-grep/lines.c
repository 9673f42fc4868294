#include "lines.h"

#include <unistd.h>

#include "coverage/function-record.h"
#include "coverage/line-record.h"
#include "selector.h"
#include "stream/name.h"

static void
write_selected(struct selector *selector, const struct record *record)
{
	if (selector->selection->lists_tests)
		test_list_add(&selector->tests, record, &selector->filter->error);
	else
		write_record(selector->out, record);
}

/*
 * A call that may throw has two outcomes in a row: the return, and then the exception. lcov's
 * marker drops both, since the return alone is no branch.
 */
static void
drop_calls_that_throw(struct record *record, range_fields *scratch)
{
	struct record returns = *record;

	for (uint32_t i = 0; i < record->nfields; i++)
		if (record->fields[i].tag == TAG_THROW && place_minor(record->fields[i].place))
			*ARRAY_PUSH(*scratch) =
			    (struct field){.tag = TAG_THROW, .place = record->fields[i].place - 1};
	returns.fields = scratch->items;
	returns.nfields = (uint32_t)scratch->len;
	line_record_drop_throws(&returns);
	record->ncounts = returns.ncounts;
	line_record_drop_throws(record);
	scratch->len = 0;
}

static void
select_line(struct selector *selector, struct source_file *file, struct record *record)
{
	const struct cov_exclusions *excluded = exclusions_of(selector, file);
	const uint32_t number = line_record_number(record);

	if (cov_ranges_has(&excluded->lines, number))
		return;
	if (cov_ranges_has(&excluded->branches, number))
		line_record_drop_branches(record);
	else if (file->markers.throws.len && cov_ranges_has(&file->markers.throws, number))
		drop_calls_that_throw(record, &selector->fields);
	else if (selector->selection->omits_throws)
		line_record_drop_throws(record);
	file->has_records = true;
	record->name = file->new_name;
	write_selected(selector, record);
}

static struct source_file *
file_of_source(struct selector *selector, const struct cov_source *source)
{
	selector->spelling.len = 0;
	name_encode(&selector->spelling, source->path);
	return find_file(selector, buf_view(&selector->spelling));
}

static struct span
rename_files(struct selector *selector, struct span names, struct buf *renamed)
{
	while (names.len) {
		buf_put(renamed, find_file(selector, span_cut(&names, ','))->new_name);
		buf_puts(renamed, names.len ? "," : "");
	}
	return buf_view(renamed);
}

/* Adds the hashes of its files' exclusions to those that the record's selected field has. */
static void
write_function(struct selector *selector, struct record record, const struct cov_set *set)
{
	const struct field *earlier = record_field(&record, TAG_SELECTED);
	range_fields *fields = &selector->fields;
	struct buf hashes = {0}, names = {0};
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
	for (size_t i = 0; i < fields->len && selector->selection->root; i++)
		if (fields->items[i].tag == TAG_FILES)
			fields->items[i].text =
			    rename_files(selector, fields->items[i].text, &names);
	write_selected(selector, &record);
	fields->len = 0;
	buf_free(&hashes);
	buf_free(&names);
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
		select_line(selector, find_file(selector, record->name), record);
}

static bool
note_file(struct selector *selector, struct span name, bool *must_wait)
{
	struct source_file *file = find_file(selector, name);

	if (!file->had_records)
		file->must_wait =
		    selector->selection->diff || must_wait_for_whole_file(selector, file);
	file->had_records = true;
	*must_wait |= file->must_wait;
	return file->is_wanted;
}

static bool
has_conditions(const struct record *record)
{
	if (record->type.kind != KIND_FUNCTION)
		return line_record_has_conditions(record);

	const struct field *map = record_field(record, TAG_MAP);

	/* In a map, a decision starts with a d, and nothing else has that letter. */
	return map && memchr(map->text.ptr, 'd', map->text.len);
}

/* Notes what a record shows of the coverage, and returns whether it has a file that is wanted. */
static bool
note_record(struct selector *selector, const struct record *record, bool *must_wait)
{
	if (selector->selection->diff && !selector->had_conditions)
		selector->had_conditions = has_conditions(record);
	if (record->type.kind != KIND_FUNCTION) {
		selector->had_branches |= record->ncounts > 0;
		selector->had_functions = selector->had_functions || record_field(record, TAG_FN);
		return note_file(selector, record->name, must_wait);
	}

	const struct field *files = record_field(record, TAG_FILES);
	bool is_wanted = !files; /* cov_set_add_record reports that it has none */

	selector->had_branches = selector->had_functions = true;
	for (struct span rest = files ? files->text : SPAN(""); rest.len;)
		is_wanted |= note_file(selector, span_cut(&rest, ','), must_wait);
	return is_wanted;
}

static void
take_record(struct selector *selector, struct record *record)
{
	struct filter *filter = selector->filter;
	bool must_wait = false;

	if (schema_of(record->type)->counts == COUNTS_NONE) {
		take_fact(selector, record);
	} else if (!record_is_coverage(record)) {
		error_set(&filter->error,
			  "expected the coverage that prof-cov writes, found a %s record",
			  type_name(record->type).text);
		reader_blame(&filter->in);
	} else if (!note_record(selector, record, &must_wait)) {
		return;
	} else if (!must_wait && record->type.kind == KIND_FUNCTION) {
		select_function(selector, record);
	} else if (!must_wait) {
		select_line(selector, selector->latest, record);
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

/* A mistyped name would otherwise give an empty result, and no hint why. */
static bool
check_names(struct selector *selector)
{
	struct error *error = &selector->filter->error;

	if (selector->files.len && !selector->has_own_source)
		return fail(error,
			    "--root %s: no source of the coverage is in it, outside of build "
			    "trees; give the top of the project's sources (the coverage has %s)",
			    selector->selection->root, selector->latest->path.ptr);
	for (size_t i = 0; i < selector->places.len; i++)
		if (!selector->places.items[i].file.list.items->has_matched)
			return fail(error, "--line %s: the coverage has no such source",
				    selector->selection->places.items[i]);
	return true;
}

static void
write_tests(struct selector *selector)
{
	if (!selector->tests.has_lines)
		warn("none of the selected lines has code%s",
		     selector->selection->diff && !selector->selection->takes_context
			 ? "; --with-context takes in the lines around them"
			 : "");
	else if (!selector->tests.names.len)
		inform("no test ran the selected lines");
	test_list_write(&selector->tests, &selector->filter->out);
}

static void
run(struct selector *selector)
{
	struct filter *filter = selector->filter;
	const struct line_selection *selection = selector->selection;

	if (selection->root) {
		root_set(&selector->root, span_of(selection->root));
		selector->patterns.root = &selector->root;
		write_root_fact(selector);
	}
	add_patterns(selector, &selection->paths, false);
	add_patterns(selector, &selection->excluded_paths, true);
	if (selection->diff)
		read_patch(selector);
	for (struct record *record; (record = filter_next(filter));)
		take_record(selector, record);
	if (failed(&filter->error) || output_failed(&filter->out) || !check_names(selector) ||
	    !patch_match_finish(&selector->match, &filter->error))
		return;
	resolve_markers(selector);
	if (failed(&filter->error))
		return;
	for (size_t i = 0; i < selector->held.len; i++)
		write_if_selected(selector, selector->held.items[i]);
	write_facts(selector);
	if (selection->lists_tests && !failed(&filter->error))
		write_tests(selector);
}

static void
selector_free(struct selector *selector)
{
	for (size_t i = 0; i < selector->files.len; i++) {
		cov_exclusions_free(&selector->files.items[i]->excluded);
		markers_free(&selector->files.items[i]->markers);
		free(selector->files.items[i]->chosen.items);
	}
	for (size_t i = 0; i < selector->places.len; i++)
		path_patterns_free(&selector->places.items[i].file);
	free(selector->places.items);
	regex_list_free(&selector->line_patterns);
	regex_list_free(&selector->branch_patterns);
	root_free(&selector->root);
	root_free(&selector->earlier_root);
	test_list_free(&selector->tests);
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

/* Patterns get copied from gcovr and lcov, but regcomp takes their \d for the letter d. */
static void
refuse_perl_classes(const char *pattern, const char *option)
{
	bool is_in_brackets = false;

	for (const char *at = pattern; *at; at++) {
		if (at[0] == '\\' && at[1]) {
			if (strchr(is_in_brackets ? "dDsSwWt" : "dDt", *++at))
				misuse(
				    "%s: bad pattern '%s': \\%c is not POSIX; use a class such as "
				    "[[:digit:]], [[:space:]] or [[:alnum:]_]",
				    option, pattern, *at);
			is_in_brackets &= *at != ']';
		} else if (*at == '[' || *at == ']') {
			is_in_brackets = *at == '[' || (at > pattern && at[-1] == ':');
		}
	}
}

static void
compile_patterns(regex_list *compiled, const string_list *patterns, const char *option)
{
	struct error error = {0};

	refuse_empty_patterns(patterns, option);
	for (size_t i = 0; i < patterns->len; i++) {
		refuse_perl_classes(patterns->items[i], option);
		if (!regex_list_add(compiled, patterns->items[i], 0, &error))
			misuse("%s: bad pattern '%s': %s", option, patterns->items[i], error.text);
	}
}

/* Removes ":N" or ":N-M" from the end of a text. */
static bool
cut_line_numbers(struct span *text, struct line_range *lines)
{
	const size_t colon = span_find_last(*text, ':');
	struct span rest = span_after(*text, colon + 1);
	uint64_t first, last;

	if (colon == SPAN_ABSENT || !colon || span_ends(rest, SPAN("-")) ||
	    !parse_decimal(span_cut(&rest, '-'), &first))
		return false;
	last = first;
	if ((rest.len && !parse_decimal(rest, &last)) || !first || first > last ||
	    last > COV_LAST_LINE)
		return false;
	*lines = (struct line_range){(uint32_t)first, (uint32_t)last};
	text->len = colon;
	return true;
}

/* A place may be pasted from a compiler's message, with a column and a colon after it. */
static void
add_place(struct selector *selector, const char *word)
{
	struct span text = span_of(word);
	struct place *place = ARRAY_PUSH(selector->places);

	*place = (struct place){0};
	text.len -= span_ends(text, SPAN(":"));
	if (!cut_line_numbers(&text, &place->lines))
		misuse("--line: expected FILE:LINE or FILE:FIRST-LAST, found '%s'", word);
	cut_line_numbers(&text, &place->lines);
	path_patterns_add(&place->file, text, false);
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
	if (selection->root && !selection->root[0])
		misuse("the directory of --root is empty");
	if (selection->takes_context && !selection->diff)
		misuse("--with-context needs --diff");
	if (selection->diff)
		refuse_shared_input(selection->diff, "diff", inputs);
}

int
select_lines(struct filter *filter, struct line_selection *selection, struct operands inputs)
{
	struct output unopened = {0};
	struct selector selector = {filter, selection,
				    selection->lists_tests ? &unopened : &filter->out,
				    .bad_markers.what = "faulty exclusion markers",
				    .unbuilt.what = "changed sources that the coverage lacks"};

	check_usage(selection, inputs);
	selection->obeys_markers =
	    (selection->obeys_markers || selection->root) && !selection->ignores_markers;
	compile_patterns(&selector.line_patterns, &selection->line_patterns, "--exclude-lines");
	compile_patterns(&selector.branch_patterns, &selection->branch_patterns,
			 "--exclude-branches");
	for (size_t i = 0; i < selection->places.len; i++)
		add_place(&selector, selection->places.items[i]);
	if (selection->lists_tests)
		filter->product = PRODUCT_REPORT;
	if (filter_start(filter, inputs))
		run(&selector);
	recurring_finish(&selector.unbuilt);
	recurring_finish(&selector.bad_markers);
	selector_free(&selector);
	output_discard(&unopened);
	free(selection->places.items);
	free(selection->line_patterns.items);
	free(selection->branch_patterns.items);
	free(selection->paths.items);
	free(selection->excluded_paths.items);
	return filter_finish(filter);
}
