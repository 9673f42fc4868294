/*
 * A sample profile as trees: a root for each function or calling context, and under it the frames
 * that were inlined there. Walks need no stack, and no tree gets deeper than LIMIT_NESTING.
 */
#ifndef SAMPLES_TREE_H
#define SAMPLES_TREE_H

#include "base/alloc.h"
#include "base/map.h"
#include "stream/name-pool.h"
#include "stream/path.h"
#include "stream/record.h"

/* The bits of attr, as LLVM has them. */
enum { ATTR_WAS_INLINED = 1, ATTR_SHOULD_INLINE = 2, ATTR_ALSO_IN_BASE = 4 };

enum { CHECKSUM_BYTES = 18 }; /* of a frame in a cfg field: "h", 16 digits and a comma */

/* Whether a record is a frame of a sample profile. */
static inline bool
record_is_sample(const struct record *record)
{
	return record->type.kind == KIND_SAMPLE || record->type.kind == KIND_CONTEXT;
}

/* A function that a context was called through, and the place of the call in it. */
struct caller {
	uint64_t place;
	struct pooled_name *name;
};

/* The callers of a context, from the innermost out. */
struct callers {
	const struct caller *items;
	size_t len;
};

#define NO_CALLERS ((struct callers){0})

static inline struct step
step_of_caller(struct caller caller)
{
	return (struct step){'^', caller.place, caller.name->text};
}

static inline void
path_push_callers(struct buf *path, struct callers callers)
{
	for (size_t i = 0; i < callers.len; i++)
		path_push(path, step_of_caller(callers.items[i]));
}

static inline bool
callers_equal(struct callers a, struct callers b)
{
	for (size_t i = 0; a.len == b.len && i < a.len; i++)
		if (a.items[i].name != b.items[i].name || a.items[i].place != b.items[i].place)
			return false;
	return a.len == b.len;
}

struct frame {
	struct span name;
	struct callers callers; /* only a root may have any */
	uint64_t place;		/* of an inlinee, in its parent */
	uint64_t total;		/* inlinees included */
	uint64_t head, checksum;

	struct sample *samples;	 /* by place; every call has one at its place */
	struct field *fields;	 /* calls, types and the user's: by tag, place and name */
	struct frame **inlinees; /* by place, then name_order, then checksum */
	struct frame *parent;
	/* In a root, it is the root that came next last time, as a guess at the next. */
	struct frame *sibling;
	uint32_t nsamples, nfields, ninlinees;
	uint32_t sample_room, field_room;
	uint32_t sample_backlog, field_backlog, inlinee_backlog; /* see frame_settle */
	uint32_t attributes;
	uint32_t depth; /* the steps in its key */
	bool has_backlog;
	bool is_implied; /* the stream had lines only for its inlinees */
};

static inline struct step
step_of_inlinee(const struct frame *frame)
{
	return (struct step){0, frame->place, frame->name};
}

/* How trees use a name. A function is a frame or the target of a call. */
enum { NAME_OF_FUNCTION = 1, NAME_OF_TYPE = 2 };

/*
 * May start zeroed. Its names are all from one pool, so equal names have one address. They, the
 * lists of callers and the text of fields are not copied, and must outlive it.
 */
struct trees {
	ARRAY(struct frame *) roots;
	struct type type;
	bool one_shape;	   /* frames that differ only in checksum are one, and the first's stands */
	bool samples_only; /* adding leaves fields out, as a summary needs none */
	bool saturated;	   /* some sum has saturated */
	bool has_backlog;  /* some frame may need frame_settle */
	/* What some frame has. Only a tree_sum sets these. */
	bool has_attributes, has_inlinee_heads, has_types, has_hashed_names;
	ARRAY(uint8_t) name_uses; /* by name_index; those past its end have none */
	struct map index;	  /* of the roots; it is made when it is first needed */
	struct arena arena;
};

void trees_free(struct trees *trees);

/* Returns roughly how many bytes the trees occupy, without their names. */
size_t trees_size(const struct trees *trees);

/* Changes one_shape. To set it, no two frames may differ only in checksum. */
void trees_set_one_shape(struct trees *trees, bool one_shape);

/* Warns if a sum has saturated. */
void trees_warn_of_overflow(const struct trees *trees);

/*
 * Adding a little to a large frame leaves the new samples, fields and inlinees out of order, in a
 * backlog (see profile/backlog.h). These two restore the order, and so does a walk, in each frame
 * that it meets. The trees that the other files of this directory return are settled.
 */
void frame_settle(struct frame *frame);
void trees_settle(struct trees *trees);

/* Adds count to *sum, and notes in the trees if that saturates. */
static inline void
trees_add_count(struct trees *trees, uint64_t *sum, uint64_t count)
{
	trees->saturated |= *sum + count < count;
	*sum = saturating_add(*sum, count);
}

/* Prefetches the roots that a loop will soon reach. Call it with the loop's index. */
static inline void
trees_look_ahead(const struct trees *trees, size_t index)
{
	if (index + FAR_AHEAD >= trees->roots.len)
		return;

	const struct frame *root = trees->roots.items[index + LOOK_AHEAD];

	prefetch_bytes(trees->roots.items[index + FAR_AHEAD], sizeof *root);
	PREFETCH(pooled_name_of(root->name));
	prefetch_bytes(root->callers.items, root->callers.len * sizeof *root->callers.items);
	prefetch_bytes(root->samples, root->nsamples * sizeof *root->samples);
}

/* Makes an empty frame that belongs to no tree. */
static inline struct frame *
frame_new(struct trees *trees, struct span name, uint64_t checksum)
{
	struct frame *frame = arena_alloc(&trees->arena, sizeof *frame);

	/* In halves, as gcc would zero the whole with an instruction that is slow to start. */
	memset(frame, 0, sizeof *frame / 2);
	memset((char *)frame + sizeof *frame / 2, 0, sizeof *frame / 2);
	frame->name = name;
	frame->checksum = checksum;
	/* An empty array must still have an address, for memcpy. */
	frame->samples = (void *)(frame + 1);
	frame->fields = (void *)(frame + 1);
	return frame;
}

/* These find a frame, or make an empty one. An inlinee that would be too deep is NULL. */
struct frame *trees_root(struct trees *trees, struct span name, struct callers callers,
			 uint64_t checksum);
struct frame *frame_inlinee(struct trees *trees, struct frame *parent, uint64_t place,
			    struct span name, uint64_t checksum);

/* Makes a root that the caller knows to be new. */
struct frame *trees_append_root(struct trees *trees, struct span name, struct callers callers,
				uint64_t checksum);

/* The root, or NULL. */
struct frame *trees_find(struct trees *trees, struct span name, struct callers callers,
			 uint64_t checksum);

/* The sample at a place, and the call of callee there; or NULL. */
struct sample *frame_find_sample(const struct frame *frame, uint64_t place);
struct field *frame_find_call(const struct frame *frame, uint64_t place, struct span callee);

/* These leave only the frames that pass. No total changes. */
typedef bool frame_test(void *context, struct frame *frame);
void trees_keep(struct trees *trees, frame_test *passes, void *context);
void frame_keep_inlinees(struct frame *parent, frame_test *passes, void *context);

/* A frame's samples and fields, as a record that has no name or key. */
static inline struct record
frame_body(const struct frame *frame)
{
	return (struct record){.type.kind = KIND_SAMPLE,
			       .samples = frame->samples,
			       .ncounts = frame->nsamples,
			       .fields = frame->fields,
			       .nfields = frame->nfields};
}

/* Adds the samples and fields of from: not its total, head or inlinees. */
void frame_add_body(struct trees *trees, struct frame *into, const struct frame *from);

/*
 * Adds all the counts of from, which must not contain into, and those of its inlinees. Only the
 * frames that this makes take attributes. Returns false if some were left out as too deep.
 */
bool frame_add(struct trees *trees, struct frame *into, struct frame *from);

/* Adds count to the sample at place, and to the call of callee there; not to the total. */
void frame_add_call(struct trees *trees, struct frame *frame, uint64_t place, struct span callee,
		    uint64_t count);

/* Multiplies the frame's own counts, but not its inlinees'. Returns false if one saturated. */
bool frame_multiply(struct frame *frame, uint64_t factor);

/* How often it was entered, as the compiler estimates it. Only contexts trust their heads. */
uint64_t frame_entry_count(struct frame *frame, bool is_context);

/* The largest sample, inlinees included. */
uint64_t frame_max_count(struct frame *frame);

/* LLVM's order of names: MD5s first, and then by raw bytes. */
int name_order(struct span a, struct span b);

/*
 * Meets each frame twice: before its inlinees, and after them.
 *
 *	for (struct walk w = walk_from(root); w.frame; walk_step(&w))
 *		if (!w.leaving)
 *			visit(w.frame);
 *
 * Setting leaving passes over the inlinees, and the second meeting.
 */
struct walk {
	struct frame *frame, *top;
	bool leaving;
};

static inline struct walk
walk_enter(struct frame *frame, struct frame *top)
{
	if (UNLIKELY(frame->has_backlog))
		frame_settle(frame);
	return (struct walk){frame, top, false};
}

/* A walk from NULL meets nothing. */
static inline struct walk
walk_from(struct frame *top)
{
	return top ? walk_enter(top, top) : (struct walk){0};
}

static inline void
walk_step(struct walk *w)
{
	const struct frame *at = w->frame;

	if (!w->leaving && at->ninlinees)
		*w = walk_enter(at->inlinees[0], w->top);
	else if (!w->leaving)
		w->leaving = true;
	else if (at == w->top)
		w->frame = NULL;
	else if (at->sibling)
		*w = walk_enter(at->sibling, w->top);
	else
		w->frame = at->parent;
}

#endif
