/* Merges the call stacks of a profile's records into one tree, and lists it depth first. */
#include "report/stacks.h"

#include "base/sort.h"
#include "report/skip-frames.h"

struct node {
	struct call call;
	struct node *caller, *first_callee, *next;
};

struct builder {
	struct node root;
	ARRAY(struct node *) nodes; /* callers first */
	struct map index;
	struct labels *labels;
	struct frame_skipper *skipper;
	step_list steps;
	bool has_several_events;
	struct arena arena;
};

static struct node *
callee_of(struct builder *b, struct node *caller, struct span name)
{
	const struct label *label = label_of(b->labels, name);
	const uint64_t hash = hash_pair((uintptr_t)caller, label->index);
	struct map_probe probe = map_probe(&b->index, hash);
	struct node *node;

	while ((node = map_next(&b->index, &probe)))
		if (node->caller == caller && node->call.label == label)
			return node;
	node = arena_alloc(&b->arena, sizeof *node);
	*node = (struct node){
	    .call = {.label = label, .depth = caller == &b->root ? 0 : caller->call.depth + 1},
	    .caller = caller};
	map_insert(&b->index, hash, node);
	*ARRAY_PUSH(b->nodes) = node;
	return node;
}

static bool
has_several_events(weighed_list list)
{
	for (size_t i = 1; i < list.len; i++)
		if (!span_equal(record_text(list.items[i].record, TAG_EVENT),
				record_text(list.items[0].record, TAG_EVENT)))
			return true;
	return false;
}

/* Samples of two events never add, so the name of a module then becomes "MODULE (EVENT)". */
static struct span
name_with_event(struct builder *b, struct span module, struct span event)
{
	struct buf name = {0};

	if (!b->has_several_events || !event.len)
		return module;
	buf_put(&name, module);
	buf_printf(&name, "%%20(%.*s)", SPAN_BRIEF(event));

	const struct label *known = map_get_text(&b->labels->by_name, buf_view(&name));
	const struct span kept =
	    known ? known->name : arena_span(&b->labels->arena, buf_view(&name));

	buf_free(&name);
	return kept;
}

static void
add_stack(struct builder *b, const struct weighed *weighed)
{
	const struct span event = record_text(weighed->record, TAG_EVENT);
	struct node *node = &b->root;

	skipper_stack(b->skipper, &b->steps, weighed->record);
	for (size_t i = 0; i < b->steps.len; i++)
		node = callee_of(b, node, name_with_event(b, b->steps.items[i].name, event));
	node->call.own = saturating_add(node->call.own, weighed->own);
}

static void
sum_totals(struct builder *b)
{
	for (size_t i = b->nodes.len; i-- > 0;) {
		struct node *node = b->nodes.items[i];

		node->call.total = saturating_add(node->call.total, node->call.own);
		node->caller->call.total =
		    saturating_add(node->caller->call.total, node->call.total);
	}
}

static int
heavier_first(const void *left, const void *right)
{
	const struct call *a = &(*(struct node *const *)left)->call;
	const struct call *b = &(*(struct node *const *)right)->call;

	return a->total != b->total ? COMPARE(b->total, a->total)
				    : span_compare(a->label->name, b->label->name);
}

static void
link_callees(struct builder *b)
{
	sort_stable(b->nodes.items, b->nodes.len, sizeof(struct node *), heavier_first);
	for (size_t i = b->nodes.len; i-- > 0;) {
		struct node *node = b->nodes.items[i];

		node->next = node->caller->first_callee;
		node->caller->first_callee = node;
	}
}

static const struct node *
next_depth_first(const struct node *node)
{
	if (node->first_callee)
		return node->first_callee;
	while (node && !node->next)
		node = node->caller;
	return node ? node->next : NULL;
}

static void
build(struct stacks *stacks, const struct profile *profile, struct frame_skipper *skipper,
      const struct write_options *options)
{
	const bool is_cs = options->instr.cs || !profile_has_round(profile, ROUND_FIRST);
	struct builder b = {.labels = &stacks->labels, .skipper = skipper};
	weighed_list weights =
	    weigh_round(profile, options->family, is_cs ? ROUND_CS : ROUND_FIRST);

	b.has_several_events = options->family == FAMILY_ADDRESS && has_several_events(weights);
	for (size_t i = 0; i < weights.len; i++)
		if (weights.items[i].own)
			add_stack(&b, &weights.items[i]);
	sum_totals(&b);
	link_callees(&b);
	stacks->total = b.root.call.total;
	for (const struct node *node = &b.root; (node = next_depth_first(node));) {
		*ARRAY_PUSH(stacks->calls) = node->call;
		stacks->height = MAX(stacks->height, node->call.depth + 1);
	}
	free(weights.items);
	free(b.nodes.items);
	free(b.steps.items);
	map_free(&b.index);
	arena_free(&b.arena);
}

bool
write_stacks(stacks_writer *writer, struct profile *profile, const struct write_options *options,
	     struct output *out, struct error *error)
{
	struct stacks stacks = {.unit = family_schemas[options->family].unit};
	struct frame_skipper skipper = {0};
	bool ok = skipper_prepare(&skipper, profile, &options->report, error);

	if (ok)
		build(&stacks, profile, &skipper, options);
	skipper_free(&skipper);
	ok = ok && labels_demangle(&stacks.labels, chosen_demangler(&options->report), error);
	if (ok)
		writer(&stacks, options, out);
	free(stacks.calls.items);
	labels_free(&stacks.labels);
	return ok;
}
