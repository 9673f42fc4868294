/* prof-cov - join counters to the coverage maps of objects */
#include <errno.h>
#include <unistd.h>

#include "base/cpu.h"
#include "job.h"
#include "profile/mix.h"

/*
 * Each tree of .gcda files is one test. In a directory of trees, a record's path starts with the
 * name of its tree, which the path of its object lacks.
 */
static void
take_gcov_record(struct job *job, const struct record *record, const struct origin *origin)
{
	struct record in_tree = *record;
	struct span *path = record->type.kind == KIND_GCOV ? &in_tree.name : &in_tree.key;

	if (job->by_input.directory.len && memchr(path->ptr, '/', path->len))
		span_cut(path, '/');
	gcov_objects_take(&job->gcov, &in_tree, origin, &job->filter.error);
}

/* Takes what a record says of the counters, or of the programs that made them. */
static bool
take_record(struct job *job, struct covmap_counters *counters, const struct record *record)
{
	const enum family family = schema_of(record->type)->family;
	struct error *error = &job->filter.error;
	struct origin *origin = covmap_counters_origin(counters);
	const struct profiled *sum = NULL;
	struct span path;

	if (family == FAMILY_INSTR && record_has_counters(record)) {
		sum = covmap_counters_add(counters, record);
	} else if (record->type.kind == KIND_GCOV || record->type.kind == KIND_GCOV_FILE) {
		take_gcov_record(job, record, origin);
	} else if (record->type.kind == KIND_FORMAT) {
		job->llvm = MAX(job->llvm, record_value(record, TAG_LLVM));
		if (record->described.suffixes & SUFFIX_BYTE)
			counters->is_single_byte = true;
		check_fit_for_coverage(record, error);
	} else if (record->type.kind == KIND_BINARY_ID) {
		origin_add_build(origin, &job->index.builds, record->key);
	} else if (comment_is(record, "source", &path)) {
		covmap_counters_start_origin(counters, span_trim(path));
	} else if (family == FAMILY_SAMPLE || family == FAMILY_COVERAGE) {
		error_set(error,
			  "expected the counters of an instrumented program, found a %s record",
			  type_name(record->type).text);
	}
	return !failed(error) &&
	       (!job->separate_profiles ||
		input_counters_add(&job->by_input, covmap_counters_origin(counters), sum, record,
				   error));
}

static bool
read_counters(struct job *job, struct covmap_counters *counters, struct operands objects)
{
	if (!job_await_counters(job, objects))
		return false;
	job->filter.in.rules.keeps_programs_apart =
	    (job->index.has_versions || job->index.builds.has_objects) &&
	    !like_llvm.chooses_first_map;
	for (const struct record *record; (record = filter_next(&job->filter));)
		if (!take_record(job, counters, record))
			reader_blame(&job->filter.in);
	if (failed(&job->filter.error))
		job_advise_on_empty_input(job, objects);
	covmap_counters_finish(counters);
	return !failed(&job->filter.error);
}

/* The objects come first, since the stage before this one is still reading its files then. */
static void
run(struct job *job, struct operands objects)
{
	struct covmap_counters counters;
	struct covmap_plan plan;

	if (!job_read_objects(job, objects))
		return;
	covmap_counters_init(&counters, &job->index);
	counters.takes_any_build = job->takes_any_build;
	if (job->has_empty_profile || read_counters(job, &counters, objects)) {
		covmap_plan_make(&plan, &counters);
		if (job_report_mismatches(job, &plan)) {
			job_write(job, &plan);
			job_report_decoding(job, &plan);
		}
		covmap_plan_free(&plan);
		if (!failed(&job->filter.error) &&
		    job_match_gcov_objects(job, counters.nrecords != 0) && job->gcov.list.len)
			job_write_gcov_lines(job);
	}
	covmap_counters_free(&counters);
}

static void
check_usage(const struct job *job, struct operands objects)
{
	if (objects.count == 0 && job->profile && access(job->profile, F_OK) != 0)
		die("%s: %s", job->profile, strerror(errno));
	if (objects.count == 0)
		misuse("expected the programs that ran, or a directory that holds them");
	if (job->architectures.len > 1 && job->architectures.len != objects.count)
		misuse("give --arch once, or once for each object");
	if (job->profile && job->has_empty_profile)
		misuse("-p and --empty-profile exclude each other");
	if (job->separate_profiles && (job->profile || job->has_empty_profile ||
				       job->writes_functions || like_llvm.chooses_first_map))
		misuse("--by-input excludes -p, --empty-profile, --functions and --as-llvm");
}

static void
keep_tests_apart(struct job *job, struct operands objects)
{
	job->profile = job->separate_profiles;
	job->filter.rules.keeps_inputs_apart = job->gcov.keeps_trees_apart = true;
	for (size_t i = 0; i < objects.count; i++)
		if (directory_holds(objects.words[i], job->profile) &&
		    directory_holds(job->profile, objects.words[i]))
			misuse("--by-input needs a directory with a file or subdirectory for each "
			       "test; set LLVM_PROFILE_FILE or GCOV_PREFIX for each run");
	if (is_directory(job->profile))
		input_counters_set_directory(&job->by_input, job->profile);
}

int
main(int argc, char *argv[])
{
	struct job job = {.bad_inputs.what = "bad objects and functions"};
	uint64_t threads = 0;
	const struct option options[] = {
	    OPT_STRING('p', "profile", "PROFILE", &job.profile,
		       "read the counters from a file, a directory or a build tree"),
	    OPT_STRING(0, "by-input", "PROFILES", &job.separate_profiles,
		       "say which of a directory's files or subdirectories ran each line"),
	    OPT_FLAG(0, "empty-profile", &job.has_empty_profile, "read no counters: nothing ran"),
	    OPT_FLAG(0, "allow-empty", &job.allows_empty, "accept a profile of length zero"),
	    OPT_FLAG(0, "functions", &job.writes_functions,
		     "write a record for each function, not for each line"),
	    OPT_FLAG(0, "exclude-throw-branches", &job.gcov.omits_throws,
		     "leave out the branches of .gcno files that only exceptions take"),
	    OPT_STRING(0, "compilation-dir", "DIR", &job.index.tables.compilation_dir,
		       "take relative source paths to be in DIR"),
	    OPT_LIST(0, "arch", "ARCH", &job.architectures,
		     "read only this part of a universal Mach-O file"),
	    OPT_CHOICE(0, "failure-mode", "MODE", &job.failure_mode, failure_mode_words,
		       "what to do about bad objects and functions"),
	    OPT_FLAG(0, "any-build", &job.takes_any_build,
		     "count the runs of other builds of the objects too"),
	    OPT_AS_LLVM("as-llvm", "choose and count functions just as llvm-cov does"),
	    OPT_NUMBER('j', "jobs", "N", &threads, 1, MOST_THREADS, "work on N threads"),
	    OPT_FLAG('v', "verbose", &job.verbose, "name every function that draws a warning"),
	    FILTER_OPTIONS(&job.filter),
	    OPT_END,
	};
	const struct program program = {
	    "prof-cov", "[-p profile] [options] [object | directory ...]",
	    "Join counters to the coverage maps of objects.", options, DIALECT_POSIX};
	struct operands objects = filter_parse(&job.filter, &program, argc, argv);
	char *profile = NULL;

	if (objects.count == 0 && job.profile && is_directory(job.profile))
		objects = (struct operands){&profile, 1};
	check_usage(&job, objects);
	job.filter.rules.refuses_addresses = true;
	if (job.separate_profiles)
		keep_tests_apart(&job, objects);
	if (job.profile)
		profile = xstrdup(job.profile);
	job_choose_counters(&job, objects);
	if (threads)
		thread_limit_set((unsigned)threads);
	job.index.listed.may_use_threads = thread_limit() > 1;
	if (filter_start(&job.filter, (struct operands){&profile, profile != NULL}))
		run(&job, objects);
	recurring_finish(&job.bad_inputs);
	covmap_index_free(&job.index);
	gcov_objects_free(&job.gcov);
	input_counters_free(&job.by_input);
	free(job.architectures.items);

	const int status = filter_finish(&job.filter);

	free(job.parser.options.items);
	free(profile);
	return status;
}
