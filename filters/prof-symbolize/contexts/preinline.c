/* Decides which calls to inline, with the budgets that llvm-profgen has. Sizes are in bytes. */
#include "preinline.h"

#include "base/sort.h"
#include "profile/summary.h"
#include "samples/call-graph.h"
#include "samples/summary.h"

enum {
	/* A function may grow to so many times its size, within these bounds. */
	GROWTH = 12,
	SMALLEST_BUDGET = 100,
	LARGEST_BUDGET = 50000,
	/* The largest callee for the hottest calls. Cooler calls get their share of that. */
	HOTTEST_CALLEE = 150000,
	/* A callee may be so many times larger where the compiler chose to inline it before. */
	REPEAT_BONUS = 100,
	/* The counts that make up this many millionths of the profile are the hottest. */
	HOTTEST_CUTOFF = 100000,
};

struct candidate {
	struct context *context;
	uint64_t calls, size;
	uint64_t id, caller_turn; /* these settle ties */
};

struct preinliner {
	struct context_tree *tree;
	const struct code_sizes *sizes;
	uint64_t cold_count, hottest_count;
	struct call_graph graph;       /* the copies of a function are its contexts */
	ARRAY(struct candidate) queue; /* a heap, with the best candidate first */
	uint64_t turns;
	struct name_ranks ranks;
};

/* As for the compiler, the counts that matter are those of each function's summed contexts. */
static void
find_thresholds(struct preinliner *p)
{
	struct trees functions = {.samples_only = true};
	struct summary summary = {0};

	for (size_t i = 0; i < p->tree->all.len; i++) {
		struct frame *frame = p->tree->all.items[i]->frame;

		if (frame)
			frame_add(&functions, trees_root(&functions, frame->name, NO_CALLERS, 0),
				  frame);
	}
	summary_add_roots(&summary, &functions);
	p->cold_count = summary_threshold(&summary, THRESHOLD_COLD);
	p->hottest_count =
	    summary_threshold(&summary, (struct threshold){HOTTEST_CUTOFF, COUNT_UNSET});
	summary_free(&summary);
	trees_free(&functions);
}

/* Both ends of a call have counted it, and either may have missed some. */
static uint64_t
calls_of(const struct context *callee)
{
	if (!callee->frame || !callee->parent->frame)
		return 0;

	const struct field *call =
	    frame_find_call(callee->parent->frame, callee->place, callee->name->text);

	frame_settle(callee->frame);
	return MAX(call ? call->value : 0, frame_entry_count(callee->frame, true));
}

static int
compare_names_falling(const void *left, const void *right)
{
	const struct graph_function *const *a = left, *const *b = right;

	return name_order((*b)->name, (*a)->name);
}

static void
add_calls_to(struct call_graph *graph, struct graph_function *callee)
{
	for (size_t i = 0; i < callee->copies.len; i++) {
		const struct context *context = callee->copies.items[i];

		if (context->parent->name)
			call_graph_add_call(graph,
					    call_graph_function(graph, context->parent->name->text),
					    callee, calls_of(context));
	}
}

/*
 * Lists the contexts of each function, those with the fewest callers first. The order matters,
 * since a sum of contexts counts as inlined before only if the first of them was.
 */
static void
list_contexts(struct preinliner *p)
{
	ARRAY(struct keyed) listed = {0};

	*ARRAY_PUSH(listed) = (struct keyed){0, &p->tree->top};
	for (size_t i = 0; i < listed.len; i++) {
		struct context *context = listed.items[i].item;
		const size_t first = listed.len;

		for (struct context *callee = context->first_child; callee;
		     callee = callee->sibling)
			*ARRAY_PUSH(listed) = (struct keyed){
			    call_rank(&p->ranks, callee->place, callee->name), callee};
		sort_keyed(listed.items + first, listed.len - first);
		if (context->name) {
			struct graph_function *function =
			    call_graph_function(&p->graph, context->name->text);

			*ARRAY_PUSH(function->copies) = context;
		}
	}
	free(listed.items);
}

/* Where the calls leave a choice, the names decide, so the order of the samples does not. */
static void
sort_functions(struct preinliner *p)
{
	list_contexts(p);
	sort_stable(p->graph.order.items, p->graph.order.len, sizeof(struct graph_function *),
		    compare_names_falling);
	for (size_t i = 0; i < p->graph.order.len; i++)
		add_calls_to(&p->graph, p->graph.order.items[i]);
	call_graph_sort_by_count(&p->graph, p->cold_count ? saturating_add(p->cold_count, 1) : 0);
}

/* What costs nothing comes first, then the most frequent calls, and then the smallest callees. */
static bool
comes_before(const struct candidate *a, const struct candidate *b)
{
	if (!a->size != !b->size)
		return !a->size;
	if (a->calls != b->calls)
		return a->calls > b->calls;
	if (a->size != b->size)
		return a->size < b->size;
	/* LLVM goes by the MD5 of the name, and leaves the rest to chance. */
	if (a->id != b->id)
		return a->id > b->id;
	return a->caller_turn != b->caller_turn ? a->caller_turn < b->caller_turn
						: a->context->place < b->context->place;
}

/* Of equal candidates, those whose caller was inlined earlier come first. */
static void
offer_callees(struct preinliner *p, const struct context *caller)
{
	p->turns++;
	for (struct context *callee = caller->first_child; callee; callee = callee->sibling) {
		if (!callee->frame)
			continue;

		const struct candidate offered = {callee, calls_of(callee),
						  code_size_of(p->sizes, callee),
						  call_rank(&p->ranks, 0, callee->name), p->turns};
		size_t at = p->queue.len;

		*ARRAY_PUSH(p->queue) = offered;
		for (; at && comes_before(&offered, &p->queue.items[(at - 1) / 2]);
		     at = (at - 1) / 2)
			p->queue.items[at] = p->queue.items[(at - 1) / 2];
		p->queue.items[at] = offered;
	}
}

static struct candidate
take_best(struct preinliner *p)
{
	struct candidate *heap = p->queue.items;
	const struct candidate best = heap[0], last = heap[--p->queue.len];
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < p->queue.len; at = child) {
		child += child + 1 < p->queue.len && comes_before(&heap[child + 1], &heap[child]);
		if (!comes_before(&heap[child], &last))
			break;
		heap[at] = heap[child];
	}
	heap[at] = last;
	return best;
}

static uint64_t
largest_callee(const struct preinliner *p, struct candidate call)
{
	if (call.calls <= p->cold_count)
		return 0;

	const double hotness =
	    call.calls >= p->hottest_count
		? 1
		: (double)(call.calls - p->cold_count) / (double)(p->hottest_count - p->cold_count);
	const uint64_t size = 1 + (uint64_t)(hotness * (double)HOTTEST_CALLEE);

	return call.context->frame->attributes & ATTR_WAS_INLINED ? size * REPEAT_BONUS : size;
}

static bool
is_undecided(const struct context *context)
{
	return context->frame && context->parent->name &&
	       !(context->frame->attributes & ATTR_SHOULD_INLINE);
}

/*
 * A function's callers have had their turn, so what they did not inline is its own. In recursion,
 * moving one context may give counts to another that was already passed.
 */
static void
gather_contexts(struct preinliner *p, const struct graph_function *function)
{
	for (bool has_moved = true; has_moved;) {
		has_moved = false;
		for (size_t i = 0; i < function->copies.len; i++) {
			if (is_undecided(function->copies.items[i])) {
				context_forget_callers(p->tree, function->copies.items[i]);
				has_moved = true;
			}
		}
	}
}

static void
decide_function(struct preinliner *p, const struct graph_function *function)
{
	gather_contexts(p, function);

	const struct context *own =
	    context_find(p->tree, &p->tree->top, 0, pooled_name_of(function->name));

	if (!own || !own->frame)
		return;

	uint64_t size = code_size_of(p->sizes, own);
	const uint64_t budget = MAX(MIN(size * GROWTH, LARGEST_BUDGET), SMALLEST_BUDGET);

	p->queue.len = 0;
	for (offer_callees(p, own); p->queue.len && size < budget;) {
		const struct candidate best = take_best(p);

		if (best.size > largest_callee(p, best))
			continue;
		best.context->frame->attributes |= ATTR_SHOULD_INLINE;
		size += best.size;
		offer_callees(p, best.context);
	}
}

void
preinline(struct context_tree *tree, const struct code_sizes *sizes)
{
	struct preinliner p = {.tree = tree, .sizes = sizes};

	find_thresholds(&p);
	sort_functions(&p);
	for (size_t i = 0; i < p.graph.order.len; i++)
		decide_function(&p, p.graph.order.items[i]);
	tree->trees->type.suffixes |= SUFFIX_PREINLINED;
	call_graph_free(&p.graph);
	free(p.queue.items);
	free(p.ranks.ids.items);
}
