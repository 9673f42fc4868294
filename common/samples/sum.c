#include "samples/sum.h"

#include "profile/sum.h"
#include "samples/canonical.h"
#include "stream/name.h"
#include "stream/source-comment.h"

enum { MOST_WAITING = 64 };

/* One record on its way into the trees. */
struct arrival {
	struct record *record;
	struct path *path;
	struct span checksums;
	size_t ncallers;
	bool are_pooled;
};

void
tree_sum_begin_source(struct tree_sum *sum, struct span label)
{
	const struct sum_source source = {sum->arrivals.len, arena_span(&sum->names->arena, label)};

	*ARRAY_PUSH(sum->sources) = source;
}

static inline void
note_name(struct tree_sum *sum, struct span name, uint8_t use)
{
	struct trees *trees = &sum->trees;
	const uint32_t index = name_index(name);

	while (trees->name_uses.len <= index)
		*ARRAY_PUSH(trees->name_uses) = 0;
	trees->name_uses.items[index] |= use;
	trees->has_types |= use == NAME_OF_TYPE;
	*(name_is_hashed(name) ? &trees->has_hashed_names : &sum->has_real_names) = true;
}

void
tree_sum_pool_names(struct tree_sum *sum)
{
	for (size_t done = 0, count; (count = MIN(sum->waiting.len - done, MOST_WAITING));
	     done += count) {
		const struct waiting_name *waiting = sum->waiting.items + done;
		struct span names[MOST_WAITING];

		for (size_t i = 0; i < count; i++)
			names[i] = *waiting[i].name;
		name_pool_add_all(sum->names, names, count);
		for (size_t i = 0; i < count; i++) {
			*waiting[i].name = names[i];
			note_name(sum, names[i], waiting[i].use);
		}
	}
	sum->waiting.len = 0;
	arena_reset(&sum->waiting_texts);
}

/* Notes a use of a name. If it is not from the pool it waits, and must not move meanwhile. */
static inline void
use_name(struct tree_sum *sum, struct span *name, uint8_t use, bool is_pooled)
{
	if (is_pooled) {
		note_name(sum, *name, use);
	} else {
		*name = arena_span(&sum->waiting_texts, *name);
		*ARRAY_PUSH(sum->waiting) = (struct waiting_name){name, use};
	}
}

/* The text of a user's field is not a name, but the pool is a good place to keep it. */
static inline void
use_fields(struct tree_sum *sum, const struct frame *frame, bool are_pooled)
{
	for (struct field *f = frame->fields; f < frame->fields + frame->nfields; f++) {
		if (f->tag == TAG_USER)
			f->text = name_pool_add(sum->names, f->text);
		else
			use_name(sum, &f->text,
				 f->tag == TAG_TYPE ? NAME_OF_TYPE : NAME_OF_FUNCTION, are_pooled);
	}
}

/* Notes the counts of a frame that not every format has room for. */
static inline void
note_counts(struct trees *trees, const struct frame *frame)
{
	trees->has_attributes |= frame->attributes != 0;
	trees->has_inlinee_heads |= frame->head && frame->parent;
}

/* A new frame is implied until counts of its own arrive. */
static struct frame *
note_new_frame(struct tree_sum *sum, struct frame *frame, bool is_pooled)
{
	use_name(sum, &frame->name, NAME_OF_FUNCTION, is_pooled);
	sum->has_checksums |= frame->checksum != 0;
	sum->implied_frames++;
	frame->is_implied = true;
	return frame;
}

static inline struct frame *
find_or_add_inlinee(struct tree_sum *sum, struct frame *parent, struct step step, uint64_t checksum,
		    bool is_pooled)
{
	const uint32_t before = parent->ninlinees;
	struct frame *frame = frame_inlinee(&sum->trees, parent, step.place, step.name, checksum);

	return parent->ninlinees > before ? note_new_frame(sum, frame, is_pooled) : frame;
}

/* While roots come in canonical order each is a new one, so they need no index and no sort. */
static struct frame *
find_or_add_root(struct tree_sum *sum, struct span name, struct callers callers, uint64_t checksum)
{
	struct trees *trees = &sum->trees;
	const size_t before = trees->roots.len;

	if (before && !sum->is_out_of_order)
		sum->is_out_of_order =
		    !root_precedes(trees->roots.items[before - 1], name, callers);

	struct frame *root =
	    (sum->is_out_of_order ? trees_root : trees_append_root)(trees, name, callers, checksum);

	if (trees->roots.len == before)
		return root;
	/* Trees that are made from these point to this list, so it goes in the pool's arena. */
	root->callers.items =
	    arena_copy(&sum->names->arena, callers.items, callers.len * sizeof *callers.items);
	for (size_t i = 0; i < callers.len; i++)
		note_name(sum, callers.items[i].name->text, 0);
	return note_new_frame(sum, root, true);
}

/* Prefetches the arrays of the root that is expected next, and the root after that. */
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
next_root(struct tree_sum *sum, struct span name, struct callers callers, uint64_t checksum)
{
	struct frame *last = sum->last_root, *root = last ? last->sibling : NULL;

	if (!root || root->checksum != checksum || root->name.ptr != name.ptr ||
	    !callers_equal(root->callers, callers))
		root = find_or_add_root(sum, name, callers, checksum);
	if (last && last != root)
		last->sibling = root;
	if (root->sibling)
		prefetch_root(root->sibling);
	return sum->last_root = root;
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

/* Adds a normalised body. Unless the frame is implied, the names of both must be in the pool. */
static inline void
add_body(struct tree_sum *sum, struct frame *frame, const struct frame *body)
{
	struct trees *trees = &sum->trees;

	if (frame->is_implied) {
		frame->samples = arena_copy(&trees->arena, body->samples,
					    body->nsamples * sizeof *body->samples);
		frame->fields =
		    arena_copy(&trees->arena, body->fields, body->nfields * sizeof *body->fields);
		frame->nsamples = frame->sample_room = body->nsamples;
		frame->nfields = frame->field_room = body->nfields;
		*ARRAY_PUSH(sum->arrivals) = frame;
		frame->is_implied = false;
		sum->implied_frames--;
	} else {
		frame_add_body(trees, frame, body);
	}
	trees_add_count(trees, &frame->total, body->total);
	trees_add_count(trees, &frame->head, body->head);
	frame->attributes |= body->attributes;
	note_counts(trees, frame);
}

/* Returns whether no count has saturated since the last call. */
static bool
counts_have_fitted(struct tree_sum *sum)
{
	const bool fits = !sum->trees.saturated;

	sum->trees.saturated = false;
	return fits;
}

static void
normalize_frame(struct tree_sum *sum, struct frame *frame)
{
	struct record body = frame_body(frame);

	sum->trees.saturated |= !record_normalize(&body);
	frame->nsamples = body.ncounts;
	frame->nfields = body.nfields;
}

bool
tree_sum_add_tree(struct tree_sum *sum, struct frame *root)
{
	struct frame *into = next_root(sum, root->name, root->callers, root->checksum);

	sum->last = NULL;
	for (struct walk w = walk_from(root); w.frame; walk_step(&w)) {
		struct frame *part = w.frame;

		if (w.leaving) {
			into = into->parent;
			continue;
		}
		if (part != root)
			into = find_or_add_inlinee(sum, into, step_of_inlinee(part), part->checksum,
						   true);
		normalize_frame(sum, part);

		const uint32_t known_fields = into->nfields;

		add_body(sum, into, part);
		if (into->nfields > known_fields)
			use_fields(sum, part, true);
	}
	return counts_have_fitted(sum);
}

static inline struct span
pooled(const struct tree_sum *sum, const struct arrival *a, struct span name)
{
	return a->are_pooled ? name : name_pool_add(sum->names, name);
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

static size_t
count_callers(const struct path *path)
{
	size_t count = 0;

	while (count < path->steps.len && path->steps.items[count].step.mark)
		count++;
	return count;
}

bool
has_regular_checksums(const struct record *record, const struct path *path)
{
	const size_t len = checksums_of(record).len;

	if (!(record->type.suffixes & SUFFIX_PROBE))
		return len == 0;
	return len + 1 == (path->steps.len - count_callers(path) + 1) * CHECKSUM_BYTES;
}

/* Returns how many frames, from the root on, have the same checksums as in the last record. */
static size_t
frames_with_last_checksums(const struct tree_sum *sum, struct span checksums)
{
	const struct span last = buf_view(&sum->last_checksums);
	size_t at = 0;

	if (!last.len && !checksums.len)
		return SIZE_MAX;
	while (at < MIN(last.len, checksums.len) &&
	       memcmp(last.ptr + at, checksums.ptr + at, CHECKSUM_BYTES - 1) == 0)
		at += CHECKSUM_BYTES;
	return at / CHECKSUM_BYTES;
}

static struct frame *
root_for(struct tree_sum *sum, const struct arrival *a)
{
	ARRAY_RESERVE(sum->callers, a->ncallers);
	for (size_t i = 0; i < a->ncallers; i++) {
		const struct step step = path_step(a->path, i);

		sum->callers.items[i] =
		    (struct caller){step.place, pooled_name_of(pooled(sum, a, step.name))};
	}
	return next_root(sum, pooled(sum, a, a->record->name),
			 (struct callers){sum->callers.items, a->ncallers},
			 checksum_at(a->checksums, 0));
}

/* Returns the deepest frame that the record shares with the last one, or else the record's root. */
static struct frame *
shared_frame(struct tree_sum *sum, const struct arrival *a)
{
	const size_t same_checksums = frames_with_last_checksums(sum, a->checksums);
	struct frame *frame = sum->last, *root = sum->last_root;

	if (!frame || !same_checksums || root->depth != a->ncallers ||
	    a->path->unchanged < a->ncallers || !same_name(root->name, a->record->name))
		return root_for(sum, a);

	const size_t inlined = MIN(a->path->unchanged - a->ncallers, same_checksums - 1);

	while (frame->depth > root->depth + inlined)
		frame = frame->parent;
	return frame;
}

/* Returns the record's frame. The stream's reader has kept the path within the limit on depth. */
static struct frame *
frame_for(struct tree_sum *sum, const struct arrival *a)
{
	struct frame *frame = shared_frame(sum, a);

	while (frame->depth < a->path->steps.len)
		frame = find_or_add_inlinee(
		    sum, frame, path_step(a->path, frame->depth),
		    checksum_at(a->checksums, frame->depth + 1 - a->ncallers), a->are_pooled);
	a->path->unchanged = frame->depth;
	sum->last_checksums.len = 0;
	buf_put(&sum->last_checksums, a->checksums);
	return sum->last = frame;
}

/*
 * Sets the counts and fields of a frame from a normalised record. The head, attr and cfg fields are
 * left out of the list, since a frame has members for them.
 */
static void
make_body(struct tree_sum *sum, const struct record *record, struct frame *body)
{
	ARRAY_RESERVE(sum->fields, record->nfields);
	body->total = record->heat;
	body->samples = record->samples;
	body->nsamples = record->ncounts;
	body->fields = sum->fields.items;
	body->head = body->attributes = body->nfields = 0;
	for (uint32_t i = 0; i < record->nfields; i++) {
		const struct field *field = &record->fields[i];

		if (field->tag == TAG_HEAD)
			body->head = field->value;
		else if (field->tag == TAG_ATTR)
			body->attributes = (uint32_t)field->value;
		else if (field->tag != TAG_CFG)
			body->fields[body->nfields++] = *field;
	}
}

bool
tree_sum_add_record(struct tree_sum *sum, struct record *record, struct path *path, bool are_pooled)
{
	struct frame *frame = frame_for(sum, &(struct arrival){record, path, checksums_of(record),
							       count_callers(path), are_pooled});
	struct frame body;

	sum->trees.saturated |= !record_normalize(record);
	make_body(sum, record, &body);
	sum->lacks_samples |= !calls_have_samples(&body);

	const bool is_first_body = frame->is_implied;

	/* The frame's fields are about to be compared and moved, so none may be waiting. */
	if (!is_first_body && body.nfields) {
		use_fields(sum, &body, are_pooled);
		tree_sum_pool_names(sum);
	}
	add_body(sum, frame, &body);
	if (is_first_body)
		use_fields(sum, frame, are_pooled);
	if (sum->waiting.len >= MOST_WAITING)
		tree_sum_pool_names(sum);
	return counts_have_fitted(sum);
}

static struct frame *
root_of(struct frame *frame)
{
	while (frame->parent)
		frame = frame->parent;
	return frame;
}

void
tree_sum_replay(struct tree_sum *sum, frame_test *passes, void *context, struct tree_writer *writer)
{
	const struct sum_source *sources = sum->sources.items;
	struct buf comment = {0};

	tree_sum_pool_names(sum);
	trees_settle(&sum->trees);
	tree_writer_forget(writer);
	writer->type = sum->trees.type;
	for (size_t i = 0, next = 0; i < sum->arrivals.len; i++) {
		for (; next < sum->sources.len && sources[next].first_arrival == i; next++)
			emit_source_comment(writer->sink, sources[next].label, true, &comment);
		if (!passes || passes(context, root_of(sum->arrivals.items[i])))
			frame_emit(writer, sum->arrivals.items[i]);
	}
	buf_free(&comment);
}

void
tree_sum_keep(struct tree_sum *sum, frame_test *passes, void *context)
{
	struct trees *trees = &sum->trees;

	trees_keep(trees, passes, context);
	sum->last = sum->last_root = NULL;
	trees->has_attributes = trees->has_inlinee_heads = false;
	trees->has_types = trees->has_hashed_names = false;
	trees->name_uses.len = 0;
	for (size_t i = 0; i < trees->roots.len; i++) {
		for (struct walk w = walk_from(trees->roots.items[i]); w.frame; walk_step(&w)) {
			note_name(sum, w.frame->name, NAME_OF_FUNCTION);
			use_fields(sum, w.frame, true);
			note_counts(trees, w.frame);
		}
	}
}

size_t
tree_sum_size(const struct tree_sum *sum)
{
	return trees_size(&sum->trees) + name_pool_size(sum->names) +
	       sum->arrivals.cap * sizeof *sum->arrivals.items +
	       sum->sources.cap * sizeof *sum->sources.items;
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
tree_sum_finish(struct tree_sum *sum, struct trees *trees)
{
	tree_sum_pool_names(sum);
	*trees = sum->trees;
	sum->trees = (struct trees){0};
	for (size_t i = 0; (sum->implied_frames || sum->lacks_samples) && i < trees->roots.len;
	     i++) {
		for (struct walk w = walk_from(trees->roots.items[i]); w.frame; walk_step(&w)) {
			struct frame *parent = w.frame->parent;

			if (!w.leaving)
				give_calls_samples(trees, w.frame);
			else if (parent && parent->is_implied)
				trees_add_count(trees, &parent->total, w.frame->total);
		}
	}
	trees_settle(trees);
	tree_sum_free(sum);
}

void
tree_sum_free(struct tree_sum *sum)
{
	trees_free(&sum->trees);
	free(sum->arrivals.items);
	free(sum->sources.items);
	buf_free(&sum->last_checksums);
	free(sum->callers.items);
	free(sum->fields.items);
	free(sum->waiting.items);
	arena_free(&sum->waiting_texts);
	*sum = (struct tree_sum){.names = sum->names};
}
