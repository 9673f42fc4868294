/*
 * The key of a frame: "." for a function itself, or steps with commas between them.
 *
 *	PLACE:NAME	into a callee that was inlined at PLACE
 *	^PLACE:NAME	out to the caller NAME, which called at PLACE; these come first
 *	~PLACE:NAME	in a heap stack, like ^ for a frame that was inlined into the next
 */
#ifndef STREAM_PATH_H
#define STREAM_PATH_H

#include "base/alloc.h"
#include "stream/record.h"

struct step {
	char mark; /* '^', '~', or 0 */
	uint64_t place;
	struct span name;
};

enum { PLACE_MAX = 21 }; /* bytes in a place's text */

/* Writes no NUL, and returns the end. */
static inline char *
print_place(char *to, uint64_t place)
{
	to = print_decimal(to, place_major(place));
	if (place_minor(place)) {
		*to++ = '.';
		to = print_decimal(to, place_minor(place));
	}
	return to;
}

static inline void
buf_place(struct buf *out, uint64_t place)
{
	buf_commit(out, print_place(buf_reserve(out, PLACE_MAX), place));
}

bool parse_place(struct span text, uint64_t *place);

/* Takes the first step from a key that the reader has checked; false when none is left. */
bool path_next(struct span *key, struct step *step);

/* Takes the last step instead, which leaves the key of the parent: "." at the root. */
bool path_pop(struct span *key, struct step *step);

/* Appends a step to the key that path holds, which starts empty. */
void path_push(struct buf *path, struct step step);

static inline struct span
path_key(const struct buf *path)
{
	return path->len ? buf_view(path) : SPAN(".");
}

struct path_step {
	struct step step;    /* name.ptr is NULL if the name is only in the path's text */
	size_t end;	     /* of the step in that text, once it is spelled */
	uint64_t name_bytes; /* of this step and those before it */
};

/*
 * The steps of the last key that was read. The next key mostly starts with the same steps, so those
 * are kept, and only the others are read and looked up. It starts zeroed.
 */
struct path {
	ARRAY(struct path_step) steps;
	struct buf text;
	size_t spelled; /* how many steps the text holds */

	/* How many steps have stayed since the path's user last set this to the number of steps. */
	size_t unchanged;
};

/* The name is valid until the path changes. */
static inline struct step
path_step(const struct path *path, size_t index)
{
	const struct path_step *held = &path->steps.items[index];
	struct step step = held->step;

	if (!step.name.ptr)
		step.name.ptr = path->text.data + held->end - step.name.len;
	return step;
}

/* Forgets all but the first count steps. */
static inline void
path_keep(struct path *path, size_t count)
{
	path->steps.len = count;
	path->unchanged = MIN(path->unchanged, count);
	path->spelled = MIN(path->spelled, count);
	path->text.len = path->spelled ? path->steps.items[path->spelled - 1].end : 0;
}

/* Keeps the steps that begin the text, which may go on after its key. Returns their length. */
size_t path_keep_matching(struct path *path, struct span text);

/* Adds a step whose name will outlive it. Its text is not made until path_spell needs it. */
static inline void
path_add_lasting(struct path *path, struct step step)
{
	struct path_step *added = ARRAY_PUSH(path->steps);

	added->step = step;
	added->name_bytes = step.name.len + (path->steps.len > 1 ? added[-1].name_bytes : 0);
}

/* Adds a step, and copies its name. */
void path_add(struct path *path, struct step step);

/* Makes the path that of a key that the reader has checked. */
void path_follow(struct path *path, struct span key);

/* Returns the key, which is valid until the path changes. */
struct span path_spell(struct path *path);

void path_free(struct path *path);

#endif
