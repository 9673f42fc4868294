#include "request.h"

#include <unistd.h>

#include "base/buf.h"
#include "base/diag.h"
#include "program/filter.h"

const char *const command_names[COMMAND_COUNT] = {"export", "report", "show"};

static const char *const purposes[COMMAND_COUNT] = {
    "Write coverage as JSON or as an lcov tracefile, as llvm-cov export does.",
    "Summarize coverage by file or by function, as llvm-cov report does.",
    "List sources with their counts, as llvm-cov show does.",
};

/* Callers pass options that change nothing here. Their values go to these. */
struct ignored_options {
	bool flag;
	const char *text;
};

/* An option of the report. Setting it also notes its word, to be passed down the pipeline. */
struct noted_option {
	struct option option;
	struct request *request;
};

struct option_table {
	ARRAY(struct option) rows;
	struct request *request;
	struct ignored_options ignored;
};

static const char *
set_and_note(const struct option *row, const char *text)
{
	const struct noted_option *noted = row->target;
	char *word = xformat("--%s=%s", row->name, text);

	*ARRAY_PUSH(noted->request->report_words) =
	    arena_string(&noted->request->arena, span_of(word));
	free(word);
	return noted->option.set(&noted->option, text);
}

static void
add_rows(struct option_table *table, const struct option *rows, size_t count)
{
	for (size_t i = 0; i < count; i++)
		*ARRAY_PUSH(table->rows) = rows[i];
}

static void
add_noted_rows(struct option_table *table, const struct option *rows, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct noted_option noted = {rows[i], table->request};
		struct option *row = ARRAY_PUSH(table->rows);

		*row = rows[i];
		row->set = set_and_note;
		row->target = arena_copy(&table->request->arena, &noted, sizeof noted);
	}
}

static void
add_input_options(struct option_table *table)
{
	struct request *request = table->request;
	struct input_options *input = &request->input;
	struct ignored_options *ignored = &table->ignored;
	const struct option rows[] = {
	    OPT_STRING(0, "instr-profile", "FILE", &input->profile, "the profile, in any format"),
	    OPT_FLAG(0, "empty-profile", &input->empty_profile, "report as if nothing had run"),
	    OPT_LIST(0, "object", "FILE", &input->objects, "a program, library or object file"),
	    OPT_LIST(0, "arch", "NAME", &input->architectures, "the part of a universal binary"),
	    OPT_STRING(0, "compilation-dir", "DIR", &input->compilation_dir,
		       "what relative paths in the maps start from"),
	    OPT_NUMBER('j', "num-threads", "N", &input->threads, 0, UINT32_MAX,
		       "use at most N threads"),
	    OPT_LIST(0, "sources", "PATH", &request->selection.sources,
		     "this and the later operands are sources"),
	    OPT_STRING(0, "records", "STREAM", &input->records,
		       "read function records instead of objects"),
	    OPT_FLAG(0, "strict", &request->strict, "refuse a stream that has no marks"),
	    OPT_FLAG(0, "explain", &input->explain, "print the pipeline instead of running it"),
	    OPT_FLAG(0, "color", &ignored->flag, NULL),
	    OPT_FLAG(0, "debuginfod", &ignored->flag, NULL),
	    OPT_STRING(0, "debug-file-directory", "DIR", &ignored->text, NULL),
	};

	add_rows(table, rows, COUNT_OF(rows));
}

static void
add_common_options(struct option_table *table)
{
	static const char *const formats[] = {"text", "html", "lcov", NULL};
	struct request *request = table->request;
	struct selection_options *select = &request->selection;
	struct report_options *report = &request->report;
	const struct option rows[] = {
	    OPT_CHOICE(0, "format", "FORMAT", &request->format, formats, "what to write"),
	    OPT_NUMBER(0, "llvm", "N", &request->release, 1, 999, "write the JSON of LLVM N"),
	    OPT_FLAG(0, "use-color", &request->colours, "the default is to, on a terminal"),
	    OPT_LIST(0, "Xdemangler", "WORD", &request->demangler,
		     "a demangler, and then each of its arguments"),
	    OPT_LIST(0, "ignore-filename-regex", "REGEX", &select->ignored_paths,
		     "leave out the files that match"),
	    OPT_LIST(0, "include-filename-regex", "REGEX", &select->included_paths,
		     "leave out the files that do not match"),
	    OPT_LIST(0, "path-equivalence", "FROM,TO", &select->path_equivalences,
		     "find the sources of FROM in TO"),
	    OPT_LIST(0, "name", "TEXT", &select->names, "show functions whose names hold TEXT"),
	    OPT_LIST(0, "name-regex", "REGEX", &select->name_patterns, "or match REGEX"),
	    OPT_LIST(0, "name-allowlist", "FILE", &select->name_lists, "or are listed in FILE"),
	    OPT_REAL(0, "region-coverage-gt", "PERCENT", &select->regions.above, UINT32_MAX,
		     "show functions with more of their regions covered"),
	    OPT_REAL(0, "region-coverage-lt", "PERCENT", &select->regions.below, UINT32_MAX,
		     "or with less"),
	    OPT_REAL(0, "line-coverage-gt", "PERCENT", &select->lines.above, UINT32_MAX,
		     "or with more of their lines covered"),
	    OPT_REAL(0, "line-coverage-lt", "PERCENT", &select->lines.below, UINT32_MAX,
		     "or with less"),
	    OPT_FLAG(0, "show-region-summary", &report->regions, "columns for regions (default)"),
	    OPT_FLAG(0, "show-branch-summary", &report->branches, "columns for branches (default)"),
	    OPT_FLAG(0, "show-instantiation-summary", &report->instantiations,
		     "columns for instantiations"),
	    OPT_FLAG(0, "show-mcdc-summary", &report->mcdc, "columns for MC/DC conditions"),
	    OPT_FLAG(0, "summary-only", &request->export.summary_only, "export only the totals"),
	};

	add_noted_rows(table, rows, COUNT_OF(rows));
}

static void
add_export_options(struct option_table *table)
{
	struct export_options *export = &table->request->export;
	const struct option rows[] = {
	    OPT_FLAG(0, "skip-expansions", &export->skip_expansions, "leave macros out of JSON"),
	    OPT_FLAG(0, "skip-functions", &export->skip_functions, "leave out the functions"),
	    OPT_FLAG(0, "skip-branches", &export->skip_branches, "leave branches out of lcov"),
	    OPT_FLAG(0, "unify-instantiations", &export->unify_instantiations,
		     "sum the branches of instantiations in lcov (default)"),
	};

	add_noted_rows(table, rows, COUNT_OF(rows));
}

static void
add_report_options(struct option_table *table)
{
	const struct option row = OPT_FLAG(0, "show-functions", &table->request->report.by_function,
					   "a row for each function of the sources");

	add_noted_rows(table, &row, 1);
}

static bool
parse_percent(struct span text, double *percent)
{
	struct ratio value;

	if (!parse_ratio(text, &value))
		return false;
	*percent = (double)value.numerator / (double)value.denominator;
	return *percent <= 100;
}

static const char *
option_set_watermarks(const struct option *option, const char *text)
{
	struct watermarks *marks = option->target;
	struct span low = span_of(text), high = span_cut(&low, ',');

	return parse_percent(high, &marks->high) && parse_percent(low, &marks->low) &&
		       marks->high > marks->low
		   ? NULL
		   : "two percentages, the higher first, such as 90,75";
}

static void
add_show_options(struct option_table *table)
{
	static const char *const branch_styles[] = {"count", "percent", NULL};
	struct show_options *show = &table->request->show;
	const struct option rows[] = {
	    OPT_FLAG(0, "show-line-counts", &show->line_counts, "the count of each line (default)"),
	    OPT_FLAG(0, "show-regions", &show->regions, "the counts of regions instead"),
	    OPT_FLAG(0, "show-line-counts-or-regions", &show->line_counts_or_regions, "both"),
	    OPT_FLAG(0, "show-expansions", &show->expansions, "each macro where it is used"),
	    OPT_FLAG(0, "show-instantiations", &show->instantiations,
		     "each instantiation of a template (default)"),
	    OPT_CHOICE(0, "show-branches", "STYLE", &show->branches, branch_styles,
		       "how often each branch went each way"),
	    OPT_FLAG(0, "show-mcdc", &show->mcdc, "each decision and its test vectors"),
	    OPT_FLAG(0, "binary-counters", &show->binary_counters, "1 for any count above 0"),
	    OPT_STRING('o', "output-dir", "DIR", &show->directory, "a file in DIR for each source"),
	    OPT_STRING(0, "project-title", "TEXT", &show->title, "a heading for those files"),
	    OPT_FLAG(0, "show-created-time", &show->created_time,
		     "the profile's time in those files (default)"),
	    OPT_FLAG(0, "show-directory-coverage", &show->directory_pages,
		     "an index for each directory, in HTML"),
	    OPT_NUMBER(0, "tab-size", "N", &show->tab_size, 0, UINT32_MAX,
		       "the width of a tab, in HTML"),
	    {OPTION_(0, "coverage-watermark", "HIGH,LOW", watermarks, struct watermarks,
		     &show->watermarks, "where a bar changes colour, in HTML")},
	};

	add_noted_rows(table, rows, COUNT_OF(rows));
}

static bool
is_sources_option(const char *word)
{
	struct span rest = span_of(word);

	return (span_skip(&rest, SPAN("--sources")) || span_skip(&rest, SPAN("-sources"))) &&
	       (!rest.len || *rest.ptr == '=');
}

/* The first operand names an object, unless -sources came before it. All others name sources. */
static void
take_operands(struct request *request, struct operands operands, char *const words[])
{
	string_list *objects = &request->input.objects;
	size_t taken = 0;

	while (operands.count && *words != operands.words[0] && !is_sources_option(*words))
		words++;
	if (operands.count && *words == operands.words[0] && !request->input.records) {
		ARRAY_RESERVE(*objects, objects->len + 1);
		memmove(objects->items + 1, objects->items, objects->len++ * sizeof(char *));
		objects->items[0] = operands.words[taken++];
	}
	while (taken < operands.count)
		*ARRAY_PUSH(request->selection.sources) = operands.words[taken++];
}

static void
check_request(const struct request *request)
{
	const struct input_options *input = &request->input;
	const string_list *equivalences = &request->selection.path_equivalences;

	if (!input->records && !input->profile == !input->empty_profile)
		misuse("exactly one of -instr-profile and -empty-profile must be specified");
	if (!input->records && !input->objects.len)
		misuse("No filenames specified!");
	if (input->architectures.len > 1 && input->architectures.len != input->objects.len)
		misuse("number of architectures doesn't match the number of objects");
	if (request->format == FORMAT_LCOV && request->command != COMMAND_EXPORT)
		misuse("lcov format should be used with 'llvm-cov export'.");
	if (request->format == FORMAT_HTML && request->command != COMMAND_SHOW)
		misuse("html format should be used with 'llvm-cov show'.");
	for (size_t i = 0; i < equivalences->len; i++) {
		struct span to = span_of(equivalences->items[i]), from = span_cut(&to, ',');

		if (!from.len || !to.len)
			misuse("-path-equivalence: invalid argument '%s', must be in format "
			       "'from,to'",
			       equivalences->items[i]);
	}
}

void
request_parse(struct request *request, enum command command, int argc, char *argv[])
{
	static void (*const add_own_options[COMMAND_COUNT])(struct option_table *) = {
	    add_export_options, add_report_options, add_show_options};
	static const char *const titles[COMMAND_COUNT] = {
	    "prof-llvm-cov export", "prof-llvm-cov report", "prof-llvm-cov show"};
	struct option_table table = {.request = request};

	*request = (struct request){
	    .command = command,
	    .release = llvm_from_environment(),
	    .colours = isatty(STDOUT_FILENO) && colour_is_wanted(),
	    .selection = {.regions = {-1, -1}, .lines = {-1, -1}},
	    .export = {.unify_instantiations = true},
	    .report = {.regions = true, .branches = true},
	    .show = {.instantiations = true,
		     .created_time = true,
		     .branches = BRANCHES_HIDDEN,
		     .tab_size = 2,
		     .watermarks = {100, 80}},
	};
	add_input_options(&table);
	add_common_options(&table);
	add_own_options[command](&table);
	*ARRAY_PUSH(table.rows) = (struct option)OPT_END;

	/* Parsing moves the operands to the front of argv, and take_operands needs their places. */
	char **words = arena_copy(&request->arena, argv, ((size_t)argc + 1) * sizeof *argv);
	const struct program program = {titles[command], "[options] object [source ...]",
					purposes[command],
					arena_copy(&request->arena, table.rows.items,
						   table.rows.len * sizeof *table.rows.items),
					DIALECT_LLVM};

	free(table.rows.items);
	take_operands(request, options_parse(&program, argc, argv), words);
	check_request(request);
}

void
request_free(struct request *request)
{
	struct selection_options *select = &request->selection;
	string_list *const lists[] = {
	    &request->demangler,	   &request->report_words,  &request->input.objects,
	    &request->input.architectures, &select->sources,	    &select->ignored_paths,
	    &select->path_equivalences,	   &select->names,	    &select->name_patterns,
	    &select->name_lists,	   &select->included_paths,
	};

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		free(lists[i]->items);
	arena_free(&request->arena);
}
