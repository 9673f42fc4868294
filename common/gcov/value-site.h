/* The commonest values that one expression or indirect call had. A file has room for only a few. */
#ifndef GCOV_VALUE_SITE_H
#define GCOV_VALUE_SITE_H

#include "base/alloc.h"
#include "stream/record.h"

enum { GCOV_MOST_VALUES = 32 };

struct gcov_value {
	uint64_t value, count;
};

struct gcov_site {
	uint64_t total; /* how often the site ran */
	bool has_lost;	/* there was no room for some value */
	uint32_t len;
	struct gcov_value values[GCOV_MOST_VALUES];
};

typedef ARRAY(struct field) field_list;

/* A site's fields have three tags in a row: its values, its total, and the mark of a loss. */
enum { SITE_TOTAL_TAG = 1, SITE_LOST_TAG = 2 };

/* How many values a site holds. Up to GCC 10 it always has so many, and unused ones are zero. */
static inline uint32_t
gcov_site_room(unsigned release)
{
	return release < 10 ? 1 : release == 10 ? 4 : GCOV_MOST_VALUES;
}

/*
 * Reads a site from a record whose fields are in canonical order, and keeps as many of the
 * commonest values as the release has room for. The tag is TAG_TOPN or TAG_INDIRECT.
 */
void gcov_site_load(struct gcov_site *site, const struct record *record, enum tag tag,
		    uint32_t index, unsigned release);

/* Appends the fields of a site. They are not in the order of their tags. */
void gcov_site_store(field_list *fields, const struct gcov_site *site, enum tag tag, uint32_t index,
		     unsigned release);

/* The index of a record's first field that does not sort before this tag and place. */
uint32_t gcov_first_field(const struct record *record, enum tag tag, uint64_t place);

#endif
