/* Finds the frame that each sample record belongs to, and adds the record to it. */
#include "samples/builder.h"

#include "profile/sum.h"
#include "stream/name.h"

void
tree_builder_note_name(struct tree_builder *builder, struct span name)
{
	*(name_is_hashed(name) ? &builder->has_hashed_names : &builder->has_real_names) = true;
}

static struct span
pool_name(struct tree_builder *builder, struct span name, enum name_use use)
{
	const struct span pooled = name_pool_add(builder->names, name);

	tree_builder_note_name(builder, name);
	pooled_name_of(pooled)->uses |= (uint8_t)use;
	builder->trees.has_types |= use == NAME_OF_TYPE;
	builder->trees.has_hashed_names |= name_is_hashed(name);
	return pooled;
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

/* Takes the "^" steps from the front of a key, and leaves the inlined steps, if any. */
static struct span
take_callers(struct span *key)
{
	struct span callers = {key->ptr, 0};

	while (key->len && key->ptr[0] == '^') {
		struct span step = span_cut(key, ',');

		callers = span_between(callers.ptr, step.ptr + step.len);
	}
	if (key->len == 1)
		key->len = 0;
	return callers;
}

bool
record_fits_trees(const struct record *record)
{
	const struct span checksums = checksums_of(record);
	struct span steps = record->key;
	size_t frames = 1;

	if (!(record->type.suffixes & SUFFIX_PROBE))
		return checksums.len == 0;
	for (take_callers(&steps); steps.len; span_cut(&steps, ','))
		frames++;
	return checksums.len + 1 == frames * CHECKSUM_BYTES;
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
find_or_add_root(struct tree_builder *builder, struct span name, struct span callers,
		 uint64_t checksum)
{
	struct trees *trees = &builder->trees;
	const size_t before = trees->roots.len;
	struct frame *root = trees_root(trees, name, callers, checksum);

	if (trees->roots.len == before)
		return root;
	/* The new root still points into the record. */
	root->name = pool_name(builder, name, NAME_OF_FUNCTION);
	root->callers = arena_span(&builder->names->arena, callers);
	if (callers.len && !memchr(callers.ptr, '%', callers.len))
		builder->has_real_names = true;
	else
		for (struct step step; path_next(&callers, &step);)
			tree_builder_note_name(builder, step.name);
	return mark_implied(builder, root);
}

/* Prefetches what will be needed if this root is the next. The frame itself was prefetched last
 * time. */
static void
prefetch_root(const struct frame *root)
{
	prefetch_bytes(root->name.ptr, root->name.len);
	prefetch_bytes(root->callers.ptr, root->callers.len);
	prefetch_bytes(root->samples, root->nsamples * sizeof *root->samples);
	prefetch_bytes(root->fields, root->nfields * sizeof *root->fields);
	if (root->sibling)
		prefetch_bytes(root->sibling, sizeof *root);
}

/*
 * Returns the root with this name and these callers. Profiles of one program list their functions
 * in the same order, so each root's sibling is the root that came next last time, and is tried
 * first.
 */
static struct frame *
next_root(struct tree_builder *builder, struct span name, struct span callers, uint64_t checksum)
{
	struct frame *last = builder->last_root, *root = last ? last->sibling : NULL;

	if (!root || root->checksum != checksum || !span_equal(root->name, name) ||
	    !span_equal(root->callers, callers))
		root = find_or_add_root(builder, name, callers, checksum);
	if (last && last != root)
		last->sibling = root;
	if (root->sibling)
		prefetch_root(root->sibling);
	return builder->last_root = root;
}

/* Returns how many frames, from the root on, have the checksums that they had in the last record.
 */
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

/*
 * Returns the deepest frame that the record's path shares with the last record's, and takes the
 * steps that lead there from *steps. If they share none, it returns the record's root.
 */
static struct frame *
shared_frame(struct tree_builder *builder, const struct record *record, struct span checksums,
	     struct span *steps)
{
	const struct span callers = take_callers(steps);
	const size_t same_checksums = frames_with_last_checksums(builder, checksums);
	struct frame *frame = builder->last, *root = builder->last_root;

	if (!frame || !same_checksums || !span_equal(root->name, record->name) ||
	    !span_equal(root->callers, callers)) {
		path_memo_keep(&builder->last_steps, 0);
		return next_root(builder, record->name, callers, checksum_at(checksums, 0));
	}

	const size_t shared =
	    MIN(path_memo_match(&builder->last_steps, *steps), same_checksums - 1);

	path_memo_keep(&builder->last_steps, shared);
	*steps = span_after(*steps, builder->last_steps.text.len);
	while (frame->depth > root->depth + shared)
		frame = frame->parent;
	return frame;
}

/*
 * Returns the record's frame, or NULL if its checksums conflict with the trees'. The stream's
 * reader has kept the path within the limit on depth.
 */
static struct frame *
frame_for(struct tree_builder *builder, const struct record *record)
{
	struct trees *trees = &builder->trees;
	struct path_memo *memo = &builder->last_steps;
	const struct span checksums = checksums_of(record);
	struct span steps = record->key;
	struct frame *frame = shared_frame(builder, record, checksums, &steps);

	while (!builder->refuses_conflicts ||
	       frame->checksum == checksum_at(checksums, memo->ends.len)) {
		const char *start = steps.ptr;
		const uint32_t before = frame->ninlinees;
		struct frame *parent = frame;
		struct step step;

		span_skip(&steps, SPAN(","));
		if (!path_next(&steps, &step)) {
			builder->last_checksums.len = 0;
			buf_put(&builder->last_checksums, checksums);
			return frame;
		}
		steps =
		    span_between(step.name.ptr + step.name.len, record->key.ptr + record->key.len);
		path_memo_push(memo, span_between(start, steps.ptr));
		frame = frame_inlinee(trees, parent, step.place, step.name,
				      checksum_at(checksums, memo->ends.len));
		if (parent->ninlinees > before)
			mark_implied(builder, frame)->name =
			    pool_name(builder, step.name, NAME_OF_FUNCTION);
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
pool_new_fields(struct tree_builder *builder, const struct frame *frame, struct frame *body)
{
	const bool is_sorted = !frame->field_backlog && frame->nfields / 8 <= body->nfields;
	const struct field *held = frame->fields, *end = held + (is_sorted ? frame->nfields : 0);

	for (struct field *f = body->fields; f < body->fields + body->nfields; f++) {
		while (held < end && held->tag == f->tag && held->place < f->place)
			held++;
		if (held < end && held->tag == f->tag && span_equal(held->text, f->text))
			f->text = held++->text;
		else if (f->tag == TAG_USER)
			f->text = name_pool_add(builder->names, f->text);
		else
			f->text = pool_name(builder, f->text,
					    f->tag == TAG_TYPE ? NAME_OF_TYPE : NAME_OF_FUNCTION);
	}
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
static bool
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

enum addition
tree_builder_add(struct tree_builder *builder, struct record *record)
{
	struct frame *frame = builder->last = frame_for(builder, record);

	if (!frame)
		return NOT_ADDED;

	const bool fits = record_normalize(record);
	struct frame body;

	make_body(builder, record, &body);
	pool_new_fields(builder, frame, &body);
	builder->lacks_samples |= !calls_have_samples(&body);
	return add_body(builder, frame, &body) && fits ? ADDED : ADDED_SATURATED;
}

static bool
normalize_frame(struct frame *frame)
{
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
	path_memo_free(&builder->last_steps);
	buf_free(&builder->last_checksums);
	free(builder->fields.items);
	*builder = empty;
}
