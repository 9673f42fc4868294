/*
 * Builds contexts whose places are lines. An inlined function has contexts like any other, so a
 * stretch is cut into runs that lie in one of them.
 */
#include "../by-line.h"
#include "../places.h"
#include "attribute.h"
#include "base/policy.h"
#include "callers.h"

/* A function, with the calls that it was inlined through. */
struct scope {
	struct chain *calls; /* from a set of their own */
	struct pooled_name *name;
};

/* Where one instruction belongs. */
struct line {
	struct scope scope; /* its name is NULL without debug information */
	uint64_t place;
	uint64_t count; /* in the context that is being summed */
	uint32_t copies, discriminator;
	bool is_known;
};

/* Instructions that ran one after another in one context. */
struct run {
	struct line *first;
	size_t length;
	uint64_t count;
	struct run *next;
};

struct line_builder {
	struct context_tree *tree;
	struct module *module;
	struct places places;
	struct chains inlined;
	struct chain dropped; /* the note of a stack whose code is not counted */
	ARRAY(const struct chain *) listed;
	struct map lines; /* for each function, by its address, a line for each instruction */
	struct arena arena;
};

static void
look_up(struct line_builder *b, struct line *line, struct site site)
{
	struct chain *calls = &b->inlined.empty;

	places_look_up(&b->places, b->module, site);
	line->is_known = true;
	for (size_t i = 0; i < b->places.frames.len; i++) {
		const struct inlined_place *frame = &b->places.frames.items[i];

		if (i)
			calls = chain_push(&b->inlined, calls, line->scope.name, line->place);
		line->scope = (struct scope){calls, pooled_name_of(frame->name)};
		line->place = frame->place;
		line->discriminator = frame->discriminator;
		line->copies = b->places.copies;
	}
}

/* Returns the lines of count instructions, from a site on. */
static struct line *
lines_at(struct line_builder *b, struct site site, size_t count)
{
	struct line *lines = map_get_id(&b->lines, (uintptr_t)site.function);

	if (!lines) {
		lines = arena_array(&b->arena, site.function->instruction_count, sizeof *lines);
		map_put_id(&b->lines, (uintptr_t)site.function, lines);
	}
	for (size_t i = site.index; i < site.index + count; i++)
		if (!lines[i].is_known)
			look_up(b, &lines[i], (struct site){site.function, i});
	return &lines[site.index];
}

/* The note of a chain of inlined calls: the last chain that it was added to, and the result. */
struct graft {
	const struct chain *onto;
	struct chain *result;
};

/* Neighbouring runs have the same stack and most of their inlined calls in common. */
static struct chain *
push_inlined_calls(struct line_builder *b, struct chain *calls, struct chain *inlined)
{
	struct chain *result = calls;

	for (b->listed.len = 0; inlined->depth; inlined = inlined->outer) {
		if (!inlined->note)
			inlined->note = arena_array(&b->arena, 1, sizeof(struct graft));

		const struct graft *last = inlined->note;

		if (last->onto == calls) {
			result = last->result;
			break;
		}
		*ARRAY_PUSH(b->listed) = inlined;
	}
	for (size_t i = b->listed.len; i--;) {
		const struct chain *call = b->listed.items[i];

		result = chain_push(&b->tree->calls, result, call->caller, call->place);
		*(struct graft *)call->note = (struct graft){calls, result};
	}
	return result;
}

static struct chain *
push_call_of(struct line_builder *b, struct chain *calls, const struct line *line)
{
	return chain_push(&b->tree->calls, push_inlined_calls(b, calls, line->scope.calls),
			  line->scope.name, line->place);
}

/*
 * A call without debug information cannot be named, so a context starts after it. llvm-profgen
 * drops all that ran under such a call. That is imitated only for the outermost one, which is
 * _start in a few stray stacks: all of a static program runs under the others.
 */
static struct chain *
add_call_at(void *builder, struct chain *calls, const struct point *call, bool is_outermost)
{
	struct line_builder *b = builder;
	const struct line *line = lines_at(b, call->site, 1);

	if (line->scope.name)
		return calls == &b->dropped ? calls : push_call_of(b, calls, line);
	return like_llvm.drops_undescribed_stacks && is_outermost ? &b->dropped
								  : &b->tree->calls.empty;
}

static struct context *
context_of(struct line_builder *b, struct chain *calls, struct scope scope)
{
	struct context *context =
	    context_under(b->tree, push_inlined_calls(b, calls, scope.calls), scope.name);

	context_frame(b->tree, context)->attributes |= scope.calls->depth ? ATTR_WAS_INLINED : 0;
	return context;
}

static bool
same_scope(struct scope a, struct scope b)
{
	return a.calls == b.calls && a.name == b.name;
}

static void
add_runs(struct line_builder *b, struct chain *calls, const struct stretch *stretch)
{
	const size_t count = stretch->branch->from->site.index - stretch->first->site.index + 1;
	struct line *lines = lines_at(b, stretch->first->site, count);

	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && same_scope(lines[end].scope, lines[start].scope))
			end++;
		if (!lines[start].scope.name)
			continue;

		struct context *context = context_of(b, calls, lines[start].scope);
		const struct run run = {&lines[start], end - start, stretch->count, context->note};

		context->note = arena_copy(&b->arena, &run, sizeof run);
	}
}

/*
 * llvm-profgen neither decodes the discriminator of the call nor shortens the chain here, as it
 * does for the callee's body. So the head count may go to a context that has nothing else.
 */
static struct context *
callee_context(struct line_builder *b, struct chain *calls, const struct line *call,
	       const struct function *callee)
{
	if (!like_llvm.misplaces_head_counts)
		return context_under(b->tree, push_call_of(b, calls, call),
				     pooled_name_of(callee->name));
	return context_child(b->tree, context_of(b, calls, call->scope),
			     place_of(place_major(call->place), call->discriminator),
			     pooled_name_of(callee->name));
}

static void
add_branch(struct line_builder *b, struct chain *calls, const struct stretch *stretch)
{
	const struct point *from = stretch->branch->from, *to = stretch->branch->to;
	const struct line *line = calls != &b->dropped ? lines_at(b, from->site, 1) : NULL;
	const struct function *callee = to->site.function;
	struct context *caller =
	    line && line->scope.name ? context_of(b, calls, line->scope) : NULL;
	struct trees *trees = b->tree->trees;

	if (!callee->has_debug_info || callee->entry != to->address)
		return;

	struct context *called =
	    caller ? callee_context(b, calls, line, callee)
		   : context_child(b->tree, &b->tree->top, 0, pooled_name_of(callee->name));

	if (caller)
		frame_add_target(trees, caller->frame, line->place, callee->name, stretch->count);
	trees_add_count(trees, &context_frame(b->tree, called)->head, stretch->count);
}

/* A line runs as often as its hottest instruction, while the total is a sum over instructions. */
static void
sum_runs(struct trees *trees, struct frame *frame, const struct run *runs)
{
	for (const struct run *run = runs; run; run = run->next)
		for (struct line *line = run->first; line < run->first + run->length; line++)
			trees_add_count(trees, &line->count, run->count);
	for (const struct run *run = runs; run; run = run->next) {
		for (struct line *line = run->first; line < run->first + run->length; line++) {
			if (!line->count)
				continue;
			trees_add_count(trees, &frame->total, line->count);
			frame_raise_sample(trees, frame, line->place,
					   saturating_mul(line->count, line->copies));
			line->count = 0;
		}
	}
}

/* No branch leads to an inlined callee, so its first line tells how often it was called. */
static void
infer_call(struct context_tree *tree, const struct context *callee)
{
	struct frame *caller = context_frame(tree, callee->parent);
	const uint64_t calls = callee->frame->nsamples ? frame_entry_count(callee->frame, true) : 1;

	frame_add_target(tree->trees, caller, callee->place, callee->name->text, calls);
	frame_add_sample(tree->trees, caller, callee->place, calls);
}

/* Callees come before their callers here. */
static void
count_calls(struct context_tree *tree)
{
	for (size_t i = tree->all.len; i--;) {
		const struct context *context = tree->all.items[i];

		if (!context->frame)
			continue;
		if (!context->frame->head && context->parent != &tree->top)
			infer_call(tree, context);
		frame_cover_calls(tree->trees, context->frame);
	}
}

void
attribute_by_line(struct context_tree *tree, struct unwinder *unwinder, struct module *module,
		  bool restores_tail_calls)
{
	struct line_builder b = {.tree = tree, .module = module};
	struct caller_finder callers = {.add_call = add_call_at, .context = &b};

	/*
	 * Without the tail calls, a callee's body is apart from its head count, as in llvm-profgen.
	 */
	caller_finder_start(&callers, unwinder, module, &tree->calls.empty,
			    restores_tail_calls && !like_llvm.misplaces_head_counts);
	for (size_t i = 0; i < unwinder->stretches.len; i++) {
		const struct stretch *stretch = unwinder->stretches.items[i];
		const struct point *from = stretch->branch->from;
		struct chain *calls =
		    from->module == module
			? find_callers(&callers, stretch->stack, from->site.function)
			: &b.dropped;

		if (calls != &b.dropped && stretch->is_straight)
			add_runs(&b, calls, stretch);
		if (stretch->branch->to->module == module)
			add_branch(&b, calls, stretch);
	}
	caller_finder_free(&callers);
	places_free(&b.places);
	chains_free(&b.inlined);
	free(b.listed.items);
	map_free(&b.lines);
	context_tree_drop_chains(tree);
	for (size_t i = 0; i < tree->all.len; i++)
		sum_runs(tree->trees, tree->all.items[i]->frame, tree->all.items[i]->note);
	arena_free(&b.arena);
	count_calls(tree);
}
