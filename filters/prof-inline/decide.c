/*
 * Decides which inlined frames stay inlined, and moves the others into their own functions.
 *
 * A function is decided after its callers, so that all copies of it are known: its own tree, and
 * the frames that callers no longer inline. As in the compiler, each call site is judged on the sum
 * of the copies. The copies are then moved to the result one by one.
 */
#include "decide.h"

#include "report/replay.h"
#include "samples/call-graph.h"

struct decider {
	struct policy *policy;
	struct trees *from;
	struct trees *decided;
	struct call_graph graph; /* a function's copies are its frames that are yet to be decided */
	size_t waiting;		 /* how many copies, of all functions, are still undecided */
	ARRAY(struct level) levels;

	/* These describe the function that is being decided. */
	bool in_scope;
	struct trees sum;
	struct map judged; /* the frames of sum already judged, by address */
};

/* A frame that stays inlined, on the path that is being walked. */
struct level {
	struct frame *sum, *kept;
	const struct site *site; /* or NULL */
	uint64_t total;		 /* what the copy adds to kept */
};

static void
add_copy(struct decider *d, struct frame *frame)
{
	struct graph_function *function = call_graph_function(&d->graph, frame->name);

	*ARRAY_PUSH(function->copies) = frame;
	d->waiting++;
}

static struct frame *
root_of(struct trees *trees, const struct frame *frame)
{
	return trees_root(trees, frame->name, NO_CALLERS, frame->checksum);
}

static bool
stays_inlined(const struct decider *d, const struct frame *sum, const struct site *site)
{
	if (site && site->verdict)
		return site->verdict->inlines;
	if (d->in_scope && d->policy->fallback != FALLBACK_ORIGINAL)
		return d->policy->fallback == FALLBACK_ALWAYS;
	return sum->total >= d->policy->hot_count;
}

/*
 * Whether a frame has no samples. When such a frame is no longer inlined, the compiler forgets it.
 * Giving the callee a profile of zeros would mark it as never run, which the frame does not show.
 */
static bool
has_no_samples(struct frame *frame)
{
	return frame->total == 0 && frame_max_count(frame) == 0;
}

/*
 * Adds a frame's entry count to its callee. With --no-merge-inlinee, a callee that had no profile
 * does not get one just for that count.
 */
static void
move_entry_count(struct decider *d, struct frame *sum)
{
	if (!d->policy->entry_only || trees_find(d->from, sum->name, NO_CALLERS, sum->checksum))
		trees_add_count(d->decided, &root_of(d->decided, sum)->head,
				frame_entry_count(sum, false));
}

/*
 * Moves the entry count and logs the decision, once for each call site however many copies have it.
 */
static void
note_decision(struct decider *d, struct frame *sum, bool stays)
{
	if (map_get_id(&d->judged, (uintptr_t)sum))
		return;
	map_put_id(&d->judged, (uintptr_t)sum, sum);
	if (!stays && !(sum->attributes & ATTR_ALSO_IN_BASE) && !has_no_samples(sum))
		move_entry_count(d, sum);
	if (d->policy->log) {
		put_remark(&d->policy->log->buf, sum, d->from->type, stays);
		output_drain(d->policy->log);
	}
}

static void
replace_part(struct level *level, uint64_t old, uint64_t new)
{
	if (old != new)
		level->total = saturating_add(saturating_sub(level->total, old), new);
}

static void
outline(struct decider *d, struct level *caller, struct frame *frame)
{
	if (has_no_samples(frame)) {
		/* The compiler gives the call's line the weight 0. */
		struct sample line = {frame->place, 0};

		frame_add_body(d->decided, caller->kept,
			       &(struct frame){.samples = &line, .nsamples = 1});
		return;
	}

	const uint64_t calls = frame_entry_count(frame, false);

	frame_add_call(d->decided, caller->kept, frame->place, frame->name, calls);
	replace_part(caller, frame->total, calls);
	if (!d->policy->entry_only && !(frame->attributes & ATTR_ALSO_IN_BASE))
		add_copy(d, frame);
}

/*
 * Copies a frame to the result. An inlinee that has become a function does not bring its head count
 * or attributes along.
 */
static void
keep(struct decider *d, const struct frame *frame, struct level level)
{
	frame_add_body(d->decided, level.kept, frame);
	if (!frame->parent == !level.kept->parent) {
		trees_add_count(d->decided, &level.kept->head, frame->head);
		level.kept->attributes |= frame->attributes;
	}
	level.total = frame->total;
	*ARRAY_PUSH(d->levels) = level;
}

/*
 * Decides an inlinee, and returns whether it stays inlined. No frame moves deeper than it was, so
 * the limit on nesting cannot be exceeded.
 */
static bool
enter_inlinee(struct decider *d, struct frame *frame)
{
	struct level *caller = &d->levels.items[d->levels.len - 1];
	struct frame *sum =
	    frame_inlinee(&d->sum, caller->sum, frame->place, frame->name, frame->checksum);
	struct site *site = remarks_call(&d->policy->remarks, caller->site,
					 remark_place(frame, d->from->type), frame->name);
	const bool stays = stays_inlined(d, sum, site);

	if (site)
		site->was_reached = true;
	note_decision(d, sum, stays);
	if (stays)
		keep(d, frame,
		     (struct level){.sum = sum,
				    .site = site,
				    .kept = frame_inlinee(d->decided, caller->kept, frame->place,
							  frame->name, frame->checksum)});
	else
		outline(d, caller, frame);
	return stays;
}

static void
leave(struct decider *d, const struct frame *frame)
{
	struct level *level = &d->levels.items[--d->levels.len];

	trees_add_count(d->decided, &level->kept->total, level->total);
	if (d->levels.len)
		replace_part(level - 1, frame->total, level->total);
}

static void
move_copy(struct decider *d, struct frame *copy, const struct site *site)
{
	keep(d, copy,
	     (struct level){
		 .sum = root_of(&d->sum, copy), .kept = root_of(d->decided, copy), .site = site});
	for (struct walk w = walk_from(copy); w.frame; walk_step(&w))
		if (w.leaving)
			leave(d, w.frame);
		else if (w.frame != copy)
			w.leaving = !enter_inlinee(d, w.frame);
}

static void
decide_function(struct decider *d, struct graph_function *function)
{
	const struct remarks *remarks = &d->policy->remarks;
	const size_t count = function->copies.len;
	void **copies = function->copies.items;

	memset(&function->copies, 0, sizeof function->copies);
	d->waiting -= count;
	d->in_scope =
	    d->policy->scope == SCOPE_MODULE || remarks_name_caller(remarks, function->name);
	d->sum = (struct trees){0};

	const struct site *site = d->in_scope ? remarks_function(remarks, function->name) : NULL;

	for (size_t i = 0; i < count; i++) {
		struct frame *copy = copies[i];

		if (copy->ninlinees)
			frame_add(&d->sum, root_of(&d->sum, copy), copy);
	}
	for (size_t i = 0; i < count; i++)
		move_copy(d, copies[i], site);
	trees_free(&d->sum);
	map_free(&d->judged);
	free(copies);
}

static void
add_inlined_calls(struct call_graph *graph, const struct frame *frame)
{
	struct graph_function *caller = call_graph_function(graph, frame->name);

	for (uint32_t i = 0; i < frame->ninlinees; i++)
		call_graph_add_call(graph, caller,
				    call_graph_function(graph, frame->inlinees[i]->name), 0);
}

/*
 * Recursion gives a function new copies while it is being decided. The loop still ends, because
 * each copy is shallower than the one that it came from.
 */
void
decide_inlining(struct trees *decided, struct trees *from, struct policy *policy)
{
	struct decider d = {.policy = policy, .from = from, .decided = decided};

	decided->type = from->type;
	for (size_t i = 0; i < from->roots.len; i++)
		for (struct walk w = walk_from(from->roots.items[i]); w.frame; walk_step(&w))
			if (!w.leaving)
				add_inlined_calls(&d.graph, w.frame);
	call_graph_sort(&d.graph);
	for (size_t i = 0; i < from->roots.len; i++) {
		root_of(decided, from->roots.items[i]); /* to keep their order */
		add_copy(&d, from->roots.items[i]);
	}
	while (d.waiting)
		for (size_t i = 0; i < d.graph.order.len; i++)
			while (d.graph.order.items[i]->copies.len)
				decide_function(&d, d.graph.order.items[i]);
	call_graph_free(&d.graph);
	free(d.levels.items);
}
