/* Measures inlined code, so that the pre-inliner knows what a call would cost. */
#include "sizes.h"

#include "../places.h"
#include "base/policy.h"
#include "stream/name.h"

/* The note of a chain. */
struct size {
	bool is_known; /* some copy has just these callers */
	uint64_t bytes;
	uint64_t rank;
	const struct size *stand_in; /* of the chains with one more caller, the first in rank */
};

uint64_t
call_rank(struct name_ranks *ranks, uint64_t place, const struct pooled_name *name)
{
	while (ranks->ids.len <= name->index)
		*ARRAY_PUSH(ranks->ids) = 0;
	if (!ranks->ids.items[name->index])
		ranks->ids.items[name->index] = name_id(name->text);
	return ranks->ids.items[name->index] +
	       33 * ((uint64_t)place_minor(place) << 32 | place_major(place));
}

static void *
new_size(void *context, const struct chain *chain)
{
	struct code_sizes *sizes = context;
	struct size *size = arena_array(&sizes->arena, 1, sizeof *size),
		    *outer = chain->outer->note;

	size->rank = call_rank(&sizes->ranks, chain->place, chain->caller);
	if (!outer->stand_in || size->rank < outer->stand_in->rank)
		outer->stand_in = size;
	return size;
}

static void
add_bytes(struct code_sizes *sizes, struct chain *copy, uint64_t bytes)
{
	if (!sizes->copies.empty.note)
		sizes->copies.empty.note = arena_array(&sizes->arena, 1, sizeof(struct size));

	struct size *size = chain_note(&sizes->copies, copy, new_size, sizes);

	size->is_known = true;
	size->bytes += bytes;
}

/* With probes, the discriminator of a call holds its probe's index, above three bits of marking. */
static uint64_t
place_of_call(const struct inlined_place *call, bool has_probes)
{
	const uint32_t packed = call->discriminator;

	if (has_probes)
		return place_of(packed >> 3 & (packed >> 28 & 1 ? 0x1fff : 0xffff), 0);
	return like_llvm.misplaces_head_counts ? place_of(place_major(call->place), packed)
					       : call->place;
}

static struct chain *
copy_at(struct code_sizes *sizes, const struct places *places, const struct function *function,
	bool has_probes)
{
	const struct inlined_place *frames = places->frames.items;
	const size_t depth = places->frames.len;
	struct chain *copy =
	    chain_push(&sizes->copies, &sizes->copies.empty,
		       pooled_name_of(depth ? frames[depth - 1].name : function->name), 0);

	for (size_t i = depth; i > 1; i--)
		copy = chain_push(&sizes->copies, copy, pooled_name_of(frames[i - 2].name),
				  place_of_call(&frames[i - 2], has_probes));
	return copy;
}

/*
 * An inlined function may have been optimised away, leaving only its probes. It then costs nothing.
 */
static void
add_probed_copies(struct code_sizes *sizes, struct module_probes *probes, struct code_range piece)
{
	const struct probe_list list = probes_between(probes, piece.start, piece.end - 1);

	for (size_t i = 0; i < list.len; i++) {
		const struct probe_scope *scope = list.items[i]->scope;

		if (list.items[i] != scope->probes)
			continue;

		struct chain *copy =
		    chain_push(&sizes->copies, &sizes->copies.empty, scope_name(probes, scope), 0);

		for (; scope->caller; scope = scope->caller)
			copy = chain_push(&sizes->copies, copy, scope_name(probes, scope->caller),
					  place_of(scope->call_index, 0));
		add_bytes(sizes, copy, 0);
	}
}

void
code_sizes_add(struct code_sizes *sizes, struct module *module, struct function *function,
	       struct module_probes *probes)
{
	struct places places = {0};

	for (struct site site = {function, 0}; site.index < function->instruction_count;
	     site.index++) {
		places_look_up(&places, module, site);
		add_bytes(sizes, copy_at(sizes, &places, function, probes != NULL),
			  site_instruction(site)->length);
	}
	for (size_t i = 0; probes && i < function->piece_count; i++)
		add_probed_copies(sizes, probes, function->pieces[i]);
	places_free(&places);
}

uint64_t
code_size_of(const struct code_sizes *sizes, const struct context *context)
{
	const struct chain *copy = &sizes->copies.empty;
	const struct size *best = copy->note;

	for (uint64_t place = 0;
	     context->name && (copy = chain_find(&sizes->copies, copy, context->name, place));
	     place = context->place, context = context->parent) {
		const struct size *size = copy->note;

		best = size->is_known || !best->is_known ? size : best;
	}
	while (best && !best->is_known)
		best = best->stand_in;
	return best ? best->bytes : 0;
}

void
code_sizes_free(struct code_sizes *sizes)
{
	chains_free(&sizes->copies);
	free(sizes->ranks.ids.items);
	arena_free(&sizes->arena);
}
