/* Turns the command lines of autofdo's create_llvm_prof and create_gcov into pipelines. */
#include "converter.h"

#define RUN_PROPELLER "for Propeller, run generate_propeller_profiles, from google/llvm-propeller"
#define RUN_AUTOFDO "run autofdo's own program"
#define FOR_DEBUGGING "it is for debugging autofdo itself"

static const struct refusal refusals[] = {
    {"propeller_", RUN_PROPELLER},
    {"ignore_build_id", RUN_PROPELLER},
    {"prefetch_hints", RUN_AUTOFDO},
    {"llc_misses", RUN_AUTOFDO},
    {"suffix_elision_policy", "prof-remap renames functions"},
    {"use_base_only_in_fs_discriminator", "prof-parse --fs-pass base cuts a profile down so"},
    {"debug_dump", FOR_DEBUGGING},
    {"http", FOR_DEBUGGING},
    {0},
};

struct autofdo_options {
	const char *binary, *profile, *profiler, *output;
	bool uses_branches;
	const char *ignored_value;
	bool ignored;
};

/* autofdo turns a switch off with "no" before its name. */
static const char *
clear_flag(const struct option *option, const char *text)
{
	const char *expected = option_set_flag(option, text);
	bool *flag = option->target;

	*flag = !*flag;
	return expected;
}

/*
 * The ignored options choose the module, which its build id does here; leave out cold functions,
 * which are kept here; say what the binary shows by itself; or are about logging.
 */
/* clang-format off */
#define NEGATION(name_, target_) {.name = "no" name_, .set = clear_flag, .target = (target_)}
#define AUTOFDO_OPTIONS(o, pipeline) \
	OPT_STRING(0, "binary", "FILE", &(o)->binary, "the program that was recorded"), \
	OPT_STRING(0, "profile", "FILE", &(o)->profile, "the recording; the default is perf.data"), \
	OPT_STRING(0, "profiler", "NAME", &(o)->profiler, "what made it (perf, text)"), \
	OPT_STRING(0, "gcov", "FILE", &(o)->output, "write to FILE"), \
	OPT_FLAG(0, "use_lbr", &(o)->uses_branches, \
		 "with =false, estimate the counts from the samples alone"), \
	NEGATION("use_lbr", &(o)->uses_branches), \
	PIPELINE_OPTIONS(pipeline), \
	OPT_STRING(0, "focus_binary_re", "REGEX", &(o)->ignored_value, NULL), \
	OPT_STRING(0, "profiled_binary_name", "NAME", &(o)->ignored_value, NULL), \
	OPT_STRING(0, "sample_threshold_frac", "N", &(o)->ignored_value, NULL), \
	OPT_FLAG(0, "use_fs_discriminator", &(o)->ignored, NULL), \
	OPT_FLAG(0, "use_discriminator_encoding", &(o)->ignored, NULL), \
	OPT_FLAG(0, "logtostderr", &(o)->ignored, NULL), \
	OPT_FLAG(0, "alsologtostderr", &(o)->ignored, NULL), \
	OPT_STRING(0, "stderrthreshold", "LEVEL", &(o)->ignored_value, NULL), \
	OPT_STRING(0, "minloglevel", "LEVEL", &(o)->ignored_value, NULL)
/* clang-format on */

static struct stage *
add_reading_stages(struct pipeline *pipeline, const struct autofdo_options *o)
{
	if (strcmp(o->profiler, "perf_spe") == 0)
		misuse(
		    "--profiler=perf_spe is not supported: turn Arm SPE traces into branch stacks "
		    "with perf inject --itrace, and give that recording");
	if (strcmp(o->profiler, "perf") != 0 && strcmp(o->profiler, "text") != 0)
		misuse("--profiler: expected perf or text, found '%s'", o->profiler);
	guard_recording(o->profile, o->output);

	struct stage *symbolize = add_symbolize(pipeline, o->profile);

	stage_flag(symbolize, "--ignore-branches", !o->uses_branches);
	stage_file(symbolize, o->binary);
	return symbolize;
}

static void
check_format(const char *format)
{
	if (strcmp(format, "propeller") == 0)
		misuse("--format=propeller is not supported: " RUN_PROPELLER);
	if (strcmp(format, "bolt") == 0)
		misuse("--format=bolt is not supported: for BOLT, run perf2bolt");
	if (strcmp(format, "text") != 0 && strcmp(format, "binary") != 0 &&
	    strcmp(format, "extbinary") != 0)
		misuse("--format: expected text, binary or extbinary, found '%s'", format);
}

int
run_create_llvm_prof(struct pipeline *pipeline, int argc, char *argv[])
{
	struct autofdo_options o = {"a.out", "perf.data", "perf", .uses_branches = true};
	const char *format = "text";
	bool lists_symbols = false;
	const struct option options[] = {
	    OPT_STRING(0, "out", "FILE", &o.output, "write to FILE"),
	    OPT_STRING(0, "format", "FORMAT", &format,
		       "the format to write (text, binary, extbinary)"),
	    OPT_FLAG(0, "prof_sym_list", &lists_symbols,
		     "store the name of every function in an extbinary file"),
	    NEGATION("prof_sym_list", &lists_symbols),
	    AUTOFDO_OPTIONS(&o, pipeline),
	    OPT_END,
	};

	refuse_options(refusals, argv);
	converter_parse(argv[0], "--binary FILE --profile FILE --out FILE [options]",
			"Turn perf's samples into a sample profile for clang.", options, argc,
			argv);
	check_format(format);
	if (!o.output)
		misuse("expected --out, with the profile to write");
	if (lists_symbols && strcmp(format, "extbinary") != 0)
		misuse("--prof_sym_list needs --format=extbinary");
	stage_flag(add_reading_stages(pipeline, &o), "--symbol-list", lists_symbols);
	add_writer(pipeline, format, o.output);
	return pipeline_run(pipeline);
}

int
run_create_gcov(struct pipeline *pipeline, int argc, char *argv[])
{
	/* The oldest version is given as the four characters "407*" that its files hold. */
	enum { OLDEST_WORD = 0x3430372a, OLDEST_VERSION = 704, NEWEST_VERSION = 3 };
	struct autofdo_options o = {"data.binary", "perf.data", "perf", "fbdata.afdo",
				    .uses_branches = true};
	uint64_t version = OPTION_UNSET;
	const struct option options[] = {
	    OPT_NUMBER(0, "gcov_version", "V", &version, 1, UINT32_MAX,
		       "1 up to GCC 11, 2 up to GCC 15, or 3"),
	    OPT_NUMBER(0, "gcov-version", "V", &version, 1, UINT32_MAX, NULL),
	    AUTOFDO_OPTIONS(&o, pipeline),
	    OPT_END,
	};

	refuse_options(refusals, argv);
	converter_parse(argv[0], "--binary FILE --profile FILE --gcov FILE [options]",
			"Turn perf's samples into a sample profile for GCC.", options, argc, argv);
	if (version == OLDEST_WORD)
		version = OLDEST_VERSION;
	else if (version != OPTION_UNSET && version > NEWEST_VERSION)
		misuse("--gcov_version: expected 1 up to GCC 11, 2 up to GCC 15, or 3");
	stage_word(add_reading_stages(pipeline, &o), "--no-probes");
	stage_number(add_writer(pipeline, "gcc", o.output), "--gcc-version", version);
	return pipeline_run(pipeline);
}
