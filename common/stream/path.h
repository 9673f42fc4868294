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

/* How many steps a key has. */
uint32_t path_depth(struct span key);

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

/*
 * The steps of the last path that was read. The next one mostly starts with the same steps, and
 * comparing them costs far less than reading them again. It starts zeroed.
 */
struct path_memo {
	struct buf text;
	ARRAY(size_t) ends; /* where each step ends in the text */
};

/* Returns how many of the remembered steps begin the text, which may go on after its path. */
size_t path_memo_match(const struct path_memo *memo, struct span text);

/* Forgets all but the first count steps. */
static inline void
path_memo_keep(struct path_memo *memo, size_t count)
{
	memo->ends.len = count;
	memo->text.len = count ? memo->ends.items[count - 1] : 0;
}

/* Remembers one more step. Unless it is the first, its text starts with the comma before it. */
static inline void
path_memo_push(struct path_memo *memo, struct span step)
{
	buf_put(&memo->text, step);
	*ARRAY_PUSH(memo->ends) = memo->text.len;
}

void path_memo_free(struct path_memo *memo);

#endif
