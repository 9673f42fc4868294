#include "samples/nesting.h"

#include "base/policy.h"
#include "base/sort.h"
#include "stream/name.h"
#include "stream/path.h"

static struct type
without_contexts(struct type type)
{
	return (struct type){KIND_SAMPLE, type.suffixes};
}

void
trees_drop_contexts(struct trees *functions, const struct trees *from)
{
	struct frame *sum = NULL;

	functions->type = without_contexts(from->type);
	for (size_t i = 0; i < from->roots.len; i++) {
		struct frame *root = from->roots.items[i];

		trees_look_ahead(from, i);
		/* The contexts of a function mostly come together. */
		if (!sum || sum->checksum != root->checksum || !same_name(sum->name, root->name))
			sum = trees_root(functions, root->name, NO_CALLERS, root->checksum);
		frame_add(functions, sum, root);
	}
	functions->saturated |= from->saturated;
	trees_settle(functions);
}

/*
 * Returns the root of the frame's function, with no callers. If that root is new, it takes the
 * frame's attributes.
 */
static struct frame *
base_of(struct trees *trees, const struct frame *frame)
{
	const size_t before = trees->roots.len;
	struct frame *base = trees_root(trees, frame->name, NO_CALLERS, frame->checksum);

	if (trees->roots.len > before)
		base->attributes = frame->attributes;
	return base;
}

static void
flatten_frame(struct trees *flat, const struct frame *frame)
{
	struct frame *base = base_of(flat, frame);
	uint64_t total = frame->total;

	frame_add_body(flat, base, frame);
	for (uint32_t i = 0; i < frame->ninlinees; i++) {
		struct frame *callee = frame->inlinees[i];
		const uint64_t calls = frame_entry_count(callee, false);

		frame_add_call(flat, base, callee->place, callee->name, calls);
		total = saturating_sub(total, callee->total);
		trees_add_count(flat, &total, calls);
	}
	trees_add_count(flat, &base->total, total);
}

static void
flatten_inlinees(struct trees *flat, const struct trees *from)
{
	flat->type = from->type;
	flat->saturated |= from->saturated;
	for (size_t i = 0; i < from->roots.len; i++)
		base_of(flat, from->roots.items[i]);
	for (size_t i = 0; i < from->roots.len; i++) {
		for (struct walk w = walk_from(from->roots.items[i]); w.frame; walk_step(&w)) {
			if (!like_llvm.counts_inlinees_twice && w.frame->parent &&
			    w.frame->attributes & ATTR_ALSO_IN_BASE)
				w.leaving = true;
			if (!w.leaving)
				flatten_frame(flat, w.frame);
		}
	}
	trees_settle(flat);
	for (size_t i = 0; i < flat->roots.len; i++)
		flat->roots.items[i]->head = frame_entry_count(flat->roots.items[i], false);
}

static bool
has_inlinees(const struct trees *trees)
{
	for (size_t i = 0; i < trees->roots.len; i++)
		if (trees->roots.items[i]->ninlinees)
			return true;
	return false;
}

void
trees_flatten(struct trees *flat, const struct trees *from)
{
	struct trees functions = {.one_shape = flat->one_shape};

	if (from->type.kind != KIND_CONTEXT) {
		flatten_inlinees(flat, from);
	} else if (like_llvm.counts_inlinees_twice || !has_inlinees(from)) {
		trees_drop_contexts(flat, from);
	} else {
		trees_drop_contexts(&functions, from);
		flatten_inlinees(flat, &functions);
	}
	trees_free(&functions);
}

/*
 * A context with its sort key. The path lists its frames from the outermost in, so it starts with
 * the steps of its caller, and it ends in a byte that sorts it after its callees.
 */
struct context {
	struct span path;
	struct frame *root;
	/* Which of the root's samples and fields remove_call has marked; NULL until it has. */
	bool *sample_is_gone, *field_is_gone;
};

enum { PATH_STEP = 17 };

/*
 * Appends one step of a sort key. Callees sort by LLVM's hash of them, because the first one
 * decides the attributes of a function's own root, and those must match LLVM's.
 */
static void
put_step(struct buf *path, uint64_t place, struct span name)
{
	const uint64_t site = (uint64_t)place_minor(place) << 32 | place_major(place);
	const uint64_t words[] = {name_id(name) + 33 * site, place};

	buf_putc(path, '<');
	for (unsigned byte = 0; byte < 16; byte++)
		buf_putc(path, (char)(words[byte / 8] >> (56 - byte % 8 * 8)));
}

static struct context *
new_context(struct frame *root, struct buf *path, struct arena *arena)
{
	struct context *context = arena_alloc(arena, sizeof *context);
	uint64_t place = 0;

	path->len = 0;
	for (size_t i = root->callers.len; i--; place = root->callers.items[i].place)
		put_step(path, place, root->callers.items[i].name->text);
	put_step(path, place, root->name);
	buf_putc(path, '>');
	*context = (struct context){.path = arena_span(arena, buf_view(path)), .root = root};
	return context;
}

/*
 * Takes back the samples of a call that is now inlined, and returns how many. The call is only
 * marked, as is its line if that has no samples left, so that one sweep can remove them all.
 */
static uint64_t
remove_call(struct context *caller, uint64_t place, struct span callee, struct arena *arena)
{
	const struct frame *root = caller->root;
	struct sample *line = frame_find_sample(root, place);

	if (!line)
		return 0;
	if (!caller->sample_is_gone) {
		caller->sample_is_gone = arena_array(arena, root->nsamples, sizeof(bool));
		caller->field_is_gone = arena_array(arena, root->nfields, sizeof(bool));
	}

	const struct field *call = frame_find_call(root, place, callee);
	uint64_t count = 0;

	if (call && !caller->field_is_gone[call - root->fields]) {
		caller->field_is_gone[call - root->fields] = true;
		count = MIN(call->value, line->count);
	}
	line->count -= count;
	caller->sample_is_gone[line - root->samples] = line->count == 0;
	return count;
}

/* Removes what remove_call has marked. A line that goes takes all its calls along. */
static void
sweep_removed_calls(const struct context *context)
{
	struct frame *root = context->root;
	uint32_t fields = 0, samples = 0;

	if (!context->sample_is_gone)
		return;
	for (uint32_t i = 0, line = 0; i < root->nfields; i++) {
		const struct field *field = &root->fields[i];
		const bool is_call = field->tag == TAG_CALL;

		while (is_call && root->samples[line].place < field->place)
			line++;
		if (!context->field_is_gone[i] && !(is_call && context->sample_is_gone[line]))
			root->fields[fields++] = *field;
	}
	for (uint32_t i = 0; i < root->nsamples; i++)
		if (!context->sample_is_gone[i])
			root->samples[samples++] = root->samples[i];
	root->nfields = fields;
	root->nsamples = samples;
}

/*
 * Inlines a context into its caller's. The callee loses one caller and gains one level of inlining,
 * so the limit on depth cannot be exceeded.
 */
static void
inline_context(struct trees *contexts, struct context *outer, struct frame *callee,
	       bool merged_base)
{
	struct frame *caller = outer->root;
	const struct caller call = callee->callers.items[0];
	struct frame *copy =
	    frame_inlinee(contexts, caller, call.place, callee->name, callee->checksum);

	frame_add(contexts, copy, callee);
	copy->head = 0;
	copy->attributes |= callee->attributes | (merged_base ? ATTR_ALSO_IN_BASE : 0);
	trees_add_count(contexts, &caller->total, callee->total);
	caller->total = saturating_sub(
	    caller->total, remove_call(outer, call.place, callee->name, &contexts->arena));
}

static struct context *
find_caller(const struct map *by_path, const struct context *context, struct buf *path)
{
	path->len = 0;
	buf_put(path, (struct span){context->path.ptr, context->path.len - PATH_STEP - 1});
	buf_putc(path, '>');
	return map_get_text(by_path, buf_view(path));
}

void
trees_nest(struct trees *nested, struct trees *contexts, bool merged_base)
{
	const size_t count = contexts->roots.len;
	struct context **order = arena_array(&contexts->arena, count, sizeof *order);
	struct map by_path = {0};
	struct buf path = {0};

	nested->type = without_contexts(contexts->type);
	for (size_t i = 0; i < count; i++) {
		order[i] = new_context(contexts->roots.items[i], &path, &contexts->arena);
		if (!map_get_text(&by_path, order[i]->path))
			map_put_text(&by_path, order[i]);
	}
	sort_by_text((void **)order, count);
	for (size_t i = 0; i < count; i++) {
		struct frame *root = order[i]->root;
		struct context *caller = find_caller(&by_path, order[i], &path);

		sweep_removed_calls(order[i]);
		if (caller)
			inline_context(contexts, caller, root, merged_base);
		if (!caller || merged_base)
			frame_add(nested, base_of(nested, root), root);
	}
	trees_settle(nested);
	nested->saturated |= contexts->saturated;
	map_free(&by_path);
	buf_free(&path);
}
