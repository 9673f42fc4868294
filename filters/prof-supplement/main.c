/* prof-supplement - raise the counts of cold instrumented functions that samples show to be warm */
#include "program/filter.h"
#include "samples/merge.h"
#include "warm.h"

/* Fails if the profile has only records of the other family. It may be empty. */
static bool
check_family(const struct profile *profile, enum family family, struct error *error)
{
	const enum family other = family == FAMILY_INSTR ? FAMILY_SAMPLE : FAMILY_INSTR;

	return profile_has(profile, family) || !profile_has(profile, other) ||
	       fail(error, "%s: expected %s records, found %s records",
		    family == FAMILY_INSTR ? "the input" : "--samples", family_name(family),
		    family_name(other));
}

static void
run(struct filter *filter, const char *samples_path, const struct rules *rules)
{
	enum shape_policy shapes = shapes_or_first(SHAPES_ALL);
	struct profile profile = {0}, samples = {0};
	char *path = xstrdup(samples_path);
	struct reader sample_reader;
	struct trees trees;

	reader_init(&sample_reader, &path, 1, filter->rules, &filter->error);
	if (profile_read_trees(&samples, &trees, shapes, &sample_reader) &&
	    check_family(&samples, FAMILY_SAMPLE, &filter->error) &&
	    profile_read(&profile, shapes, &filter->in) &&
	    check_family(&profile, FAMILY_INSTR, &filter->error)) {
		supplement(&profile, &trees, rules);
		for (size_t i = 0; i < profile.records.len; i++)
			write_record(&filter->out, profile.records.items[i]);
	}
	trees_free(&trees);
	profile_free(&profile);
	profile_free(&samples);
	reader_free(&sample_reader);
	free(path);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {.rules.refuses_coverage = true};
	struct rules rules = {.min_counters = 10, .zero_ratio = {7, 10}, .cold = THRESHOLD_COLD};
	const char *path = NULL;
	const struct option options[] = {
	    OPT_STRING(0, "samples", "STREAM", &path, "read the sample profile from STREAM"),
	    OPT_NUMBER(0, "min-counters", "N", &rules.min_counters, 0, UINT64_MAX,
		       "leave alone the functions with fewer than N counters (default 10)"),
	    OPT_RATIO(0, "zero-ratio", "R", &rules.zero_ratio,
		      "mark a function hot or warm instead of scaling it, if more than R of its "
		      "counters are 0 (default 0.7)"),
	    THRESHOLD_OPTIONS("cold", &rules.cold),
	    OPT_AS_LLVM(
		"first",
		"as LLVM does, keep the first of two mismatched records, and match fewer names"),
	    OPT_FLAG('v', "verbose", &rules.verbose, "name each function that is changed"),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {
	    "prof-supplement", "--samples STREAM [options] [stream ...]",
	    "Correct an instrumentation profile with a sample profile.", options, DIALECT_POSIX};
	struct operands inputs = filter_parse(&filter, &program, argc, argv);

	if (!path)
		misuse("--samples is needed");
	if (strcmp(path, "-") == 0 && inputs.count == 0)
		misuse("only one of the profiles can be standard input");
	if (filter_start(&filter, inputs))
		run(&filter, path, &rules);
	return filter_finish(&filter);
}
