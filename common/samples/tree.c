/* Finds, makes and adds up the frames of a sample profile. */
#include "samples/tree.h"

#include "base/bounds.h"
#include "base/sort.h"
#include "profile/backlog.h"
#include "profile/scale.h"
#include "profile/sum.h"
#include "stream/name.h"
#include "stream/path.h"

void
trees_free(struct trees *trees)
{
	free(trees->roots.items);
	free(trees->name_uses.items);
	map_free(&trees->index);
	arena_free(&trees->arena);
}

size_t
trees_size(const struct trees *trees)
{
	return trees->arena.size - trees->arena.left + trees->index.cap * sizeof(struct map_slot) +
	       trees->roots.cap * sizeof(struct frame *);
}

void
trees_warn_of_overflow(const struct trees *trees)
{
	if (trees->saturated)
		warn("counter overflow: some sums stay at their maximum");
}

/* Takes one raw byte from a name's spelling. */
static unsigned
take_byte(struct span *name)
{
	const char *at = name->ptr;

	*name = span_after(*name, *at == '%' ? 3 : 1);
	return *at == '%' ? hex_digit(at[1]) << 4 | hex_digit(at[2]) : (unsigned char)*at;
}

int
name_order(struct span a, struct span b)
{
	if (name_is_hashed(a) || name_is_hashed(b))
		return name_is_hashed(a) == name_is_hashed(b)
			   ? span_compare(a, b)
			   : name_is_hashed(b) - name_is_hashed(a);
	if (!memchr(a.ptr, '%', a.len) && !memchr(b.ptr, '%', b.len))
		return span_compare(a, b);
	if (span_is(a, "%") || span_is(b, "%"))
		return span_is(b, "%") - span_is(a, "%");
	while (a.len && b.len) {
		unsigned left = take_byte(&a), right = take_byte(&b);

		if (left != right)
			return COMPARE(left, right);
	}
	return COMPARE(a.len, b.len);
}

static struct map_probe
probe_roots(const struct trees *trees, struct span name, struct callers callers, uint64_t checksum)
{
	uint64_t hash = hash_pair(trees->one_shape ? 0 : checksum, (uintptr_t)name.ptr);

	for (size_t i = 0; i < callers.len; i++)
		hash = hash_pair(hash ^ callers.items[i].place, (uintptr_t)callers.items[i].name);
	return map_probe(&trees->index, hash);
}

/* Makes the index anew if it lacks any root. */
static void
index_roots(struct trees *trees)
{
	if (trees->index.len == trees->roots.len)
		return;
	map_free(&trees->index);
	map_reserve(&trees->index, trees->roots.len);
	for (size_t i = 0; i < trees->roots.len; i++) {
		struct frame *root = trees->roots.items[i];

		trees_look_ahead(trees, i);
		map_insert(&trees->index,
			   probe_roots(trees, root->name, root->callers, root->checksum).hash,
			   root);
	}
}

/* The hash of a root includes its checksum only if there may be several shapes. */
void
trees_set_one_shape(struct trees *trees, bool one_shape)
{
	if (trees->one_shape != one_shape)
		map_free(&trees->index);
	trees->one_shape = one_shape;
}

static struct frame *
find_root(const struct trees *trees, struct map_probe probe, struct span name,
	  struct callers callers, uint64_t checksum)
{
	struct frame *root;

	while ((root = map_next(&trees->index, &probe)))
		if (root->name.ptr == name.ptr && callers_equal(root->callers, callers) &&
		    (trees->one_shape || root->checksum == checksum))
			break;
	return root;
}

struct frame *
trees_find(struct trees *trees, struct span name, struct callers callers, uint64_t checksum)
{
	index_roots(trees);
	return find_root(trees, probe_roots(trees, name, callers, checksum), name, callers,
			 checksum);
}

struct frame *
trees_append_root(struct trees *trees, struct span name, struct callers callers, uint64_t checksum)
{
	struct frame *root = frame_new(trees, name, checksum);

	root->callers = callers;
	root->depth = (uint32_t)callers.len;
	*ARRAY_PUSH(trees->roots) = root;
	return root;
}

struct frame *
trees_root(struct trees *trees, struct span name, struct callers callers, uint64_t checksum)
{
	index_roots(trees);

	const struct map_probe probe = probe_roots(trees, name, callers, checksum);
	struct frame *root = find_root(trees, probe, name, callers, checksum);

	if (!root) {
		root = trees_append_root(trees, name, callers, checksum);
		map_insert(&trees->index, probe.hash, root);
	}
	return root;
}

/* An inlinee that would displace more than this many others joins the backlog instead. */
enum { MOST_INLINEES_MOVED = 256 };

static inline int
compare_call_sites(uint64_t place, struct span name, const struct frame *other)
{
	if (place != other->place)
		return COMPARE(place, other->place);
	return same_name(name, other->name) ? 0 : name_order(name, other->name);
}

static int
compare_inlinees_of_one_shape(const void *left, const void *right)
{
	const struct frame *a = *(struct frame *const *)left, *b = *(struct frame *const *)right;

	return compare_call_sites(a->place, a->name, b);
}

static int
compare_inlinees(const void *left, const void *right)
{
	const struct frame *a = *(struct frame *const *)left, *b = *(struct frame *const *)right;
	const int order = compare_call_sites(a->place, a->name, b);

	return order ? order : COMPARE(a->checksum, b->checksum);
}

static struct backlogged
inlinees_of(const struct trees *trees, const struct frame *parent)
{
	return (struct backlogged){
	    parent->inlinees, parent->ninlinees, parent->inlinee_backlog, sizeof *parent->inlinees,
	    trees->one_shape ? compare_inlinees_of_one_shape : compare_inlinees};
}

static struct frame *
insert_inlinee(struct trees *trees, struct frame *parent, uint32_t at, uint64_t place,
	       struct span name, uint64_t checksum)
{
	struct frame *frame = frame_new(trees, name, checksum), **list = parent->inlinees;

	/* The list doubles whenever its length is a power of two. Most frames have one inlinee. */
	if ((parent->ninlinees & (parent->ninlinees - 1)) == 0) {
		list = arena_alloc(&trees->arena,
				   MAX(1, (size_t)2 * parent->ninlinees) * sizeof *list);
		for (uint32_t i = 0; i < parent->ninlinees; i++)
			list[i] = parent->inlinees[i];
	}
	frame->place = place;
	frame->parent = parent;
	frame->depth = parent->depth + 1;
	frame->sibling = at < parent->ninlinees ? list[at] : NULL;
	if (at)
		list[at - 1]->sibling = frame;
	if (at < parent->ninlinees)
		memmove(list + at + 1, list + at, (parent->ninlinees - at) * sizeof *list);
	parent->ninlinees++;
	list[at] = frame;
	parent->inlinees = list;
	return frame;
}

static struct frame *
inlinee_by_backlog(struct trees *trees, struct frame *parent, uint64_t place, struct span name,
		   uint64_t checksum)
{
	const struct frame *like =
	    &(struct frame){.name = name, .place = place, .checksum = checksum};
	struct frame **found = backlog_find(inlinees_of(trees, parent), &like);

	if (found)
		return *found;

	struct frame *frame =
	    insert_inlinee(trees, parent, parent->ninlinees, place, name, checksum);

	parent->inlinee_backlog++;
	parent->has_backlog = trees->has_backlog = true;
	backlog_sort_last(inlinees_of(trees, parent));
	return frame;
}

struct frame *
frame_inlinee(struct trees *trees, struct frame *parent, uint64_t place, struct span name,
	      uint64_t checksum)
{
	uint32_t low = 0, high = parent->ninlinees;

	if (parent->depth >= LIMIT_NESTING)
		return NULL;
	if (parent->inlinee_backlog)
		return inlinee_by_backlog(trees, parent, place, name, checksum);
	/* Inlinees mostly come in order, so the search starts with the last. */
	for (uint32_t at = high - 1; low < high; at = low + (high - low) / 2) {
		struct frame *other = parent->inlinees[at];
		int order = compare_call_sites(place, name, other);

		if (!order && !trees->one_shape)
			order = COMPARE(checksum, other->checksum);
		if (!order)
			return other;
		if (order < 0)
			high = at;
		else
			low = at + 1;
	}
	if (parent->ninlinees - low > MOST_INLINEES_MOVED)
		return inlinee_by_backlog(trees, parent, place, name, checksum);
	return insert_inlinee(trees, parent, low, place, name, checksum);
}

static void
link_siblings(struct frame *parent)
{
	for (uint32_t i = 0; i < parent->ninlinees; i++)
		parent->inlinees[i]->sibling =
		    i + 1 < parent->ninlinees ? parent->inlinees[i + 1] : NULL;
}

void
trees_keep(struct trees *trees, frame_test *passes, void *context)
{
	size_t kept = 0;

	map_free(&trees->index);
	for (size_t i = 0; i < trees->roots.len; i++)
		if (passes(context, trees->roots.items[i]))
			trees->roots.items[kept++] = trees->roots.items[i];
	trees->roots.len = kept;
}

void
frame_keep_inlinees(struct frame *parent, frame_test *passes, void *context)
{
	uint32_t kept = 0;

	if (parent->has_backlog)
		frame_settle(parent);
	for (uint32_t i = 0; i < parent->ninlinees; i++)
		if (passes(context, parent->inlinees[i]))
			parent->inlinees[kept++] = parent->inlinees[i];
	parent->ninlinees = kept;
	link_siblings(parent);
}

static struct total
total_of(const struct frame *frame)
{
	return (struct total){frame_body(frame),     frame->sample_room,   frame->field_room,
			      frame->sample_backlog, frame->field_backlog, .borrows_text = true};
}

void
frame_settle(struct frame *frame)
{
	struct total body = total_of(frame);

	total_settle(&body);
	if (frame->inlinee_backlog) {
		sort_stable(frame->inlinees, frame->ninlinees, sizeof *frame->inlinees,
			    compare_inlinees);
		link_siblings(frame);
	}
	frame->sample_backlog = frame->field_backlog = frame->inlinee_backlog = 0;
	frame->has_backlog = false;
}

void
trees_settle(struct trees *trees)
{
	for (size_t i = 0; trees->has_backlog && i < trees->roots.len; i++)
		for (struct walk w = walk_from(trees->roots.items[i]); w.frame;)
			walk_step(&w);
	trees->has_backlog = false;
}

struct sample *
frame_find_sample(const struct frame *frame, uint64_t place)
{
	const struct total body = total_of(frame);

	return total_find_sample(&body, place);
}

struct field *
frame_find_call(const struct frame *frame, uint64_t place, struct span callee)
{
	const struct total body = total_of(frame);

	return total_find_field(&body,
				&(struct field){.tag = TAG_CALL, .place = place, .text = callee});
}

/* Adds samples in order, up to the first place that the frame lacks. Returns how many. */
static inline uint32_t
add_known_samples(struct trees *trees, struct frame *into, const struct frame *from)
{
	struct sample *held = into->samples, *end = held + into->nsamples - into->sample_backlog;
	const struct sample *next = from->samples, *last = next + from->nsamples;
	bool saturated = false;

	if (is_much_longer(into->nsamples, from->nsamples))
		return 0;
	for (; next < last && held < end && held->place <= next->place; held++) {
		if (held->place == next->place) {
			saturated |= held->count + next->count < next->count;
			held->count = saturating_add(held->count, next++->count);
		}
	}
	trees->saturated |= saturated;
	return (uint32_t)(next - from->samples);
}

void
frame_add_body(struct trees *trees, struct frame *into, const struct frame *from)
{
	/* In most frames of most sums, that is all there is to do. */
	const uint32_t added = add_known_samples(trees, into, from);

	if (added == from->nsamples && (from->nfields == 0 || trees->samples_only))
		return;

	struct total sum = total_of(into);
	struct record more = frame_body(from);

	more.samples += added;
	more.ncounts -= added;
	if (trees->samples_only)
		more.nfields = 0;
	trees->saturated |= !total_add(&sum, &more, &trees->arena);
	into->samples = sum.record.samples;
	into->nsamples = sum.record.ncounts;
	into->sample_room = sum.sample_room;
	into->fields = sum.record.fields;
	into->nfields = sum.record.nfields;
	into->field_room = sum.field_room;
	into->sample_backlog = sum.sample_backlog;
	into->field_backlog = sum.field_backlog;
	if (total_has_backlog(&sum))
		into->has_backlog = trees->has_backlog = true;
}

bool
frame_add(struct trees *trees, struct frame *into, struct frame *from)
{
	bool whole = true;

	for (struct walk w = walk_from(from); w.frame; walk_step(&w)) {
		const struct frame *part = w.frame;

		if (w.leaving) {
			into = part == from ? into : into->parent;
			continue;
		}
		if (part != from) {
			const uint32_t before = into->ninlinees;
			struct frame *inlinee =
			    frame_inlinee(trees, into, part->place, part->name, part->checksum);

			if (!inlinee) {
				whole = false;
				w.leaving = true;
				continue;
			}
			if (into->ninlinees > before)
				inlinee->attributes = part->attributes;
			into = inlinee;
		}
		trees_add_count(trees, &into->total, part->total);
		trees_add_count(trees, &into->head, part->head);
		frame_add_body(trees, into, part);
	}
	return whole;
}

void
frame_add_call(struct trees *trees, struct frame *frame, uint64_t place, struct span callee,
	       uint64_t count)
{
	struct sample sample = {place, count};
	struct field call = {.tag = TAG_CALL, .place = place, .value = count, .text = callee};
	const struct frame line = {
	    .samples = &sample, .nsamples = 1, .fields = &call, .nfields = 1};

	frame_add_body(trees, frame, &line);
}

bool
frame_multiply(struct frame *frame, uint64_t factor)
{
	struct record body = frame_body(frame);
	struct record head = {.type.kind = KIND_SAMPLE, .heat = frame->head};

	body.heat = frame->total;

	bool fits = record_scale(&body, (struct ratio){factor, 1});

	fits &= record_scale(&head, (struct ratio){factor, 1});
	frame->total = body.heat;
	frame->head = head.heat;
	return fits;
}

/*
 * Gives a frame's entry count, and returns true, if it has a head count to trust or a sampled line
 * before its first inlinee.
 */
static bool
has_own_entry_count(const struct frame *frame, bool is_context, uint64_t *count)
{
	if (is_context && frame->head) {
		*count = frame->head;
		return true;
	}
	*count = frame->nsamples ? frame->samples[0].count : 0;
	return !frame->ninlinees ||
	       (frame->nsamples && frame->samples[0].place < frame->inlinees[0]->place);
}

/*
 * A frame without an entry count of its own takes the sum over the inlinees at its first call site.
 * As in LLVM, a frame that has any samples counts for at least 1.
 */
uint64_t
frame_entry_count(struct frame *frame, bool is_context)
{
	uint64_t sum = 0, own;
	uint32_t uncounted = 0; /* the innermost open frames, which have added nothing yet */

	for (struct walk w = walk_from(frame); w.frame; walk_step(&w)) {
		const struct frame *at = w.frame;

		if (!w.leaving) {
			w.leaving = at != frame && at->place != at->parent->inlinees[0]->place;
			if (w.leaving)
				continue;
			uncounted++;
			if (!has_own_entry_count(at, is_context, &own))
				continue;
			sum = saturating_add(sum, own);
			uncounted = own ? 0 : uncounted;
			w.leaving = true;
		}
		if (uncounted && at->total) {
			sum = saturating_add(sum, 1);
			uncounted = 0;
		}
		uncounted -= uncounted > 0;
	}
	return sum;
}

uint64_t
frame_max_count(struct frame *frame)
{
	uint64_t most = 0;

	for (struct walk w = walk_from(frame); w.frame; walk_step(&w))
		for (uint32_t i = 0; !w.leaving && i < w.frame->nsamples; i++)
			most = MAX(most, w.frame->samples[i].count);
	return most;
}
