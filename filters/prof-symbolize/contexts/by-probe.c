/* Gives each pseudo-probe the count of its instruction. The copies of a probe add up. */
#include "by-probe.h"

#include "../by-line.h"
#include "samples/trim.h"
#include "stream/name.h"

/* Stripping may have moved the probes to the debug file. */
static const struct binary *
binary_with_probes(const struct module *module)
{
	if (elf_has_pseudo_probes(&module->code->elf))
		return module->code;
	return module->debug && elf_has_pseudo_probes(&module->debug->elf) ? module->debug : NULL;
}

bool
module_has_probes(const struct module *module)
{
	return binary_with_probes(module) != NULL;
}

static void
note_name(struct map *names, struct function *function)
{
	if (function)
		map_set_id(names, (uintptr_t)function->name.ptr, function);
}

/*
 * Code that was inlined by an unknown call counts for its function's own profile. It is left out if
 * that would be all of the profile, which would then make the function look cold.
 */
static void
drop_strays(struct module_probes *probes)
{
	struct module *module = probes->module;
	const struct pseudo_probe **list = probes->table.by_address.items;
	struct map sampled = {0};
	size_t kept = 0;

	for (size_t i = 0; i < module->branches.len; i++) {
		const struct address_pair branch = module->branches.items[i];

		if (branch.count) {
			note_name(&sampled, module_function_at(module, branch.from));
			note_name(&sampled, module_function_at(module, branch.to));
		}
	}
	for (size_t i = 0; i < module->functions.len; i++)
		if (module->functions.items[i]->has_run)
			note_name(&sampled, module->functions.items[i]);
	for (size_t i = 0; i < probes->table.by_address.len; i++) {
		const struct probe_scope *root = list[i]->scope->root;

		if (!root->is_displaced ||
		    map_get_id(&sampled, (uintptr_t)scope_name(probes, root)->text.ptr))
			list[kept++] = list[i];
	}
	probes->table.by_address.len = kept;
	map_free(&sampled);
}

/* Some of a program's files may have been compiled without probes. */
static void
count_unprobed_samples(const struct module_probes *probes)
{
	struct module *module = probes->module;

	for (size_t i = 0; i < module->functions.len; i++) {
		const struct function *function = module->functions.items[i];
		size_t found = 0;

		for (size_t k = 0; k < function->piece_count && !found; k++)
			found = probes_between(probes, function->pieces[k].start,
					       function->pieces[k].end - 1)
				    .len;
		if (!found)
			module->unprobed_samples =
			    saturating_add(module->unprobed_samples, function->samples);
	}
}

void
module_probes_open(struct module_probes *probes, struct module *module)
{
	const struct binary *binary = binary_with_probes(module);

	*probes = (struct module_probes){.module = module};
	if (!failed(module->error) &&
	    !pseudo_probes_read(&probes->table, &binary->elf, &module->symbols, module->error))
		error_prefix(module->error, "%s", binary->path);
	probes->names = arena_array(&probes->table.arena, probes->table.function_count,
				    sizeof(struct pooled_name *));
	count_unprobed_samples(probes);
	drop_strays(probes);
}

void
module_probes_close(struct module_probes *probes)
{
	pseudo_probes_free(&probes->table);
	free(probes->path.items);
}

void
list_scopes(struct module_probes *probes, const struct probe_scope *scope)
{
	for (probes->path.len = 0; scope; scope = scope->call_index ? scope->caller : NULL)
		*ARRAY_PUSH(probes->path) = scope;
}

struct pooled_name *
scope_name(struct module_probes *probes, const struct probe_scope *scope)
{
	struct pooled_name **name = &probes->names[scope->function->number];

	if (!*name)
		*name = pooled_name_of(
		    name_pool_add(probes->module->names,
				  name_spell(&probes->table.arena, scope->function->name)));
	return *name;
}

struct probe_list
probes_between(const struct module_probes *probes, uint64_t first, uint64_t last)
{
	const size_t start = pseudo_probes_from(&probes->table, first);
	size_t end = start;

	while (end < probes->table.by_address.len &&
	       probes->table.by_address.items[end]->address <= last)
		end++;
	return (struct probe_list){end > start ? &probes->table.by_address.items[start] : NULL,
				   end - start};
}

struct function *
probed_callee(struct module *module, uint64_t address)
{
	struct function *function = module_function_at(module, address);

	return function && function->entry == address ? function : NULL;
}

void
frame_add_sample(struct trees *trees, struct frame *frame, uint64_t place, uint64_t count)
{
	struct sample sample = {place, count};

	frame_add_body(trees, frame, &(struct frame){.samples = &sample, .nsamples = 1});
	trees_add_count(trees, &frame->total, count);
}

struct probe_builder {
	struct trees *trees;
	struct module_probes probes;
	struct map frames; /* by the address of their scope */
};

/* Scopes are nested no deeper than frames may be. */
static struct frame *
frame_of_scope(struct probe_builder *b, const struct probe_scope *innermost)
{
	struct frame *frame = map_get_id(&b->frames, (uintptr_t)innermost);

	if (frame)
		return frame;
	list_scopes(&b->probes, innermost);
	for (size_t i = b->probes.path.len; i--;) {
		const struct probe_scope *scope = b->probes.path.items[i];
		const struct span name = scope_name(&b->probes, scope)->text;
		const uint64_t checksum = scope->function->checksum;

		frame = frame ? frame_inlinee(b->trees, frame, place_of(scope->call_index, 0), name,
					      checksum)
			      : trees_root(b->trees, name, NO_CALLERS, checksum);
	}
	map_put_id(&b->frames, (uintptr_t)innermost, frame);
	return frame;
}

static void
add_probe(struct probe_builder *b, const struct pseudo_probe *probe, uint64_t count)
{
	struct frame *frame = frame_of_scope(b, probe->scope);

	frame_add_sample(b->trees, frame, probe_place(probe), count);
	if (probe->index == ENTRY_PROBE && !frame->parent)
		trees_add_count(b->trees, &frame->head, count);
	while ((frame = frame->parent))
		trees_add_count(b->trees, &frame->total, count);
}

static void
add_function(struct probe_builder *b, const struct function *function)
{
	for (size_t i = 0; i < function->piece_count; i++) {
		const struct code_range piece = function->pieces[i];
		const struct probe_list list =
		    probes_between(&b->probes, piece.start, piece.end - 1);

		for (size_t k = 0; k < list.len; k++)
			add_probe(
			    b, list.items[k],
			    function->counts[function_index_of(function, list.items[k]->address)]);
	}
}

static void
add_branch(struct probe_builder *b, struct address_pair branch)
{
	const struct pseudo_probe *call =
	    branch.from == ELSEWHERE ? NULL : call_probe_at(&b->probes.table, branch.from);
	const struct function *callee = call ? probed_callee(b->probes.module, branch.to) : NULL;

	if (callee && branch.count)
		frame_add_target(b->trees, frame_of_scope(b, call->scope), place_of(call->index, 0),
				 callee->name, branch.count);
}

void
build_by_probe(struct trees *trees, struct module *module)
{
	struct probe_builder b = {.trees = trees};

	trees->type = (struct type){KIND_SAMPLE,
				    SUFFIX_PROBE | (module->has_fs_discriminators ? SUFFIX_FS : 0)};
	module_probes_open(&b.probes, module);
	for (size_t i = 0; i < module->functions.len; i++)
		if (module->functions.items[i]->has_run)
			add_function(&b, module->functions.items[i]);
	for (size_t i = 0; i < module->branches.len; i++)
		add_branch(&b, module->branches.items[i]);
	for (size_t i = 0; i < trees->roots.len; i++)
		frame_cover_calls(trees, trees->roots.items[i]);
	trees_drop_initialisers(trees);
	module_probes_close(&b.probes);
	map_free(&b.frames);
}
