/*
 * Names as the stream spells them. Records hold them so from end to end: only the readers and
 * writers of foreign formats see raw names.
 */
#ifndef STREAM_NAME_H
#define STREAM_NAME_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/error.h"

enum { HASHED_NAME_BYTES = 18 }; /* "%h" and 16 digits */

/* How many bytes at the start of text are printable ASCII that a name may hold as it is. */
size_t name_plain_length(struct span text);

/* Appends the spelling of a raw name. */
void name_encode(struct buf *out, struct span raw);

/*
 * Returns the stream's spelling of a raw name: raw itself if it needs no escapes, or else a copy in
 * the arena.
 */
struct span name_spell(struct arena *arena, struct span raw);

/* Like name_spell, for a name read from a file. It fails if the name is over the length limit. */
bool name_import(struct arena *arena, struct span raw, struct span *name, struct error *error);

/* Appends the raw name. One known only by its MD5 comes out in decimal, as LLVM prints it. */
void name_decode(struct buf *out, struct span name);

/* Returns the raw name: name itself if it has no escapes, or else the new contents of scratch. */
struct span name_raw(struct buf *scratch, struct span name);

/* A copy of the raw name in the arena. */
struct span name_raw_copy(struct arena *arena, struct span name);

/*
 * Converts a name that a person or script wrote to its canonical spelling, so that equal names have
 * equal bytes.
 */
bool name_canonical(struct arena *arena, struct span written, struct span *name,
		    struct error *error);

static inline bool
name_is_hashed(struct span name)
{
	return name.len == HASHED_NAME_BYTES && name.ptr[0] == '%' && name.ptr[1] == 'h';
}

/* The name that is known only by this MD5. */
struct span name_of_id(struct arena *arena, uint64_t id);

/* The MD5 of the raw name, as LLVM's formats hold it. */
uint64_t name_id(struct span name);

/* Computes name_id for many names, which is much faster than doing so one at a time. */
void name_ids(const struct span *names, size_t count, uint64_t *ids);

#endif
