#include "request.h"

#include "base/diag.h"
#include "version.h"

static const char *
add_filter(const struct option *option, const char *text)
{
	struct request *request = option->target;
	struct name_filter filter = {.includes = strcmp(option->name, "include") == 0};
	struct error error = {0};

	if (!regex_list_add(&filter.pattern, text, 0, &error))
		return "a regular expression";
	*ARRAY_PUSH(request->filters) = filter;
	request->has_includes |= filter.includes;
	return NULL;
}

/* Scripts give -o twice and expect the last to count, which OPT_STRING would refuse. */
static const char *
keep_last(const struct option *option, const char *text)
{
	*(const char **)option->target = text;
	return NULL;
}

static const char *
refuse(const struct option *option, const char *text)
{
	(void)text;
	die("--%s is not supported; use GCC's own gcov for that", option->name);
}

/* Returns the only long option that a name is, or if it may be abbreviated, starts. Or NULL. */
static const struct option *
find_long_option(const struct option *options, struct span name, bool may_abbreviate)
{
	const struct option *found = NULL;
	size_t count = 0;

	for (const struct option *option = options; option->name; option++) {
		if (span_is(name, option->name))
			return option;
		if (may_abbreviate && span_starts(span_of(option->name), name)) {
			/* Two names for one option are not ambiguous. */
			count += !found || found->target != option->target;
			found = option;
		}
	}
	return count == 1 ? found : NULL;
}

void
spell_out_options(const struct option *options, char *argv[], struct arena *arena)
{
	for (; *argv && strcmp(*argv, "--") != 0; argv++) {
		struct span rest = span_of(*argv);
		const bool has_two_dashes = span_skip(&rest, SPAN("--"));

		if (!has_two_dashes && !span_skip(&rest, SPAN("-")))
			continue;

		const struct span name = {rest.ptr, strcspn(rest.ptr, "=")};
		const struct option *option = find_long_option(options, name, has_two_dashes);

		if (option) {
			char *word = xformat("--%s%s", option->name, name.ptr + name.len);

			*argv = arena_string(arena, span_of(word));
			free(word);
		}
	}
}

/* lcov and gcovr search the help for the long names of the options that they may use. */
void
request_parse(struct request *request, int argc, char *argv[])
{
	const unsigned release = release_in_name(argv[0]);
	const bool has_old_j = release && release < 11;
	const struct option options[] = {
	    OPT_FLAG('a', "all-blocks", &request->blocks, "list the count of each block"),
	    OPT_FLAG('b', "branch-probabilities", &request->branches, "list branches and calls"),
	    OPT_FLAG('c', "branch-counts", &request->branch_counts,
		     "give those as counts, not percentages"),
	    OPT_FLAG('u', "unconditional-branches", &request->unconditional, "list jumps too"),
	    OPT_FLAG('g', "conditions", &request->conditions, "list the outcomes of conditions"),
	    OPT_FLAG('f', "function-summaries", &request->function_summaries,
		     "summarise each function"),
	    OPT_FLAG('m', "demangled-names", &request->demangles, "demangle names with c++filt"),
	    OPT_FLAG(has_old_j ? 'j' : 'H', "human-readable", &request->human_readable,
		     "write counts such as 24.6k"),
	    OPT_FLAG('k', "use-colors", &request->colours, "colour the lines that did not run"),
	    OPT_FLAG('q', "use-hotness-colors", &request->hotness, "colour the hottest lines"),
	    OPT_FLAG('w', "verbose", &request->verbose, "add the numbers of blocks"),
	    {0, "include", "REGEX", "show only the functions that match", add_filter,
	     .target = request},
	    {0, "exclude", "REGEX", "leave out the functions that match", add_filter,
	     .target = request},
	    OPT_FLAG('M', "filter-on-demangled", &request->filters_demangled,
		     "match demangled names"),
	    OPT_FLAG('r', "relative-only", &request->relative_only,
		     "leave out sources with absolute paths"),
	    {'s', "source-prefix", "DIR", "remove this from the paths of sources", keep_last,
	     .target = &request->source_prefix},
	    {'o', "object-directory", "PATH", "where the objects are, or the one object", keep_last,
	     .target = &request->object_directory},
	    {0, "object-file", "PATH", NULL, keep_last, .target = &request->object_directory},
	    OPT_STRING(0, "gcno", "FILE", &request->notes_path, "read this .gcno file"),
	    OPT_STRING(0, "gcda", "FILE", &request->data_path, "read this .gcda file"),
	    OPT_SELECT(has_old_j ? 0 : 'j', "json-format", &request->output, OUTPUT_JSON,
		       "write JSON for each object"),
	    OPT_SELECT('i', "intermediate-format", &request->output, OUTPUT_INTERMEDIATE,
		       "the same, but text for GCC 8 and clang"),
	    OPT_FLAG('n', "no-output", &request->no_output, "print only the summaries"),
	    OPT_FLAG('t', "stdout", &request->to_stdout, "write to standard output"),
	    OPT_FLAG('l', "long-file-names", &request->long_names,
		     "name a listing after the operand too"),
	    OPT_FLAG('p', "preserve-paths", &request->preserves_paths,
		     "name a listing after its whole path"),
	    OPT_FLAG('x', "hash-filenames", &request->hashes_names,
		     "add a hash of the path to that name"),
	    OPT_FLAG('d', "display-progress", &request->progress, "count the operands off"),
	    {'v', "version", .set = option_print_version},
	    {'e', "prime-paths", .set = refuse},
	    {0, "prime-paths-lines", .set = refuse},
	    {0, "prime-paths-source", .set = refuse},
	    {'D', "debug", .set = refuse},
	    {0, "dump", .set = refuse},
	    OPT_END,
	};
	const struct program program = {
	    "prof-gcov", "[options] source|object ...",
	    "Carry out gcov's command line, for the files of any GCC or clang.", options,
	    DIALECT_POSIX};

	for (int i = 1; i < argc; i++) {
		/* The parser would object to the value before it came to refuse the option. */
		if (span_starts(span_of(argv[i]), SPAN("--prime-paths-")))
			argv[i][strcspn(argv[i], "=")] = '\0';
	}
	spell_out_options(options, argv + 1, &request->arena);
	request->operands = options_parse(&program, argc, argv);
	if (!request->operands.count)
		misuse("expected a source, an object or a .gcda file");
}

void
request_free(struct request *request)
{
	for (size_t i = 0; i < request->filters.len; i++)
		regex_list_free(&request->filters.items[i].pattern);
	free(request->filters.items);
	arena_free(&request->arena);
}
