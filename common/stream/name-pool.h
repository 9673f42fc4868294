/*
 * A set of names, each stored once. Real C++ names are long and a sample profile repeats each of
 * them many times, so the trees of a profile only point into a pool. Two names from one pool are
 * equal exactly if their pointers are.
 */
#ifndef STREAM_NAME_POOL_H
#define STREAM_NAME_POOL_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/map.h"

struct pooled_name {
	struct span text; /* points to bytes, below */
	uint32_t
	    index; /* in the pool's list; a user keeps its own notes on names in an array by this */
	uint32_t abbreviation; /* its number in the stream being written, or 0; see write-frame.c */
	char bytes[];
};

/* Starts zeroed. */
struct name_pool {
	ARRAY(struct pooled_name *) list; /* in order of arrival */
	struct map index;
	struct arena arena; /* callers may also allocate here what must last as long as the names */
};

/* Returns the pool's copy of the name, and makes one if there is none. */
struct span name_pool_add(struct name_pool *pool, struct span name);

/* Replaces each of the names by the pool's copy, faster than one at a time. */
void name_pool_add_all(struct name_pool *pool, struct span *names, size_t count);

/* Returns the entry of a name that name_pool_add returned. No other span may be passed. */
static inline struct pooled_name *
pooled_name_of(struct span name)
{
	return CONTAINER_OF(name.ptr, struct pooled_name, bytes);
}

static inline uint32_t
name_index(struct span pooled)
{
	return pooled_name_of(pooled)->index;
}

/* Compares two names. If they are one name from a pool, it need not fetch their bytes. */
static inline bool
same_name(struct span a, struct span b)
{
	return a.ptr == b.ptr ? a.len == b.len : span_equal(a, b);
}

/* Returns how many bytes the pool occupies. */
size_t name_pool_size(const struct name_pool *pool);

/* Leaves the pool empty, and ready for use. */
void name_pool_free(struct name_pool *pool);

#endif
