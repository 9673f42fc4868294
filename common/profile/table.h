/* Records in memory, each the sum of all those added with its name, type, key and shape. */
#ifndef PROFILE_TABLE_H
#define PROFILE_TABLE_H

#include "base/alloc.h"
#include "base/map.h"
#include "profile/sum.h"

struct entry {
	struct span identity; /* see put_identity */
	struct total total;
	struct entry *successor; /* the entry that came after this one last time */
	const char *source;	 /* the file that first had it, or NULL */
};

/* Starts zeroed. */
struct table {
	ARRAY(struct entry *) entries; /* in order of arrival, until table_sort */
	bool may_hold_hashed_names;
	bool keeps_pseudo_counters; /* as LLVM, add none to a function that has a pseudo count */

	struct arena arena;
	struct map index;
	bool has_backlog;  /* some entry may need total_settle */
	bool out_of_order; /* records did not arrive sorted, so they need the index and a sort */
	/* Bytes to prefetch for an entry. Reading its true size would itself miss the cache. */
	size_t usual_size;
	struct entry *last;
	struct buf identity;
	const char *source;
	struct arena sources;
};

/*
 * Prefetches a record that a table holds, with the text, counts and fields that follow it in
 * memory.
 */
static inline void
prefetch_record_of_size(const struct record *record, size_t size)
{
	prefetch_bytes(CONTAINER_OF(record, struct entry, total.record), size);
}

static inline void
prefetch_record(const struct record *record)
{
	prefetch_record_of_size(record, (size_t)5 * CACHE_LINE);
}

/* Adds the record, which it may change. Returns false if a count saturated. */
bool table_add(struct table *table, struct record *record, const char *source);

/* Settles every total. Call this, or table_sort, before reading the entries. */
void table_settle(struct table *table);

/*
 * Sorts the entries into canonical order. The shapes of one identity stay in order of arrival. No
 * record may be added afterwards.
 */
void table_sort(struct table *table);

/* The bytes it occupies, with what table_sort will need. */
size_t table_size(const struct table *table);

/*
 * Frees the memory of the entries that arrived before this one. A caller that is writing entries in
 * order of arrival uses it to make room for the next stage of the pipeline. Only table_free may
 * follow.
 */
void table_release_before(struct table *table, const struct entry *entry);

void table_clear(struct table *table);
void table_free(struct table *table);

/* Appends bytes that sort as columns 1 to 3 do. They are the same for a family's format records. */
void put_identity(struct buf *out, const struct record *record);

#endif
