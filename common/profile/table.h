/* Records in memory, each the sum of all those added with its name, type, key and shape. */
#ifndef PROFILE_TABLE_H
#define PROFILE_TABLE_H

#include "base/alloc.h"
#include "base/map.h"
#include "profile/sum.h"

struct entry {
	struct span identity; /* see put_identity */
	struct total total;
	struct entry *follower; /* the entry that came after this one last time */
	const char *source;	/* the file that first had it, or NULL */
	bool is_sum;		/* of more than one record */
};

/* Starts zeroed. */
struct table {
	ARRAY(struct entry *) entries; /* in order of arrival, until table_sort */
	bool may_hold_hashed_names;

	struct arena arena;
	struct map index;
	bool out_of_order; /* until then no index is needed, and no sort */
	struct entry *last;
	struct buf identity;
	const char *source;
};

/* An entry's text, counts and fields follow it in memory. */
static inline void
prefetch_entry(const struct entry *entry)
{
	for (size_t line = 0; line < 6; line++)
		PREFETCH((const char *)entry + line * 64);
}

/* For a record that is a table's. */
static inline void
prefetch_record(const struct record *record)
{
	prefetch_entry(CONTAINER_OF(record, struct entry, total.record));
}

/* Normalises the record, and adds it. Returns false if a count saturated. */
bool table_add(struct table *table, struct record *record, const char *source);

/* Into canonical order; the shapes of one identity stay in order of arrival. Add nothing after. */
void table_sort(struct table *table);

/* The bytes it occupies, with what table_sort will need. */
size_t table_size(const struct table *table);

void table_clear(struct table *table);
void table_free(struct table *table);

/* Appends the text that orders records: columns 1 to 3, the same for a family's format records. */
void put_identity(struct buf *out, const struct record *record);

#endif
