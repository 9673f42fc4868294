/* Turns llvm-profgen's command line into the pipeline prof-parse | prof-symbolize | prof-fmt. */
#include <errno.h>
#include <unistd.h>

#include "converter.h"
#include "formats/perf/recording.h"
#include "io/descriptor.h"
#include "io/tempfile.h"

/* A recording whose first samples have no branch stacks is taken to have none. */
enum { MOST_SAMPLES_SEEN = 10000 };

enum format { FORMAT_EXTBINARY, FORMAT_BINARY, FORMAT_TEXT, FORMAT_GCC };
static const char *const formats[] = {"extbinary", "binary", "text", "gcc", NULL};

#define FOR_DEBUGGING "it is for debugging llvm-profgen itself"
#define RUN_LLVM "run LLVM's own llvm-profgen"

static const struct refusal refusals[] = {
    {"disassemble-functions", FOR_DEBUGGING "; run llvm-objdump -d"},
    {"show-disassembly-only", FOR_DEBUGGING "; run llvm-objdump -d"},
    {"show-source-locations", FOR_DEBUGGING "; run llvm-objdump -d -l"},
    {"show-mmap-events", FOR_DEBUGGING "; run perf script --show-mmap-events"},
    {"show-canonical-fname", FOR_DEBUGGING},
    {"show-pseudo-probe", FOR_DEBUGGING},
    {"show-density", FOR_DEBUGGING "; a profile that is too thin draws a warning"},
    {"skip-symbolization",
     "run prof-parse RECORDING -o FILE, which needs no binary; --unsymbolized-profile reads FILE"},
    {"pid", "every process counts; to keep one, give --perfscript the text of perf script --pid"},
    {"llvm-sample-profile", "prof-trim-cold, prof-layout and prof-inline rework a profile"},
    {"data-access-perftrace", RUN_LLVM},
    {"csprof-max-unsymbolized-context-depth", "use --csprof-max-context-depth"},
    {"max-search-depth", "use --infer-missing-frames=0 to turn the search off"},
    {0},
};

struct profgen_options {
	struct common_options common;
	const char *binary, *debug_binary, *package;
	const char *data, *script, *ranges;
	int format;
	bool md5, lists_symbols, fills_zero, ignores_probes, is_verbose;
	bool ignores_stacks, infers_frames, preinlines, nests, merged_base, trims_cold;
	bool merges_cold, asks_to_merge;
	uint64_t max_depth, cold_depth;

	/* Only their defaults are supported. */
	bool uses_offsets, counts_from_first_segment, updates_totals;
	uint64_t recursion_limit;
};

/* LLVM spells "no limit" as -1. */
static const char *
set_limit(const struct option *option, const char *text)
{
	if (strcmp(text, "-1") != 0)
		return option_set_number(option, text);
	*(uint64_t *)option->target = OPTION_UNSET;
	return NULL;
}

#define LIMIT_OPTION(name_, target_, help_)                                          \
	{                                                                            \
		.name = (name_), .argument = "N", .help = (help_), .set = set_limit, \
		.target = (target_), .high = INT32_MAX                               \
	}

static const char *
set_merging(const struct option *option, const char *text)
{
	struct profgen_options *o = option->target;
	const char *expected = option_set_flag(&(struct option){.target = &o->merges_cold}, text);

	o->asks_to_merge = o->merges_cold;
	return expected;
}

struct preview {
	struct recording recording;
	uint64_t samples;
	bool has_both_stacks;
};

static void
see_sample(void *context, const struct perf_sample *sample)
{
	struct preview *preview = context;

	if (preview->recording.is_done)
		return;
	preview->has_both_stacks = sample->nbranches && sample->depth;
	preview->recording.is_done = sample->nbranches || ++preview->samples == MOST_SAMPLES_SEEN;
}

static bool
is_regular_file(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/*
 * The pipeline depends on what the recording holds, and a pipe cannot be read twice. So a copy of
 * it becomes standard input.
 */
static void
copy_to_standard_input(const char *path)
{
	struct source source = {0};
	struct error error = {0};
	const int copy = tempfile_anonymous(&error);

	if (copy >= 0 && !source_open(&source, path, &error))
		error_prefix(&error, "%s", input_name(path));
	while (!failed(&error) && source_fill(&source, 1, &error) && source.bytes.len) {
		if ((errno = write_whole(copy, source.bytes)))
			error_set_errno(&error, temp_directory());
		source_consume(&source, source.bytes.len);
	}
	source_free(&source);
	if (!failed(&error) && (lseek(copy, 0, SEEK_SET) < 0 || dup2(copy, STDIN_FILENO) < 0))
		error_set_errno(&error, temp_directory());
	if (failed(&error))
		die("%s", error.text);
	close(copy);
}

static bool
is_pipe(const char *path)
{
	struct stat status;

	return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

/* Whether samples have call stacks beside their branch stacks. The pipeline reports any damage. */
static bool
has_contexts(const char *path)
{
	struct preview preview = {.recording = {.visit = see_sample, .context = &preview}};

	diag_mute_warnings(true);
	recording_read(&preview.recording, path, &(struct error){0});
	diag_mute_warnings(false);
	recording_free(&preview.recording);
	if (strcmp(path, "-") == 0)
		lseek(STDIN_FILENO, 0, SEEK_SET);
	return preview.has_both_stacks;
}

static bool
file_starts_with(const char *path, struct span bytes)
{
	struct source source = {0};
	const bool does = is_regular_file(path) && source_open(&source, path, &(struct error){0}) &&
			  span_starts(source.bytes, bytes);

	source_free(&source);
	return does;
}

static void
check_usage(const struct profgen_options *o)
{
	if (!o->binary)
		misuse("expected --binary, with the program that was recorded");
	if (!o->common.output)
		misuse("expected --output, with the profile to write");
	if (!!o->data + !!o->script + !!o->ranges != 1)
		misuse("expected one of --perfdata, --perfscript and --unsymbolized-profile");
	if (o->ranges && (!o->uses_offsets || o->counts_from_first_segment))
		misuse("%s is not supported: write the unsymbolized profile without it",
		       o->uses_offsets ? "--use-first-loadable-segment-as-base" : "--use-offset=0");
	if (o->updates_totals)
		misuse("--update-total-samples is not supported: " RUN_LLVM);
	if (o->recursion_limit != OPTION_UNSET)
		misuse("--compress-recursion is not supported: recursion of any length is folded");
	if (file_starts_with(o->binary, SPAN("MZ")))
		die("%s: COFF programs are not supported: " RUN_LLVM, o->binary);
	if (o->ranges && !o->ignores_stacks && file_starts_with(o->ranges, SPAN("[")))
		die("%s: contexts are made only from a recording: give that with --perfdata or "
		    "--perfscript, or add --ignore-stack-samples for a flat profile",
		    o->ranges);
}

/* Contexts still hold the initialisers of variables, since those count for the thresholds. */
static void
add_trim(struct pipeline *pipeline, const struct profgen_options *o, bool is_unnested, bool merges,
	 uint64_t count, uint64_t cutoff)
{
	if (!is_unnested && !o->trims_cold)
		return;

	struct stage *trim = pipeline_add(pipeline, "prof-trim-cold");

	stage_word(trim, "--abbreviate");
	stage_flag(trim, "--initialisers", is_unnested);
	stage_flag(trim, "--merge", merges);
	stage_flag(trim, "--drop", o->trims_cold);
	stage_number(trim, "--depth", merges && o->cold_depth > 1 ? o->cold_depth : OPTION_UNSET);
	if (count != OPTION_UNSET)
		stage_number(trim, "--cold-count", count);
	else
		stage_number(trim, "--cold-cutoff", cutoff);
}

/*
 * Here LLVM calls all that is not hot cold. By default it merges cold contexts only if there is no
 * pre-inliner. Merging needs contexts, so the nesting then comes after it.
 */
static void
add_context_stages(struct stage *symbolize, const struct profgen_options *o)
{
	struct pipeline *pipeline = symbolize->pipeline;
	const bool merges = o->asks_to_merge || (o->merges_cold && !o->preinlines);
	const bool is_nested = o->preinlines && o->nests && !merges;

	stage_number(symbolize, "--max-depth", o->max_depth);
	stage_flag(symbolize, "--no-tail-calls", !o->infers_frames);
	stage_flag(symbolize, "--preinline", o->preinlines);
	stage_flag(symbolize, "--no-nest", o->preinlines && !is_nested);
	add_trim(pipeline, o, !is_nested, merges, o->common.hot_count, o->common.hot_cutoff);
	if (is_nested || !o->nests)
		return;

	struct stage *layout = pipeline_add(pipeline, "prof-layout");

	stage_word(layout, "--first");
	stage_word(layout, "--abbreviate");
	stage_flag(layout, "--merged-base", o->merged_base);
	stage_word(layout, "nest");
}

static void
add_stages(struct pipeline *pipeline, const struct profgen_options *o)
{
	const char *input = o->data ? o->data : o->script ? o->script : o->ranges;
	const bool is_copied = !o->ranges && !pipeline->explain && is_pipe(input);

	guard_recording(input, o->common.output);
	if (is_copied) {
		copy_to_standard_input(input);
		input = "-";
	}

	const bool has_stacks =
	    !o->ranges && (is_copied || is_regular_file(input)) && has_contexts(input);
	const bool is_extbinary = o->format == FORMAT_EXTBINARY;
	struct stage *symbolize = add_symbolize(pipeline, has_stacks ? NULL : input);

	stage_string(symbolize, "--contexts", has_stacks ? input : NULL);
	stage_flag(symbolize, "--as-llvm", has_stacks);
	stage_flag(symbolize, "--ignore-stacks", has_stacks && o->ignores_stacks);
	stage_flag(symbolize, "--no-probes", o->ignores_probes);
	stage_flag(symbolize, "--symbol-list", o->lists_symbols && is_extbinary);
	stage_flag(symbolize, "--verbose", o->is_verbose);
	stage_string(symbolize, "--debug-file", o->debug_binary);
	stage_string(symbolize, "--debug-file", o->package);
	if (has_stacks && !o->ignores_stacks) {
		add_context_stages(symbolize, o);
	} else {
		stage_flag(symbolize, "--fill-zero", o->fills_zero);
		add_trim(pipeline, o, false, false, o->common.cold_count, o->common.cold_cutoff);
	}
	stage_file(symbolize, o->binary);
	if (o->md5 && !is_extbinary)
		warn("--use-md5 is ignored without --format=extbinary");
	stage_flag(add_writer(pipeline, formats[o->format], o->common.output), "--md5",
		   o->md5 && is_extbinary);
}

int
run_profgen(struct pipeline *pipeline, int argc, char *argv[])
{
	struct profgen_options o = {.common = {.hot_cutoff = 990000,
					       .hot_count = OPTION_UNSET,
					       .cold_cutoff = 999999,
					       .cold_count = OPTION_UNSET},
				    .infers_frames = true,
				    .preinlines = true,
				    .nests = true,
				    .merges_cold = true,
				    .max_depth = OPTION_UNSET,
				    .uses_offsets = true,
				    .recursion_limit = OPTION_UNSET};
	const char *ignored_value = NULL;
	bool ignored = false;
	const struct option options[] = {
	    OPT_STRING(0, "binary", "FILE", &o.binary, "the program that was recorded"),
	    OPT_STRING(0, "debug-binary", "FILE", &o.debug_binary, "its separate debug file"),
	    OPT_STRING(0, "dwp", "FILE", &o.package, "its package of split DWARF"),
	    OPT_STRING(0, "perfdata", "FILE", &o.data, "read the output of perf record"),
	    OPT_STRING(0, "perfscript", "FILE", &o.script, "read the output of perf script"),
	    OPT_STRING(0, "unsymbolized-profile", "FILE", &o.ranges,
		       "read counted ranges, or the output of prof-parse"),
	    OPT_STRING(0, "pd", "FILE", &o.data, NULL),
	    OPT_STRING(0, "ps", "FILE", &o.script, NULL),
	    OPT_STRING(0, "up", "FILE", &o.ranges, NULL),
	    OPT_STRING('o', "output", "FILE", &o.common.output, "write to FILE"),
	    OPT_CHOICE(0, "format", "FORMAT", &o.format, formats, "the format to write"),
	    OPT_FLAG(0, "use-md5", &o.md5, "store names in an extbinary file as MD5s"),
	    OPT_FLAG(0, "populate-profile-symbol-list", &o.lists_symbols,
		     "store the name of every function in an extbinary file"),
	    OPT_FLAG(0, "fill-zero-for-all-funcs", &o.fills_zero,
		     "list the functions without samples, as cold"),
	    OPT_FLAG(0, "use-dwarf-correlation", &o.ignores_probes,
		     "count lines, even if the program has pseudo-probes"),
	    OPT_FLAG(0, "show-detailed-warning", &o.is_verbose,
		     "say what became of each module's samples"),
	    OPT_FLAG(0, "trim-cold-profile", &o.trims_cold, "drop cold functions and contexts"),
	    OPT_FLAG(0, "ignore-stack-samples", &o.ignores_stacks,
		     "write a flat profile, even if there are call stacks"),
	    LIMIT_OPTION("csprof-max-context-depth", &o.max_depth,
			 "keep the N innermost callers of a context"),
	    OPT_FLAG(0, "infer-missing-frames", &o.infers_frames,
		     "with =0, do not restore the callers that tail calls hide"),
	    OPT_FLAG(0, "csspgo-preinliner", &o.preinlines,
		     "with =0, do not decide which contexts to inline"),
	    {.name = "csprof-merge-cold-context",
	     .set = set_merging,
	     .target = &o,
	     .help = "merge cold contexts into shorter ones; the default without the pre-inliner"},
	    OPT_NUMBER(0, "csprof-max-cold-context-depth", "K", &o.cold_depth, 1, UINT32_MAX,
		       "keep K frames of a cold context when merging it"),
	    OPT_FLAG(0, "gen-cs-nested-profile", &o.nests,
		     "with =0, do not nest contexts in their callers"),
	    OPT_FLAG(0, "generate-merged-base-profiles", &o.merged_base,
		     "when nesting, also add each context to its function's own profile"),
	    THRESHOLD_OPTIONS(&o.common),
	    PIPELINE_OPTIONS(pipeline),
	    OPT_FLAG(0, "use-offset", &o.uses_offsets, NULL),
	    OPT_FLAG(0, "use-first-loadable-segment-as-base", &o.counts_from_first_segment, NULL),
	    OPT_FLAG(0, "update-total-samples", &o.updates_totals, NULL),
	    LIMIT_OPTION("compress-recursion", &o.recursion_limit, NULL),
	    /* A recording shows by itself what is the kernel. The others change no count. */
	    OPT_FLAG(0, "kernel", &ignored, "accepted, but not needed"),
	    OPT_FLAG(0, "color", &ignored, NULL),
	    OPT_FLAG(0, "load-function-from-symbol", &ignored, NULL),
	    OPT_STRING(0, "profile-density-threshold", "N", &ignored_value, NULL),
	    OPT_STRING(0, "profile-density-cutoff-hot", "N", &ignored_value, NULL),
	    OPT_END,
	};

	refuse_options(refusals, argv);
	converter_parse(argv[0], "--binary FILE --perfdata FILE -o FILE [options]",
			"Turn perf's samples into a sample profile, as llvm-profgen does.", options,
			argc, argv);
	check_usage(&o);
	add_stages(pipeline, &o);
	return pipeline_run(pipeline);
}
