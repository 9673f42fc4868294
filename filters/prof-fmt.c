/* prof-fmt - write a stream as a profile file or a report */
#include "coverage/coverage.h"
#include "formats/instr/show.h"
#include "profile/sparse.h"
#include "program/evidence.h"
#include "program/filter.h"
#include "program/guard.h"
#include "registry/registry.h"
#include "report/coverage/gate.h"
#include "report/gcov-names.h"
#include "samples/merge.h"

/* Returns every name that -t takes, followed by NULL. */
static const char **
list_types(struct arena *arena)
{
	string_list types = {0};

	for (const struct format *const *format = formats; *format; format++) {
		struct span aliases = span_of((*format)->aliases ? (*format)->aliases : "");

		for (struct span name = span_of((*format)->name); name.len;
		     name = span_cut_word(&aliases))
			if (format_writer(name, FAMILY_NONE) == *format)
				*ARRAY_PUSH(types) = arena_string(arena, name);
	}
	*ARRAY_PUSH(types) = NULL;

	const char **list = arena_copy(arena, types.items, types.len * sizeof *types.items);

	free(types.items);
	return list;
}

static bool
refuse_family(const char *type, enum family family, unsigned wanted, struct error *error)
{
	if (family == FAMILY_COVERAGE && wanted == ANY_FAMILY)
		return fail(
		    error, "-t %s cannot write this coverage profile; try -t table, source or lcov",
		    type);
	if (family == FAMILY_GCOV && wanted == ANY_FAMILY)
		return fail(error,
			    "-t %s cannot write this gcov profile; try -t gcda or top, or "
			    "pass it through prof-cov",
			    type);
	if (strcmp(type, "json") == 0)
		error_expect_details(error, PROBLEM_REPORT_FORMAT, "JSON %s",
				     family == FAMILY_HEAP ? "MemProf" : "instr profiles");
	else
		error_expect(error, PROBLEM_OUTPUT_FORMAT);
	return fail(error, "-t %s cannot write this %s profile%s", type, family_name(family),
		    wanted == ANY_FAMILY ? "" : " as that --kind");
}

/*
 * Chooses the family to write: the first that --kind allows, that the output type can hold, and
 * that the profile has.
 */
static bool
choose_family(const struct profile *profile, const char *type, unsigned wanted, enum family *chosen,
	      struct error *error)
{
	enum family fallback = FAMILY_NONE;

	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++) {
		if (!(wanted & FAMILY_BIT(family)) || !format_writer(span_of(type), family))
			continue;
		*chosen = family;
		if (profile_has(profile, family))
			return true;
		fallback = fallback ? fallback : family;
	}
	*chosen = fallback;
	/*
	 * The profile has no such family. That is an error, unless --kind asked for the missing
	 * part of a file that can hold both counters and heap data.
	 */
	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
		if (profile_has(profile, family) &&
		    (wanted == ANY_FAMILY ||
		     !families_mix(family, fallback ? fallback : FAMILY_INSTR)))
			return refuse_family(type, family, wanted, error);
	return fallback || fail(error, "-t %s cannot write that --kind", type);
}

/* What the command line asks for. */
struct request {
	const char *type;
	unsigned families; /* those that --kind allows */
	bool is_sparse;
	bool is_read; /* set once the whole input has been read and summed */
	const struct option *options;
	struct write_options write;
	struct buf verdicts; /* of the gates that failed */
};

/*
 * Warns of each given option that the writer ignores. Under prof-llvm it is silent, because that
 * passes some options to every writer, and prints LLVM's own warnings for the rest.
 */
static void
warn_of_ignored_options(const struct request *request, const struct format *format)
{
	if (like_llvm.messages)
		return;
	for (const struct option *option = request->options; option->name; option++)
		if (option_was_given(option) && !format_takes_option(format, option->name))
			warn("-t %s ignores --%s when it writes %s data", request->type,
			     option->name, family_name(request->write.family));
}

static bool
holds_functions(const struct profile *profile, const struct trees *trees)
{
	for (size_t i = 0; i < profile->records.len; i++)
		if (!record_is_fact(profile->records.items[i]))
			return true;
	return trees->roots.len > 0;
}

static void
write_profile(struct filter *filter, struct profile *profile, struct trees *trees,
	      struct request *request)
{
	struct write_options *options = &request->write;

	request->is_read = true;
	if (!choose_family(profile, request->type, request->families, &options->family,
			   &filter->error))
		return;

	const struct format *format = format_writer(span_of(request->type), options->family);

	if (format->read &&
	    !check_fit_for_compiler(profile_format(profile, options->family), &filter->error))
		return;
	warn_of_ignored_options(request, format);
	/* The callers of llvm-profdata -sparse expect an empty profile if nothing ran. */
	const bool had_functions =
	    like_llvm.accepts_empty_results && holds_functions(profile, trees);

	if (request->is_sparse && format_takes_option(format, "sparse"))
		profile_make_sparse(profile);
	filter->is_empty = format->read && !had_functions && !holds_functions(profile, trees);
	if (format != &format_gcda)
		name_gcov_functions(profile, 1);
	if (format->is_binary && !options->directory && output_is_terminal(&filter->out))
		(void)fail_as(&filter->error, PROBLEM_TERMINAL,
			      "will not write a binary profile to a terminal; use -o");
	else
		format_write(format, profile, trees, options, &filter->out, &filter->error);
}

/*
 * Runs -t show. Instrumented functions are shown as they arrive, without being summed, so that a
 * file's own order and duplicates can be seen.
 */
static void
show_as_read(struct filter *filter, struct profile *profile, struct request *request)
{
	struct write_options *options = &request->write;
	struct instr_show *show = instr_show_new(options, &filter->out);
	struct tree_loader loader;
	struct trees trees;

	tree_loader_start(&loader, profile, &profile->names);
	for (struct record *record;
	     !output_failed(&filter->out) && (record = tree_loader_next(&loader, &filter->in));) {
		bool is_listed = instr_show_add(show, record);

		if (!(is_listed ? mix_add(&profile->merge.mix, record, &filter->error)
				: profile_add(profile, record, &filter->error)))
			reader_blame(&filter->in);
	}
	if (!failed(&filter->error) &&
	    choose_family(profile, "show", request->families, &options->family, &filter->error)) {
		tree_loader_finish(&loader, profile, &trees);
		if (options->family == FAMILY_INSTR) {
			warn_of_ignored_options(request, &format_instr_show);
			instr_show_finish(show, &filter->error);
		} else {
			write_profile(filter, profile, &trees, request);
		}
		trees_free(&trees);
	}
	tree_loader_free(&loader);
	instr_show_free(show);
}

/* Reports of coverage sum their own input, which takes far less memory than a profile does. */
static void
write_coverage(struct filter *filter, const struct format *format, struct request *request)
{
	struct coverage coverage = {0};

	for (const struct record *record; (record = filter_next(filter));)
		if (!coverage_add(&coverage, record, &filter->error))
			reader_blame(&filter->in);
	if (!failed(&filter->error)) {
		request->write.family = FAMILY_COVERAGE;
		warn_of_ignored_options(request, format);
		coverage_finish(&coverage);
		filter->is_empty =
		    format->read && !coverage.files.len && !coverage.selection.is_patch;
		format->write_coverage(&coverage, &request->write, &filter->out, &filter->error);
		gates_judge(&request->write.coverage.gates, &coverage, &request->verdicts);
	}
	coverage_free(&coverage);
}

/* The formats that hold only samples work on trees, which are far smaller than the records. */
static void
read_and_write(struct filter *filter, struct profile *profile, struct request *request)
{
	const struct format *format = format_writer(span_of(request->type), FAMILY_SAMPLE);
	const enum shape_policy shapes = profile->merge.rules.shapes;
	struct trees trees = {0};

	if (format && format->write_trees ? profile_read_trees(profile, &trees, shapes, &filter->in)
					  : profile_read(profile, shapes, &filter->in))
		write_profile(filter, profile, &trees, request);
	trees_free(&trees);
}

/* Returns the type for a command line without -t. Exits if the output's name leaves a doubt. */
static const char *
type_by_name(const struct filter *filter)
{
	const char *path = filter->output_path;

	if (output_is_standard(path))
		return "show";

	const struct promise *promise = promise_of_name(path);
	const struct format *old = filter->force ? NULL : format_of_old_output(path);

	if (promise
		? !promise->type
		: span_ends(span_of(path), SPAN(".prof")) || span_ends(span_of(path), SPAN("/")))
		misuse("the name %s does not say what to write; give -t, or for a stream use "
		       "prof-merge",
		       path);
	if (promise && span_ends(span_of(path), SPAN(".gz")) && strcmp(promise->type, "pprof") != 0)
		misuse("%s would not be compressed; give -t %s, and pipe the output to gzip", path,
		       promise->type);
	/* GCC's sample profiles and LLVM's go by the same names. */
	if (promise && promise->is_profile && (old == &format_gcc || old == &format_sample_binary))
		misuse("%s has the type %s now; give -t %s or -t %s", path, old->name, old->name,
		       promise->type);
	return promise ? promise->type : "show";
}

static bool
names_one_page(const char *path)
{
	const struct promise *promise = promise_of_name(path);
	struct stat status;

	if (stat(path, &status) == 0)
		return !S_ISDIR(status.st_mode) && (!S_ISREG(status.st_mode) || promise);
	return promise && promise->type && strcmp(promise->type, "html") == 0;
}

/* Starts the filter. For a type that is a tree of files, -o names a directory instead of a file. */
static bool
start(struct filter *filter, struct request *request, struct operands inputs)
{
	const struct format *format = format_writer(span_of(request->type), FAMILY_NONE);
	const bool is_named = !output_is_standard(filter->output_path);

	if (gates_are_set(&request->write.coverage.gates) && !format->write_coverage)
		misuse("--fail-under needs a report of coverage, such as -t table");
	if (format->writes_directory && format->is_binary && !is_named)
		misuse("-t %s writes a tree of files; name its directory with -o", request->type);
	if (format->writes_directory && is_named &&
	    (format->is_binary || !names_one_page(filter->output_path)))
		filter->tree_type = format->name;
	filter->is_readable = format->read != NULL;
	if (format->read && !format->write_coverage && format != &format_probes)
		filter->product = PRODUCT_PROFILE;
	/*
	 * The show report of heap data is YAML that can be read back, and so is that of --as-text.
	 */
	filter->format = format != &format_instr_show	? format
			 : request->write.instr.as_text ? &format_instr_text
							: &format_heap_yaml;

	const bool is_started = filter_start(filter, inputs);

	request->write.directory = filter->directory;
	return is_started;
}

int
main(int argc, char *argv[])
{
	struct filter filter = {.product = PRODUCT_REPORT, .is_readable = true};
	struct request request = {.write = WRITE_DEFAULTS};
	struct write_options *w = &request.write;
	struct arena arena = {0};
	const char **types = list_types(&arena);
	int type_index = -1, kind = -1;
	const struct option options[] = {
	    OPT_CHOICE('t', "type", "TYPE", &type_index, types,
		       "what to write; the default goes by the output's name, or is show"),
	    OPT_CHOICE(0, "kind", "KIND", &kind, family_words, "the kind of profile to write"),
	    OPT_NUMBER(0, "llvm", "N", &w->llvm, 1, 999, "write a file that LLVM N reads"),
	    OPT_AS_LLVM("first", "as LLVM does, keep the first of two mismatched records"),
	    OPT_FLAG(0, "sparse", &request.is_sparse,
		     "leave out instrumented functions that never ran"),
	    OPT_FLAG('a', "all-functions", &w->show.all_functions, "show every function"),
	    OPT_STRING(0, "function", "TEXT", &w->show.function,
		       "show the functions with TEXT in their names"),
	    OPT_NUMBER('n', "top", "N", &w->show.top, 0, UINT64_MAX,
		       "list the N hottest functions"),
	    OPT_FLAG(0, "detailed-summary", &w->show.detailed_summary,
		     "show how counts are spread"),
	    OPT_FLAG(0, "hot-functions", &w->show.hot_functions, "list the hot functions"),
	    THRESHOLD_OPTIONS("hot", &w->show.hot),
	    INSTR_WRITE_OPTIONS(&w->instr),
	    SAMPLE_WRITE_OPTIONS(&w->sample),
	    HEAP_WRITE_OPTIONS(&w->heap),
	    REPORT_WRITE_OPTIONS(&w->report),
	    COVERAGE_WRITE_OPTIONS(&w->coverage),
	    REPORT_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-fmt", "[-t type] [options] [stream ...]",
					"Write a stream as a profile file or a report.", options,
					DIALECT_POSIX};
	struct operands inputs = filter_parse(&filter, &program, argc, argv);
	struct profile profile;

	request.type = type_index < 0 ? type_by_name(&filter) : types[type_index];
	request.families = families_of_word(kind);
	request.options = options;
	w->llvm = w->llvm ? w->llvm : llvm_from_environment();

	const bool is_started = start(&filter, &request, inputs);

	profile_init(&profile, shapes_or_first(SHAPES_HOTTEST));

	const struct format *format = format_writer(span_of(request.type), FAMILY_COVERAGE);

	if (format && format->write_coverage)
		write_coverage(&filter, format, &request);
	else if (strcmp(request.type, "show") == 0 && request.families & FAMILY_BIT(FAMILY_INSTR))
		show_as_read(&filter, &profile, &request);
	else
		read_and_write(&filter, &profile, &request);
	free(w->instr.cutoffs.items);
	profile_free(&profile);
	arena_free(&arena);

	const int status = filter_finish(&filter);

	/* llvm-profdata merge ends so when its inputs do not mix. */
	if (is_started && !request.is_read && span_is(like_llvm.command, "merge") &&
	    request.families & FAMILY_BIT(FAMILY_INSTR))
		complain("%s", llvm_phrases[PROBLEM_NOTHING_MERGED].text);
	return gates_finish(&request.verdicts, status);
}
