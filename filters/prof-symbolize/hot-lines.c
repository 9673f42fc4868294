/* Finds the lines of source that samples fell on, from addresses or from a sample profile. */
#include <inttypes.h>

#include "codec/md5.h"
#include "heat.h"
#include "job.h"
#include "stream/name.h"

/* Where a function is declared, which the line offsets of a profile count from. */
struct declaration {
	struct span name;
	struct source_file source;
	uint32_t line;
	bool is_ambiguous; /* functions in several places have the name */
};

struct declarations {
	struct map by_md5;
	struct arena arena;
};

static void
finish_heat(struct job *job, struct heat *heat)
{
	for (size_t i = 0; i < job->catalog.modules.len; i++)
		module_check(job->catalog.modules.items[i]);
	if (!heat->total)
		error_set(&job->filter.error, "none of the samples falls on a line of source");
	if (!failed(&job->filter.error))
		heat_write(heat, &job->filter.out);
	heat_free(heat);
}

/*
 * An instruction that the compiler made for several lines has line 0. Its samples go to the line
 * before, which is where a reader would look for them.
 */
static void
add_function(struct heat *heat, struct module *module, const struct function *function)
{
	struct inline_stack stack = {0};
	struct source_frame place = {0};
	struct hot_file *file = NULL;

	for (size_t i = 0; i < function->instruction_count; i++) {
		const uint64_t count = function->counts[i];

		symbolize(module->debug->dwarf, function->instructions[i].address, &stack);
		if (stack.frames.len && stack.frames.items[0].line) {
			const struct source_frame *next = &stack.frames.items[0];

			if (next->file.name.ptr != place.file.name.ptr ||
			    next->file.directory.ptr != place.file.directory.ptr)
				file = heat_file(heat, next->file);
			if (!count && next->line != place.line)
				heat_add_line(heat, file, next->line, 0);
			place = *next;
		}
		if (count) {
			heat_add_line(heat, file, place.line, count);
			heat_add_function(file, place.start_line, place.function, count);
		}
	}
	free(stack.frames.items);
}

static void
count_samples(struct module *module)
{
	for (size_t i = 0; i < module->samples.len; i++) {
		const struct sampled_address sample = module->samples.items[i];
		struct function *function = module_function_at(module, sample.address);

		if (!function)
			continue;

		uint64_t *count = &function->counts[function_index_of(function, sample.address)];

		*count = saturating_add(*count, sample.count);
		function->has_run = true;
	}
}

void
job_write_lines(struct job *job)
{
	struct heat heat = {0};

	for (size_t i = 0; i < job->catalog.modules.len; i++) {
		struct module *module = job->catalog.modules.items[i];

		if (job->account.counts_ranges)
			count_ranges(module, &job->account);
		else
			count_samples(module);
		for (size_t j = 0; j < module->functions.len; j++) {
			const struct function *function = module->functions.items[j];

			if (function->has_run &&
			    (function->has_debug_info || function->has_only_lines))
				add_function(&heat, module, function);
		}
	}
	finish_heat(job, &heat);
}

static bool
add_declaration(void *context, const struct die *die)
{
	struct declarations *all = context;
	uint64_t is_prototype = 0;

	if (die->tag != DW_TAG_subprogram ||
	    (die_number(die, DW_AT_declaration, &is_prototype) && is_prototype))
		return true;

	const struct declaration found = {.name = die_function_name(die),
					  .source = die_declared_file(die),
					  .line = die_declared_line(die)};
	const uint64_t md5 = md5_id(found.name);
	struct declaration *known = map_get_id(&all->by_md5, md5);

	if (known && found.line)
		known->is_ambiguous |= known->line != found.line;
	else if (found.line)
		map_put_id(&all->by_md5, md5, arena_copy(&all->arena, &found, sizeof found));
	return true;
}

/* GCC's local C++ functions have their mangled names only in the symbol table. */
static void
add_mangled_names(struct declarations *all, const struct module *module)
{
	struct inline_stack stack = {0};

	for (size_t i = 0; i < module->symbols.len; i++) {
		const struct elf_symbol *symbol = &module->symbols.items[i];
		struct span suffixes = symbol->name;
		const struct span name = span_cut(&suffixes, '.');

		if (!symbol->is_function || !span_starts(name, SPAN("_Z")) ||
		    map_get_id(&all->by_md5, md5_id(name)) ||
		    !symbolize(module->debug->dwarf, symbol->address, &stack) || !stack.frames.len)
			continue;

		const struct source_frame *outer = &stack.frames.items[stack.frames.len - 1];
		const struct declaration found = {name, outer->file, outer->start_line, false};

		if (found.line)
			map_put_id(&all->by_md5, md5_id(name),
				   arena_copy(&all->arena, &found, sizeof found));
	}
	free(stack.frames.items);
}

/* Returns the samples that have no line. */
static uint64_t
add_frame(struct heat *heat, const struct declarations *all, const struct frame *frame)
{
	const struct declaration *function = map_get_id(&all->by_md5, name_id(frame->name));
	struct hot_file *file =
	    function && !function->is_ambiguous ? heat_file(heat, function->source) : NULL;
	uint64_t sum = 0;

	for (uint32_t i = 0; i < frame->nsamples; i++) {
		const struct sample sample = frame->samples[i];
		/* An offset has 16 bits, so a line before the declaration wraps around. */
		const uint16_t offset = (uint16_t)place_major(sample.place);

		sum = saturating_add(sum, sample.count);
		if (file)
			heat_add_line(heat, file, function->line + (offset < 0x8000 ? offset : 0),
				      sample.count);
	}
	if (file)
		heat_add_function(file, function->line, function->name, sum);
	return file ? 0 : sum;
}

static void
find_declarations(struct job *job, struct declarations *all)
{
	for (size_t i = 0; i < job->catalog.given.len; i++) {
		struct given_binary *given = &job->catalog.given.items[i];
		const struct module *module = catalog_module(&job->catalog, given);

		if (module && module->debug) {
			dwarf_walk(module->debug->dwarf, add_declaration, all);
			add_mangled_names(all, module);
		} else if (module && given->is_operand) {
			fail_without_debug_info(module);
		}
	}
}

void
job_write_lines_of_trees(struct job *job, const struct trees *trees)
{
	struct declarations all = {0};
	struct heat heat = {0};
	uint64_t unplaced = 0;

	if (trees->type.suffixes & SUFFIX_PROBE) {
		error_set(
		    &job->filter.error,
		    "--lines: the places of this profile are probes; give its recording instead");
		return;
	}
	find_declarations(job, &all);
	for (size_t i = 0; i < trees->roots.len; i++)
		for (struct walk w = walk_from(trees->roots.items[i]); w.frame; walk_step(&w))
			if (!w.leaving)
				unplaced =
				    saturating_add(unplaced, add_frame(&heat, &all, w.frame));
	if (unplaced && heat.total && !job->is_quiet)
		inform("of %" PRIu64 " samples, %" PRIu64
		       " are in functions that the binaries lack, "
		       "or have several of",
		       saturating_add(heat.total, unplaced), unplaced);
	finish_heat(job, &heat);
	map_free(&all.by_md5);
	arena_free(&all.arena);
}
