/* Builds contexts whose places are pseudo-probes. */
#include "../by-line.h"
#include "attribute.h"
#include "callers.h"

struct probe_builder {
	struct context_tree *tree;
	struct module_probes *probes;
	struct caller_finder callers;
	struct map visits;
	struct arena arena;
};

/* A scope, as reached by one chain of calls. */
struct visit {
	const struct chain *calls;
	const struct probe_scope *scope;
	struct context *context;
	bool has_zeros; /* each probe of the scope has a sample in the context */
};

/*
 * Adds the calls that a scope was inlined through. The compiler could not tell which call one
 * without a probe is, so a context starts after it.
 */
static struct chain *
push_inlined_calls(struct probe_builder *b, struct chain *calls, const struct probe_scope *scope)
{
	list_scopes(b->probes, scope);

	const struct probe_scope *const *path = b->probes->path.items;
	const size_t outermost = b->probes->path.len - 1;

	if (path[outermost]->caller)
		calls = &b->tree->calls.empty;
	for (size_t i = outermost; i > 0; i--)
		calls = chain_push(&b->tree->calls, calls, scope_name(b->probes, path[i]),
				   place_of(path[i - 1]->call_index, 0));
	return calls;
}

static struct chain *
add_call_at(void *builder, struct chain *calls, const struct point *call, bool is_outermost)
{
	struct probe_builder *b = builder;
	const struct pseudo_probe *probe = call_probe_at(&b->probes->table, call->address);

	(void)is_outermost;
	if (!probe)
		return &b->tree->calls.empty;
	return chain_push(&b->tree->calls, push_inlined_calls(b, calls, probe->scope),
			  scope_name(b->probes, probe->scope), place_of(probe->index, 0));
}

static struct frame *
frame_for(struct probe_builder *b, struct context *context, const struct probe_scope *scope)
{
	struct frame *frame = context_frame(b->tree, context);

	frame->checksum = scope->function->checksum;
	return frame;
}

static struct visit *
visit_of(struct probe_builder *b, struct chain *calls, const struct probe_scope *scope)
{
	struct map_probe slot =
	    map_probe(&b->visits, hash_pair((uintptr_t)calls, (uintptr_t)scope));
	struct visit *visit;

	while ((visit = map_next(&b->visits, &slot)))
		if (visit->calls == calls && visit->scope == scope)
			return visit;
	visit = arena_alloc(&b->arena, sizeof *visit);
	*visit = (struct visit){.calls = calls, .scope = scope};
	visit->context = context_under(b->tree, push_inlined_calls(b, calls, scope),
				       scope_name(b->probes, scope));
	frame_for(b, visit->context, scope)->attributes |= scope->caller ? ATTR_WAS_INLINED : 0;
	map_insert(&b->visits, slot.hash, visit);
	return visit;
}

static void
add_block(struct probe_builder *b, struct chain *calls, const struct pseudo_probe *probe,
	  uint64_t count)
{
	const struct probe_scope *scope = probe->scope;
	struct visit *visit = visit_of(b, calls, scope);
	const struct context *context = visit->context;
	struct trees *trees = b->tree->trees;

	/* To the compiler, a count of 0 means cold code, and a missing one that it must guess. */
	for (size_t i = 0; !visit->has_zeros && i < scope->probe_count; i++)
		frame_add_sample(trees, context->frame, probe_place(&scope->probes[i]), 0);
	visit->has_zeros = true;
	frame_add_sample(trees, context->frame, probe_place(probe), count);
	if (probe->index != ENTRY_PROBE)
		return;
	trees_add_count(trees, &context->frame->head, count);

	/* No branch leads to an inlined callee, so its entry stands for the call. */
	if (scope->caller && context->parent != &b->tree->top) {
		struct frame *caller = frame_for(b, context->parent, scope->caller);

		frame_add_sample(trees, caller, context->place, count);
		frame_add_target(trees, caller, context->place, context->name->text, count);
	}
}

static void
add_call(struct probe_builder *b, struct chain *calls, const struct stretch *stretch)
{
	const struct point *from = stretch->branch->from, *to = stretch->branch->to;
	const struct pseudo_probe *probe = call_probe_at(&b->probes->table, from->address);

	if (!probe)
		return;

	struct frame *frame = visit_of(b, calls, probe->scope)->context->frame;

	frame_add_sample(b->tree->trees, frame, place_of(probe->index, 0), stretch->count);
	if (to->site.function->entry == to->address)
		frame_add_target(b->tree->trees, frame, probe_place(probe), to->site.function->name,
				 stretch->count);
}

static void
add_stretch(struct probe_builder *b, struct chains *stacks, const struct stretch *stretch)
{
	const struct point *from = stretch->branch->from;
	struct chain *calls =
	    find_callers(&b->callers, chain_shorten(stacks, stretch->stack), from->site.function);

	if (stretch->is_straight) {
		const struct probe_list list =
		    probes_between(b->probes, stretch->first->address, from->address);

		for (size_t i = 0; i < list.len; i++)
			if (!list.items[i]->is_call)
				add_block(b, calls, list.items[i], stretch->count);
	}
	if (stretch->branch->to->module == from->module)
		add_call(b, calls, stretch);
}

void
attribute_by_probe(struct context_tree *tree, struct unwinder *unwinder,
		   struct module_probes *probes, bool restores_tail_calls)
{
	struct probe_builder b = {
	    .tree = tree, .probes = probes, .callers = {.add_call = add_call_at, .context = &b}};
	struct stretch *const *stretches = unwinder->stretches.items;

	caller_finder_start(&b.callers, unwinder, probes->module, &tree->calls.empty,
			    restores_tail_calls);
	for (size_t i = 0; i < unwinder->stretches.len; i++)
		if (stretches[i]->branch->from->module == probes->module)
			add_stretch(&b, &unwinder->stacks, stretches[i]);
	caller_finder_free(&b.callers);
	map_free(&b.visits);
	arena_free(&b.arena);
}
