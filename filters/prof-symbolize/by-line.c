/* Adds the counts of instructions and branches to the frames of a sample profile. */
#include "by-line.h"

#include "base/sort.h"
#include "places.h"
#include "samples/trim.h"

struct builder {
	struct trees *trees;
	struct module *module;
	struct places places;
	ARRAY(struct frame *) open; /* the frames of the last instruction, outermost first */
	struct map line_copies;	    /* of struct line_copy */
	struct arena arena;
};

struct line_copy {
	const struct frame *frame;
	uint64_t place, count;
	uint32_t number;
};

/* Returns the innermost frame of an instruction, and its place there; or NULL if it has none. */
static struct frame *
frame_of(struct builder *b, struct site site, uint64_t *place)
{
	places_look_up(&b->places, b->module, site);

	const struct inlined_place *path = b->places.frames.items;
	const size_t depth = b->places.frames.len;

	b->open.len = MIN(b->open.len, b->places.shared_frames);
	for (size_t i = b->open.len; i < depth; i++) {
		struct frame *frame = i ? frame_inlinee(b->trees, b->open.items[i - 1],
							path[i - 1].place, path[i].name, 0)
					: trees_root(b->trees, path[i].name, NO_CALLERS, 0);

		/* Frames that are nested too deep count for the call that leads to them. */
		if (!frame)
			break;
		*ARRAY_PUSH(b->open) = frame;
	}
	if (!b->open.len)
		return NULL;
	*place = path[b->open.len - 1].place;
	return b->open.items[b->open.len - 1];
}

void
frame_raise_sample(struct trees *trees, struct frame *frame, uint64_t place, uint64_t count)
{
	struct sample *held = frame_find_sample(frame, place), added = {place, count};

	if (held)
		held->count = MAX(held->count, count);
	else
		frame_add_body(trees, frame, &(struct frame){.samples = &added, .nsamples = 1});
}

/* Raises the count of the copy that was looked up last, and returns the sum over all copies. */
static uint64_t
sum_of_copies(struct builder *b, struct frame *frame, uint64_t place, uint64_t count)
{
	const struct line_copy wanted = {frame, place, 0, b->places.copy_number};
	const uint64_t hash = hash_id(hash_id(hash_id((uintptr_t)frame) ^ place) ^ wanted.number);
	const struct sample *sum = frame_find_sample(frame, place);
	struct map_probe probe = map_probe(&b->line_copies, hash);
	struct line_copy *copy;

	while ((copy = map_next(&b->line_copies, &probe)))
		if (copy->frame == frame && copy->place == place && copy->number == wanted.number)
			break;
	if (!copy) {
		copy = arena_copy(&b->arena, &wanted, sizeof wanted);
		map_insert(&b->line_copies, hash, copy);
	}

	const uint64_t rise = saturating_sub(count, copy->count);

	copy->count += rise;
	return saturating_add(sum ? sum->count : 0, rise);
}

/* A line runs as often as its hottest instruction, while a total is a sum over bytes of code. */
static void
add_instructions(struct builder *b, struct function *function)
{
	for (struct site site = {function, 0}; site.index < function->instruction_count;
	     site.index++) {
		const struct instruction *instruction = site_instruction(site);
		uint64_t count = function->counts[site.index];
		struct frame *frame;
		uint64_t place;

		if (instruction->kind == INSTRUCTION_INVALID ||
		    !(frame = frame_of(b, site, &place)))
			continue;
		trees_add_count(b->trees, &frame->total,
				saturating_mul(count, instruction->length));
		count = saturating_mul(count, b->places.copies);
		if (function->numbers_copies)
			count = sum_of_copies(b, frame, place, count);
		frame_raise_sample(b->trees, frame, place, count);
	}
}

/*
 * The branches from a function are added right after it. So the inlined calls of the functions
 * before it will not be looked up again, and can be freed.
 */
static void
add_function(struct builder *b, struct function *function)
{
	if (!function || !function->has_run || function->is_in_profile)
		return;
	function->is_in_profile = true;
	dwarf_forget_calls(b->module->debug->dwarf);
	add_instructions(b, function);
}

static int
by_source(const void *left, const void *right)
{
	const struct address_pair *a = left, *b = right;

	return COMPARE(a->from, b->from);
}

void
frame_add_target(struct trees *trees, struct frame *frame, uint64_t place, struct span callee,
		 uint64_t count)
{
	struct sample sample = {place, 0};
	struct field call = {.tag = TAG_CALL, .place = place, .value = count, .text = callee};
	const struct frame body = {
	    .samples = &sample, .nsamples = 1, .fields = &call, .nfields = 1};

	frame_add_body(trees, frame, &body);
}

/* Any branch to a function's entry is a call, since it may be a tail call. */
static void
add_branch(struct builder *b, struct address_pair branch)
{
	const struct function *callee = module_callee(b->module, branch.to);

	if (!callee || !branch.count)
		return;

	const struct site source = module_site(b->module, branch.from);
	uint64_t place;
	struct frame *caller = source.function ? frame_of(b, source, &place) : NULL;

	if (caller)
		frame_add_target(b->trees, caller, place, callee->name, branch.count);
	trees_add_count(b->trees, &trees_root(b->trees, callee->name, NO_CALLERS, 0)->head,
			branch.count);
}

void
frame_cover_calls(struct trees *trees, struct frame *frame)
{
	uint64_t calls = 0;

	frame_settle(frame);
	for (uint32_t i = 0; i < frame->nfields; i++) {
		const struct field *call = &frame->fields[i];

		calls = saturating_add(i && call->place == call[-1].place ? calls : 0, call->value);
		frame_raise_sample(trees, frame, call->place, calls);
	}
}

static void
add_totals_upward(struct trees *trees, struct frame *root)
{
	for (struct walk w = walk_from(root); w.frame; walk_step(&w))
		if (w.leaving && w.frame->parent)
			trees_add_count(trees, &w.frame->parent->total, w.frame->total);
}

void
build_by_line(struct trees *trees, struct module *module)
{
	struct builder b = {.trees = trees, .module = module};

	trees->type = (struct type){KIND_SAMPLE, module->has_fs_discriminators ? SUFFIX_FS : 0};
	sort_stable(module->branches.items, module->branches.len, sizeof *module->branches.items,
		    by_source);
	for (size_t i = 0; i < module->branches.len; i++) {
		add_function(&b, module_function_at(module, module->branches.items[i].from));
		add_branch(&b, module->branches.items[i]);
	}
	for (size_t i = 0; i < module->functions.len; i++)
		add_function(&b, module->functions.items[i]);
	for (size_t i = 0; i < trees->roots.len; i++) {
		frame_cover_calls(trees, trees->roots.items[i]);
		add_totals_upward(trees, trees->roots.items[i]);
	}
	trees_drop_initialisers(trees);
	places_free(&b.places);
	free(b.open.items);
	map_free(&b.line_copies);
	arena_free(&b.arena);
}
