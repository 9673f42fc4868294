/* Makes and writes the sample profile of each module. */
#include "base/sort.h"
#include "by-line.h"
#include "contexts/by-probe.h"
#include "estimate/estimate.h"
#include "formats/sample/gcc.h"
#include "job.h"
#include "samples/emit.h"
#include "stream/name.h"

/* llvm-profgen's measure of enough samples: see hot_density. */
enum { WANTED_DENSITY = 50, HOT_PERCENT = 99 };

/*
 * A function's density is the mean count of its places. Each key is the complement of a density, so
 * that the densest sort first, and each item is the sum of that function's counts.
 */
struct densities {
	ARRAY(struct keyed) functions;
	uint64_t total;
	struct arena arena;
};

static void
add_densities(struct densities *densities, const struct trees *trees)
{
	for (size_t i = 0; i < trees->roots.len; i++) {
		uint64_t sum = 0, places = 0;

		for (struct walk w = walk_from(trees->roots.items[i]); w.frame; walk_step(&w))
			for (uint32_t j = 0; !w.leaving && j < w.frame->nsamples; j++, places++)
				sum = saturating_add(sum, w.frame->samples[j].count);
		if (places)
			*ARRAY_PUSH(densities->functions) = (struct keyed){
			    ~(sum / places), arena_copy(&densities->arena, &sum, sizeof sum)};
		densities->total = saturating_add(densities->total, sum);
	}
}

/* Returns the least density among the densest functions that hold nearly all the counts. */
static uint64_t
hot_density(struct densities *densities)
{
	uint64_t left = scale_down(densities->total, (struct ratio){HOT_PERCENT, 100}), density = 0;

	sort_keyed(densities->functions.items, densities->functions.len);
	for (size_t i = 0; i < densities->functions.len && left; i++) {
		density = ~densities->functions.items[i].key;
		left = saturating_sub(left, *(const uint64_t *)densities->functions.items[i].item);
	}
	return density;
}

/*
 * How many times as many samples the profile needs. If the counts are estimated, the module with
 * the most sampled addresses decides.
 */
static unsigned
shortfall(const struct job *job, struct densities *densities)
{
	const uint64_t density = hot_density(densities);
	const struct module *largest = job->catalog.modules.items[0];

	for (size_t i = 1; i < job->catalog.modules.len; i++)
		if (job->catalog.modules.items[i]->samples.len > largest->samples.len)
			largest = job->catalog.modules.items[i];
	if (!job->uses_ranges)
		return largest->shortfall;
	return density ? (unsigned)((WANTED_DENSITY - 1) / density + 1) : WANTED_DENSITY;
}

static void
warn_if_too_few(unsigned shortfall)
{
	if (shortfall > 1)
		warn("too few samples for a good profile: take %u times as many, by recording for "
		     "longer or more often",
		     shortfall);
}

static void
mark_as_run(void *module, const struct dwarf_function *source)
{
	struct function *function =
	    source->range_count ? module_function_at(module, source->ranges[0].start) : NULL;

	if (function)
		function->has_run = true;
}

static void
write_symbol(void *context, const struct dwarf_function *source)
{
	struct job *job = context;
	const struct record fact =
	    fact_record(KIND_SYMBOL, name_spell(&job->catalog.arena, source->name));

	write_record(&job->filter.out, &fact);
}

static void
count_instructions(struct job *job, struct module *module)
{
	if (job->uses_ranges) {
		count_ranges(module, &job->account);
		module_mark_namesakes(module);
	} else {
		estimate_counts(module);
	}
	if (job->fills_zero)
		dwarf_list_functions(module->debug->dwarf, mark_as_run, module);
}

static void
build_trees(struct job *job, struct trees *trees, struct module *module)
{
	const bool by_probe = !job->ignores_probes && module_has_probes(module);

	if (job->contexts.recordings.len && !job->contexts.ignores_stacks) {
		build_contexts(trees, &job->contexts, module, by_probe);
		return;
	}
	count_instructions(job, module);
	(by_probe ? build_by_probe : build_by_line)(trees, module);
}

/* Each release of GCC reads one version of its format, so the stream says which that is. */
static void
write_gcc_version(struct job *job, const struct module *module, struct type type)
{
	const struct gcc_version *version = NULL;

	for (size_t i = 0; !version && i < module->functions.len; i++) {
		const struct function *function = module->functions.items[i];

		if (function->has_run && function->is_from_gcc)
			version = gcc_version_for_producer(
			    dwarf_producer_at(module->debug->dwarf, function->entry));
	}
	if (!version)
		return;

	struct field flags[] = {{.tag = TAG_FLAG, .text = span_of(version->flag)},
				{.tag = TAG_FLAG, .text = SPAN(GCC_NO_ZEROS_FLAG)}};
	struct record format = fact_record(KIND_FORMAT, SPAN(""));

	format.described = type;
	format.fields = flags;
	format.nfields = COUNT_OF(flags);
	write_record(&job->filter.out, &format);
}

static void
write_module(struct job *job, struct module *module, struct densities *densities)
{
	struct trees trees = {0};
	uint64_t *samples = job->account.samples;

	build_trees(job, &trees, module);
	samples[FATE_USED] = saturating_sub(samples[FATE_USED], module->unprobed_samples);
	samples[FATE_NO_PROBES] = saturating_add(samples[FATE_NO_PROBES], module->unprobed_samples);
	if (module->shortfall > 1)
		trees.type.suffixes |= SUFFIX_PARTIAL;
	write_gcc_version(job, module, trees.type);
	if (job->lists_symbols)
		dwarf_list_functions(module->debug->dwarf, write_symbol, job);
	add_densities(densities, &trees);
	if (module_check(module)) {
		/* The next filter's memory grows as this one writes, so free ours first. */
		module_set_aside(module);
		if (job->filter.frames.out == &job->filter.out)
			job->filter.frames.out =
			    deferred_begin(&job->deferred, &job->filter.out, trees_size(&trees));
		trees_write(&trees, &job->filter.frames);
	}
	trees_free(&trees);
}

/* One profile cannot hold both probes and lines. */
static bool
check_probes_agree(struct job *job)
{
	const struct module *with = NULL, *without = NULL;

	for (size_t i = 0; i < job->catalog.modules.len && !job->ignores_probes; i++) {
		const struct module *module = job->catalog.modules.items[i];

		if (module->debug)
			*(module_has_probes(module) ? &with : &without) = module;
	}
	if (with && without)
		return fail(&job->filter.error,
			    "%s has pseudo-probes, and %s has none: make a profile for each, or "
			    "count the lines of both with --no-probes",
			    with->code->path, without->code->path);
	return true;
}

void
job_write_profile(struct job *job)
{
	struct densities densities = {0};

	if (!check_probes_agree(job))
		return;
	/* The modules hold all that is needed of the address records. */
	profile_free(&job->input);
	job->input = (struct profile){0};
	for (size_t i = 0; i < job->catalog.modules.len && !failed(&job->filter.error); i++)
		if (job->catalog.modules.items[i]->debug)
			write_module(job, job->catalog.modules.items[i], &densities);
	if (!densities.total && job->account.samples[FATE_NO_PROBES])
		error_set(&job->filter.error, "the profile would be empty: the sampled code has no "
					      "pseudo-probes; count its lines with --no-probes");
	else if (!densities.total)
		error_set(
		    &job->filter.error,
		    "the profile would be empty: none of the samples falls on a line of source");
	else if (!failed(&job->filter.error))
		warn_if_too_few(shortfall(job, &densities));
	free(densities.functions.items);
	arena_free(&densities.arena);
}
