/* Finds, moves and lists calling contexts. */
#include "context-tree.h"

void
context_tree_init(struct context_tree *tree, struct trees *trees, uint32_t max_depth)
{
	*tree = (struct context_tree){.trees = trees, .calls.max_depth = max_depth};
	tree->calls.empty.note = &tree->top;
}

void
context_tree_free(struct context_tree *tree)
{
	free(tree->all.items);
	chains_free(&tree->calls);
	map_free(&tree->index);
	arena_free(&tree->arena);
}

void
context_tree_drop_chains(struct context_tree *tree)
{
	chains_free(&tree->calls);
	tree->calls = (struct chains){0};
}

static uint64_t
hash_context(const struct context *parent, uint64_t place, const struct pooled_name *name)
{
	return hash_pair((uintptr_t)parent + (place << 24 | place >> 40), (uintptr_t)name);
}

/* The index also has each context under the parents that it has left, where it matches no more. */
struct context *
context_find(const struct context_tree *tree, const struct context *parent, uint64_t place,
	     const struct pooled_name *name)
{
	struct map_probe probe = map_probe(&tree->index, hash_context(parent, place, name));
	struct context *context;

	while ((context = map_next(&tree->index, &probe)))
		if (context->parent == parent && context->place == place && context->name == name)
			break;
	return context;
}

static void
attach(struct context_tree *tree, struct context *context, struct context *parent, uint64_t place)
{
	context->parent = parent;
	context->place = place;
	context->sibling = parent->first_child;
	context->link = &parent->first_child;
	if (context->sibling)
		context->sibling->link = &context->sibling;
	parent->first_child = context;
	map_insert(&tree->index, hash_context(parent, place, context->name), context);
}

static void
detach(struct context *context)
{
	*context->link = context->sibling;
	if (context->sibling)
		context->sibling->link = context->link;
	context->parent = NULL;
}

struct context *
context_child(struct context_tree *tree, struct context *parent, uint64_t place,
	      struct pooled_name *name)
{
	struct context *context = context_find(tree, parent, place, name);

	if (!context) {
		context = *ARRAY_PUSH(tree->all) = arena_array(&tree->arena, 1, sizeof *context);
		context->name = name;
		attach(tree, context, parent, place);
	}
	return context;
}

static void *
context_of_caller(void *tree, const struct chain *chain)
{
	return context_child(tree, chain->outer->note, chain->outer->place, chain->caller);
}

struct context *
context_under(struct context_tree *tree, struct chain *calls, struct pooled_name *name)
{
	calls = chain_shorten(&tree->calls, calls);
	return context_child(tree, chain_note(&tree->calls, calls, context_of_caller, tree),
			     calls->place, name);
}

struct frame *
context_frame(struct context_tree *tree, struct context *context)
{
	if (!context->frame)
		context->frame = frame_new(tree->trees, context->name->text, 0);
	return context->frame;
}

/* A detached context, and where it is to go. */
struct move {
	struct context *context, *parent;
	uint64_t place;
};

void
context_forget_callers(struct context_tree *tree, struct context *context)
{
	ARRAY(struct move) moves = {0};

	detach(context);
	for (*ARRAY_PUSH(moves) = (struct move){context, &tree->top, 0}; moves.len;) {
		const struct move move = moves.items[--moves.len];
		struct context *from = move.context;
		struct context *twin = context_find(tree, move.parent, move.place, from->name);

		if (!twin) {
			attach(tree, from, move.parent, move.place);
			continue;
		}
		if (!twin->frame)
			twin->frame = from->frame;
		else if (from->frame)
			frame_add(tree->trees, twin->frame, from->frame);
		from->frame = NULL;
		for (struct context *child; (child = from->first_child); detach(child))
			*ARRAY_PUSH(moves) = (struct move){child, twin, child->place};
	}
	free(moves.items);
}

/* A parent's callers are the end of its child's, so the two share one list. */
static struct callers
callers_of(struct context_tree *tree, struct context *context)
{
	size_t depth = 0;

	for (const struct context *at = context; at->parent != &tree->top; at = at->parent)
		depth++;
	if (depth && !context->callers) {
		struct caller *list = arena_alloc(&tree->trees->arena, depth * sizeof *list);
		struct context *at = context;

		for (size_t i = 0; i < depth; i++, at = at->parent) {
			list[i] = (struct caller){at->place, at->parent->name};
			at->callers = &list[i];
		}
	}
	return (struct callers){context->callers, depth};
}

void
context_tree_finish(struct context_tree *tree)
{
	map_free(&tree->index);
	for (size_t i = tree->all.len; i--;) {
		struct frame *frame = tree->all.items[i]->frame;

		if (!frame)
			continue;
		frame->callers = callers_of(tree, tree->all.items[i]);
		frame->depth = (uint32_t)frame->callers.len;
		*ARRAY_PUSH(tree->trees->roots) = frame;
	}
	trees_settle(tree->trees);
}
