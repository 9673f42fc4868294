/* prof-fmt - write a stream as a profile file or a report */
#include "coverage/coverage.h"
#include "coverage/source-path.h"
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

/* One output. */
struct target {
	const char *path; /* or NULL for standard output */
	const char *type;
	struct filter *filter; /* the main one, or else own_filter */
	struct filter own_filter;
};

/* What the command line asks for. */
struct request {
	ARRAY(struct target) targets; /* only reports of coverage can have several */
	const char **types;	      /* all that -t takes */
	int type_index;		      /* of a -t that no -o has followed yet, or -1 */
	const char *type;	      /* of the first target */
	unsigned families;	      /* those that --kind allows */
	bool is_sparse;
	bool is_read; /* set once the whole input has been read and summed */
	const struct option *options;
	struct write_options write;
	struct buf verdicts; /* of the gates that failed */
};

static const char *
add_target(const struct option *option, const char *path)
{
	struct request *request = option->target;
	const size_t count = request->targets.len;

	/* Like any other option, a single -o may be repeated with the same value. */
	if (count == 1 && strcmp(request->targets.items[0].path, path) == 0)
		return NULL;
	*ARRAY_PUSH(request->targets) = (struct target){
	    path, .type = request->type_index < 0 ? NULL : request->types[request->type_index]};
	request->type_index = -1;
	return NULL;
}

static const struct format *
coverage_writer(const char *type)
{
	const struct format *format = format_writer(span_of(type), FAMILY_COVERAGE);

	return format && format->write_coverage ? format : NULL;
}

static bool
is_for_another_target(const struct request *request, const struct option *option)
{
	for (size_t i = 1; i < request->targets.len; i++)
		if (format_takes_option(coverage_writer(request->targets.items[i].type),
					option->name))
			return true;
	return false;
}

/*
 * Warns of each given option that the writer ignores. Under prof-llvm it is silent, because that
 * passes some options to every writer, and prints LLVM's own warnings for the rest.
 */
static void
warn_of_ignored_options(const struct request *request, const struct format *format)
{
	if (like_llvm.messages)
		return;
	for (const struct option *option = request->options; option->name; option++) {
		if (!option_was_given(option) || format_takes_option(format, option->name) ||
		    is_for_another_target(request, option))
			continue;
		if (request->targets.len > 1)
			warn("all of the outputs ignore --%s", option->name);
		else
			warn("-t %s ignores --%s when it writes %s data", request->type,
			     option->name, family_name(request->write.family));
	}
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

/* Standard output is written last, since it cannot be taken back if another report fails. */
static void
write_targets(const struct coverage *coverage, struct request *request, struct error *error)
{
	for (int is_last = 0; is_last <= 1; is_last++) {
		for (size_t i = 0; i < request->targets.len && !failed(error); i++) {
			const struct target *target = &request->targets.items[i];
			const struct format *format = coverage_writer(target->type);
			struct filter *filter = target->filter;

			if (output_is_standard(target->path) != is_last)
				continue;
			filter->is_empty =
			    format->read && !coverage->files.len && !coverage->selection.is_patch;
			request->write.directory = filter->directory;
			format->write_coverage(coverage, &request->write, &filter->out, error);
		}
	}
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
		write_targets(&coverage, request, &filter->error);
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
type_by_name(const char *path, bool is_forced)
{
	if (output_is_standard(path))
		return "show";
	if (span_ends(span_of(path), SPAN("/")))
		return "html";

	const struct promise *promise = promise_of_name(path);
	const struct format *old = is_forced ? NULL : format_of_old_output(path);

	if (promise ? !promise->type : span_ends(span_of(path), SPAN(".prof")))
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

/* Several outputs must all be reports of coverage, so plain text can only mean the table. */
static const char *
type_among_several(const char *path, bool is_forced)
{
	if (output_is_standard(path) || span_ends(span_of(path), SPAN(".txt")))
		return "table";
	if (!promise_of_name(path) && !span_ends(span_of(path), SPAN("/")))
		misuse("the name %s does not say what to write; put -t TYPE before its -o, or end "
		       "the name of a directory of pages with a slash",
		       path);
	return type_by_name(path, is_forced);
}

/* The result is the same for all names of one output, even if it does not exist yet. */
static struct span
identify_output(struct arena *arena, const char *path)
{
	struct buf current = {0}, whole = {0}, real = {0};

	source_path_put_current(&current);
	source_path_resolve(&whole, buf_view(&current),
			    span_of(output_is_standard(path) ? "-" : path));
	source_path_put_real(&real, buf_view(&whole));

	const struct span identity = arena_span(arena, buf_view(&real));

	buf_free(&current);
	buf_free(&whole);
	buf_free(&real);
	return identity;
}

static void
choose_several_types(struct request *request, bool is_forced, struct arena *arena)
{
	struct target *targets = request->targets.items;

	if (request->type_index >= 0)
		misuse("with several outputs, each -t must come before its -o; for standard "
		       "output, use -t %s -o -",
		       request->types[request->type_index]);
	for (size_t i = 0; i < request->targets.len; i++) {
		if (!targets[i].type)
			targets[i].type = type_among_several(targets[i].path, is_forced);
		if (!coverage_writer(targets[i].type))
			misuse("only reports of coverage can be written together, and %s would be "
			       "-t %s",
			       targets[i].path, targets[i].type);
		for (size_t j = 0; j < i; j++)
			if (span_equal(identify_output(arena, targets[i].path),
				       identify_output(arena, targets[j].path)))
				misuse("%s and %s are the same output", targets[j].path,
				       targets[i].path);
	}
}

static void
choose_types(struct request *request, bool is_forced, struct arena *arena)
{
	if (!request->targets.len)
		*ARRAY_PUSH(request->targets) = (struct target){0};

	struct target *first = request->targets.items;

	if (request->targets.len > 1)
		choose_several_types(request, is_forced, arena);
	else if (request->type_index >= 0)
		first->type = request->types[request->type_index];
	else if (!first->type && output_is_standard(first->path) &&
		 gates_are_set(&request->write.coverage.gates))
		first->type = "table";
	else if (!first->type)
		first->type = type_by_name(first->path, is_forced);
	request->type = first->type;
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

/* For a type that is a tree of files, -o names a directory instead of a file. */
static void
describe_output(struct filter *filter, const struct target *target, const struct request *request)
{
	const struct format *format = format_writer(span_of(target->type), FAMILY_NONE);
	const bool is_named = !output_is_standard(target->path);

	filter->output_path = target->path;
	filter->product = PRODUCT_REPORT;
	if (gates_are_set(&request->write.coverage.gates) && !format->write_coverage)
		misuse("--fail-under needs a report of coverage, such as -t table");
	if (format->writes_directory && format->is_binary && !is_named)
		misuse("-t %s writes a tree of files; name its directory with -o", target->type);
	if (format->writes_directory && is_named &&
	    (format->is_binary || !names_one_page(filter->output_path)))
		filter->tree_type = format->name;
	filter->rules.refuses_addresses = !format_writer(span_of(target->type), FAMILY_ADDRESS);
	filter->is_readable = format->read != NULL;
	if (format->read && !format->write_coverage && format != &format_probes)
		filter->product = PRODUCT_PROFILE;
	/*
	 * The show report of heap data is YAML that can be read back, and so is that of --as-text.
	 */
	filter->format = format != &format_instr_show	? format
			 : request->write.instr.as_text ? &format_instr_text
							: &format_heap_yaml;
}

/* A directory is opened first, since the other outputs may be meant to lie in it. */
static bool
start(struct filter *filter, struct request *request, struct operands inputs)
{
	struct target *targets = request->targets.items, *first = targets;

	for (size_t i = 0; i < request->targets.len; i++) {
		targets[i].filter = &targets[i].own_filter;
		describe_output(targets[i].filter, &targets[i], request);
		if (targets[i].filter->tree_type && !first->filter->tree_type)
			first = &targets[i];
	}
	first->filter = filter;
	describe_output(filter, first, request);
	filter_start(filter, inputs);
	request->write.directory = filter->directory;
	for (size_t i = 0; i < request->targets.len; i++)
		if (&targets[i] != first)
			filter_add_output(filter, targets[i].filter, inputs);
	return !failed(&filter->error);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {.product = PRODUCT_REPORT, .is_readable = true};
	struct arena arena = {0};
	struct request request = {
	    .types = list_types(&arena), .type_index = -1, .write = WRITE_DEFAULTS};
	struct write_options *w = &request.write;
	int kind = -1;
	const struct option options[] = {
	    OPT_CHOICE('t', "type", "TYPE", &request.type_index, request.types,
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
	    {'o', "output", "FILE",
	     "write to FILE, replacing it only on success; repeat it for several reports of "
	     "coverage",
	     .set = add_target, .target = &request},
	    OPTION_FORCE(&filter.force),
	    OPT_FLAG(0, "no-sync", &filter.out.skips_sync,
		     "do not wait for the disk, since the old output is no input"),
	    OPTIONS_READER(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-fmt", "[-t type] [options] [stream ...]",
					"Write a stream as a profile file or a report.", options,
					DIALECT_POSIX};
	struct operands inputs = filter_parse(&filter, &program, argc, argv);
	struct profile profile;

	choose_types(&request, filter.force, &arena);
	request.families = families_of_word(kind);
	request.options = options;
	w->llvm = w->llvm ? w->llvm : llvm_from_environment();

	const bool is_started = start(&filter, &request, inputs);

	profile_init(&profile, shapes_or_first(SHAPES_HOTTEST));

	const struct format *format = coverage_writer(request.type);

	if (format)
		write_coverage(&filter, format, &request);
	else if (strcmp(request.type, "show") == 0 && request.families & FAMILY_BIT(FAMILY_INSTR))
		show_as_read(&filter, &profile, &request);
	else
		read_and_write(&filter, &profile, &request);
	free(w->instr.cutoffs.items);
	profile_free(&profile);
	arena_free(&arena);

	const int status = filter_finish(&filter);

	free(request.targets.items);
	/* llvm-profdata merge ends so when its inputs do not mix. */
	if (is_started && !request.is_read && span_is(like_llvm.command, "merge") &&
	    request.families & FAMILY_BIT(FAMILY_INSTR))
		complain("%s", llvm_phrases[PROBLEM_NOTHING_MERGED].text);
	return gates_finish(&request.verdicts, status);
}
