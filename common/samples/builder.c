/* Finds the frame that each sample record belongs to, and adds the record to it. */
#include "samples/builder.h"

#include "profile/sum.h"
#include "stream/name.h"

void
tree_builder_note_name(struct tree_builder *builder, struct span name)
{
	*(name_is_hashed(name) ? &builder->has_hashed_names : &builder->has_real_names) = true;
}

enum { MOST_WAITING = 64 };

/* One record on its way into the trees. */
struct arrival {
	struct record *record;
	struct path *path;
	struct span checksums;
	size_t ncallers;
	bool has_pooled_steps, has_pooled_names; /* the second is about the rest of the record */
};

static inline struct span
pooled(const struct tree_builder *builder, struct span name, bool is_pooled)
{
	return is_pooled ? name : name_pool_add(builder->names, name);
}

void
tree_builder_pool_names(struct tree_builder *builder)
{
	enum { BATCH = 32 };

	if (builder->waiting.len == 0)
		return;
	for (size_t done = 0, count; (count = MIN(builder->waiting.len - done, BATCH));
	     done += count) {
		const struct waiting_name *waiting = builder->waiting.items + done;
		struct span names[BATCH];

		for (size_t i = 0; i < count; i++)
			names[i] = *waiting[i].name;
		name_pool_add_all(builder->names, names, count);
		for (size_t i = 0; i < count; i++) {
			*waiting[i].name = names[i];
			pooled_name_of(names[i])->uses |= (uint8_t)waiting[i].use;
		}
	}
	builder->waiting.len = 0;
	arena_reset(&builder->waiting_texts);
}

/* Notes a use of a name. One that is not from the pool must not move while it is waiting. */
static inline void
use_name(struct tree_builder *builder, struct span *name, enum name_use use, bool is_pooled)
{
	tree_builder_note_name(builder, *name);
	builder->trees.has_types |= use == NAME_OF_TYPE;
	builder->trees.has_hashed_names |= name_is_hashed(*name);
	if (is_pooled) {
		pooled_name_of(*name)->uses |= (uint8_t)use;
	} else {
		*name = arena_span(&builder->waiting_texts, *name);
		*ARRAY_PUSH(builder->waiting) = (struct waiting_name){name, use};
	}
}

static inline void
use_field(struct tree_builder *builder, struct field *field, bool is_pooled)
{
	if (field->tag == TAG_USER)
		field->text = name_pool_add(builder->names, field->text);
	else
		use_name(builder, &field->text,
			 field->tag == TAG_TYPE ? NAME_OF_TYPE : NAME_OF_FUNCTION, is_pooled);
}

static struct span
checksums_of(const struct record *record)
{
	const struct field *cfg = record_field(record, TAG_CFG);

	return cfg ? cfg->text : SPAN("");
}

/* Returns the checksum of the frame that is this deep under its root, or 0 if there is none. */
static uint64_t
checksum_at(struct span checksums, size_t level)
{
	uint64_t checksum = 0;

	if (level * CHECKSUM_BYTES < checksums.len)
		parse_hex((struct span){checksums.ptr + level * CHECKSUM_BYTES + 1, 16}, &checksum);
	return checksum;
}

static bool
fits_trees(const struct arrival *a)
{
	const size_t frames = a->path->steps.len - a->ncallers + 1;

	return a->record->type.suffixes & SUFFIX_PROBE
		   ? a->checksums.len + 1 == frames * CHECKSUM_BYTES
		   : a->checksums.len == 0;
}

/* A new frame is implied until a record of its own arrives. */
static struct frame *
mark_implied(struct tree_builder *builder, struct frame *frame)
{
	builder->implied_frames++;
	frame->is_implied = true;
	return frame;
}

static struct frame *
find_or_add_root(struct tree_builder *builder, struct span name, struct callers callers,
		 uint64_t checksum)
{
	struct trees *trees = &builder->trees;
	const size_t before = trees->roots.len;
	struct frame *root = trees_root(trees, name, callers, checksum);

	if (trees->roots.len == before)
		return root;
	use_name(builder, &root->name, NAME_OF_FUNCTION, true);
	/* The list is the caller's. Trees that are made from these share the copy. */
	root->callers.items =
	    arena_copy(&builder->names->arena, callers.items, callers.len * sizeof *callers.items);
	for (size_t i = 0; i < callers.len; i++)
		tree_builder_note_name(builder, callers.items[i].name->text);
	return mark_implied(builder, root);
}

/* Prefetches what is needed if this root is the next. Its frame was prefetched last time. */
static void
prefetch_root(const struct frame *root)
{
	prefetch_bytes(root->callers.items, root->callers.len * sizeof *root->callers.items);
	prefetch_bytes(root->samples, root->nsamples * sizeof *root->samples);
	prefetch_bytes(root->fields, root->nfields * sizeof *root->fields);
	if (root->sibling)
		prefetch_bytes(root->sibling, sizeof *root);
}

/*
 * Returns the root with this pooled name and these callers. Profiles of one program list their
 * functions in the same order, so the root that came next last time, its sibling, is tried first.
 */
static struct frame *
next_root(struct tree_builder *builder, struct span name, struct callers callers, uint64_t checksum)
{
	struct frame *last = builder->last_root, *root = last ? last->sibling : NULL;

	if (!root || root->checksum != checksum || root->name.ptr != name.ptr ||
	    !callers_equal(root->callers, callers))
		root = find_or_add_root(builder, name, callers, checksum);
	if (last && last != root)
		last->sibling = root;
	if (root->sibling)
		prefetch_root(root->sibling);
	return builder->last_root = root;
}

/* Returns how many frames, from the root on, have the same checksums as in the last record. */
static size_t
frames_with_last_checksums(const struct tree_builder *builder, struct span checksums)
{
	const struct span last = buf_view(&builder->last_checksums);
	size_t at = 0;

	if (!last.len && !checksums.len)
		return SIZE_MAX;
	while (at < MIN(last.len, checksums.len) &&
	       memcmp(last.ptr + at, checksums.ptr + at, CHECKSUM_BYTES - 1) == 0)
		at += CHECKSUM_BYTES;
	return at / CHECKSUM_BYTES;
}

static struct frame *
root_for(struct tree_builder *builder, const struct arrival *a)
{
	ARRAY_RESERVE(builder->callers, a->ncallers);
	for (size_t i = 0; i < a->ncallers; i++) {
		const struct step step = path_step(a->path, i);

		builder->callers.items[i] = (struct caller){
		    step.place, pooled_name_of(pooled(builder, step.name, a->has_pooled_steps))};
	}
	return next_root(builder, pooled(builder, a->record->name, a->has_pooled_names),
			 (struct callers){builder->callers.items, a->ncallers},
			 checksum_at(a->checksums, 0));
}

/* Returns the deepest frame that the record shares with the last one, or else the record's root. */
static struct frame *
shared_frame(struct tree_builder *builder, const struct arrival *a)
{
	const size_t same_checksums = frames_with_last_checksums(builder, a->checksums);
	struct frame *frame = builder->last, *root = builder->last_root;

	if (!frame || !same_checksums || root->depth != a->ncallers ||
	    a->path->unchanged < a->ncallers || !same_name(root->name, a->record->name))
		return root_for(builder, a);

	const size_t inlined = MIN(a->path->unchanged - a->ncallers, same_checksums - 1);

	while (frame->depth > root->depth + inlined)
		frame = frame->parent;
	return frame;
}

/*
 * Returns the record's frame, or NULL if its checksums conflict with the trees'. The stream's
 * reader has kept the path within the limit on depth.
 */
static struct frame *
frame_for(struct tree_builder *builder, const struct arrival *a)
{
	struct frame *frame = shared_frame(builder, a);

	while (!builder->refuses_conflicts ||
	       frame->checksum == checksum_at(a->checksums, frame->depth - a->ncallers)) {
		if (frame->depth == a->path->steps.len) {
			a->path->unchanged = frame->depth;
			builder->last_checksums.len = 0;
			buf_put(&builder->last_checksums, a->checksums);
			return frame;
		}

		const struct step step = path_step(a->path, frame->depth);
		const uint32_t before = frame->ninlinees;
		struct frame *parent = frame;

		frame = frame_inlinee(&builder->trees, parent, step.place, step.name,
				      checksum_at(a->checksums, parent->depth + 1 - a->ncallers));
		if (parent->ninlinees > before)
			use_name(builder, &mark_implied(builder, frame)->name, NAME_OF_FUNCTION,
				 a->has_pooled_steps);
	}
	return NULL;
}

/*
 * Sets the counts and fields of a frame from a normalised record. The head, attr and cfg fields are
 * left out of the list, since a frame has members for them.
 */
static void
make_body(struct tree_builder *builder, const struct record *record, struct frame *body)
{
	ARRAY_RESERVE(builder->fields, record->nfields);
	body->total = record->heat;
	body->samples = record->samples;
	body->nsamples = record->ncounts;
	body->fields = builder->fields.items;
	body->head = body->attributes = body->nfields = 0;
	for (uint32_t i = 0; i < record->nfields; i++) {
		const struct field *field = &record->fields[i];

		if (field->tag == TAG_HEAD)
			body->head = field->value;
		else if (field->tag == TAG_ATTR)
			body->attributes = field->value;
		else if (field->tag != TAG_CFG)
			body->fields[body->nfields++] = *field;
	}
}

/* Moves into the pool the text of those fields of body that the frame does not have yet. */
static void
pool_new_fields(struct tree_builder *builder, const struct frame *frame, struct frame *body,
		bool has_pooled_names)
{
	/* The frame's fields are about to be compared and moved, so none may be waiting. */
	tree_builder_pool_names(builder);

	const bool is_sorted = !frame->field_backlog && frame->nfields / 8 <= body->nfields;
	const struct field *held = frame->fields, *end = held + (is_sorted ? frame->nfields : 0);

	for (struct field *f = body->fields; f < body->fields + body->nfields; f++) {
		while (held < end && held->tag == f->tag && held->place < f->place)
			held++;
		if (held < end && held->tag == f->tag && same_name(held->text, f->text))
			f->text = held++->text;
		else
			use_field(builder, f, has_pooled_names);
	}
	tree_builder_pool_names(builder);
}

/* Whether every call has a sample at its place, as compilers expect. */
static bool
calls_have_samples(const struct frame *frame)
{
	for (uint32_t i = 0, at = 0; i < frame->nfields && frame->fields[i].tag == TAG_CALL; i++) {
		while (at < frame->nsamples && frame->samples[at].place < frame->fields[i].place)
			at++;
		if (at == frame->nsamples || frame->samples[at].place != frame->fields[i].place)
			return false;
	}
	return true;
}

/* Adds a normalised body, whose names are in the pool. Returns false if a count saturated. */
static inline bool
add_body(struct tree_builder *builder, struct frame *frame, const struct frame *body)
{
	struct trees *trees = &builder->trees;

	frame->is_sum = !frame->is_implied;
	if (frame->is_implied) {
		frame->samples = arena_copy(&trees->arena, body->samples,
					    body->nsamples * sizeof *body->samples);
		frame->fields =
		    arena_copy(&trees->arena, body->fields, body->nfields * sizeof *body->fields);
		frame->nsamples = frame->sample_room = body->nsamples;
		frame->nfields = frame->field_room = body->nfields;
		frame->rank = builder->rank;
		frame->is_implied = false;
		builder->implied_frames--;
	} else {
		frame_add_body(trees, frame, body);
	}
	trees_add_count(trees, &frame->total, body->total);
	trees_add_count(trees, &frame->head, body->head);
	frame->attributes |= body->attributes;
	trees->has_attributes |= body->attributes != 0;
	trees->has_inlinee_heads |= body->head && frame->parent;

	const bool fits = !trees->saturated;

	trees->saturated = false;
	return fits;
}

static enum addition
add_arrival(struct tree_builder *builder, struct arrival *a)
{
	a->checksums = checksums_of(a->record);
	while (a->ncallers < a->path->steps.len && a->path->steps.items[a->ncallers].step.mark)
		a->ncallers++;
	if (builder->refuses_conflicts && !fits_trees(a))
		return NOT_ADDED;

	struct frame *frame = builder->last = frame_for(builder, a);

	if (!frame)
		return NOT_ADDED;

	bool fits = record_normalize(a->record);
	struct frame body;

	make_body(builder, a->record, &body);
	builder->lacks_samples |= !calls_have_samples(&body);

	const bool is_new = frame->is_implied;

	if (!is_new && body.nfields)
		pool_new_fields(builder, frame, &body, a->has_pooled_names);
	fits &= add_body(builder, frame, &body);
	for (uint32_t i = 0; is_new && i < frame->nfields; i++)
		use_field(builder, &frame->fields[i], a->has_pooled_names);
	if (builder->waiting.len >= MOST_WAITING)
		tree_builder_pool_names(builder);
	return fits ? ADDED : ADDED_SATURATED;
}

enum addition
tree_builder_add(struct tree_builder *builder, struct record *record)
{
	path_follow(&builder->path, record->key);
	return add_arrival(builder, &(struct arrival){.record = record, .path = &builder->path});
}

enum addition
tree_builder_add_parsed(struct tree_builder *builder, struct line_parser *parser)
{
	return add_arrival(builder,
			   &(struct arrival){.record = &parser->record,
					     .path = &parser->path,
					     .has_pooled_steps = parser->is_abbreviated,
					     .has_pooled_names = parser->names_are_pooled});
}

/* Whether the samples and fields are calls and lines in order, with one at each place. */
static inline bool
is_plainly_in_order(const struct frame *frame)
{
	bool in_order = true;

	for (uint32_t i = 1; i < frame->nsamples; i++)
		in_order &= frame->samples[i - 1].place < frame->samples[i].place;
	for (uint32_t i = 1; i < frame->nfields; i++)
		in_order &= frame->fields[i - 1].tag == frame->fields[i].tag &&
			    frame->fields[i - 1].place < frame->fields[i].place;
	return in_order;
}

static inline bool
normalize_frame(struct frame *frame)
{
	if (is_plainly_in_order(frame))
		return true;

	struct record body = frame_body(frame);
	const bool fits = record_normalize(&body);

	frame->nsamples = body.ncounts;
	frame->nfields = body.nfields;
	return fits;
}

bool
tree_builder_add_tree(struct tree_builder *builder, struct frame *root, bool *saturated)
{
	struct frame *sum = next_root(builder, root->name, root->callers, root->checksum);

	builder->last = NULL;
	tree_builder_pool_names(builder);
	for (struct walk w = walk_from(root); w.frame; walk_step(&w)) {
		struct frame *part = w.frame, *parent = sum;

		if (w.leaving) {
			sum = sum->parent;
			continue;
		}
		if (part != root) {
			const uint32_t before = parent->ninlinees;

			sum = frame_inlinee(&builder->trees, parent, part->place, part->name,
					    part->checksum);
			if (parent->ninlinees > before)
				tree_builder_note_name(builder, mark_implied(builder, sum)->name);
		}
		if (sum->checksum != part->checksum)
			return false;
		*saturated |= !normalize_frame(part);
		*saturated |= !add_body(builder, sum, part);
		part->is_implied = true;
	}
	return true;
}

size_t
tree_builder_size(const struct tree_builder *builder)
{
	return trees_size(&builder->trees) + name_pool_size(builder->names);
}

static void
give_calls_samples(struct trees *trees, struct frame *frame)
{
	ARRAY(struct sample) missing = {0};

	for (uint32_t i = 0, at = 0; i < frame->nfields && frame->fields[i].tag == TAG_CALL; i++) {
		const uint64_t place = frame->fields[i].place;

		while (at < frame->nsamples && frame->samples[at].place < place)
			at++;
		if ((at == frame->nsamples || frame->samples[at].place != place) &&
		    (i == 0 || frame->fields[i - 1].place != place))
			*ARRAY_PUSH(missing) = (struct sample){place, 0};
	}
	if (!missing.len)
		return;
	frame_add_body(
	    trees, frame,
	    &(struct frame){.samples = missing.items, .nsamples = (uint32_t)missing.len});
	frame_settle(frame);
	free(missing.items);
}

void
tree_builder_finish(struct tree_builder *builder, struct trees *trees)
{
	tree_builder_pool_names(builder);
	*trees = builder->trees;
	builder->trees = (struct trees){0};
	for (size_t i = 0;
	     (builder->implied_frames || builder->lacks_samples) && i < trees->roots.len; i++) {
		for (struct walk w = walk_from(trees->roots.items[i]); w.frame; walk_step(&w)) {
			struct frame *parent = w.frame->parent;

			if (!w.leaving)
				give_calls_samples(trees, w.frame);
			else if (parent && parent->is_implied)
				trees_add_count(trees, &parent->total, w.frame->total);
		}
	}
	trees_settle(trees);
	tree_builder_free(builder);
}

void
tree_builder_free(struct tree_builder *builder)
{
	const struct tree_builder empty = {.trees.one_shape = builder->trees.one_shape,
					   .names = builder->names,
					   .refuses_conflicts = builder->refuses_conflicts};

	trees_free(&builder->trees);
	path_free(&builder->path);
	free(builder->callers.items);
	free(builder->waiting.items);
	arena_free(&builder->waiting_texts);
	buf_free(&builder->last_checksums);
	free(builder->fields.items);
	*builder = empty;
}
