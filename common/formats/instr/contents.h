/*
 * The first step of writing an indexed or text file: collecting a profile's functions in the order
 * that files have them, and noting which features they use.
 */
#ifndef FORMATS_INSTR_CONTENTS_H
#define FORMATS_INSTR_CONTENTS_H

#include "formats/instr/toolchain.h"
#include "formats/instr/traces.h"

struct named_record {
	struct span raw_name;
	const struct record *record;
	bool has_new_name; /* the function before it has another name */
};

struct contents {
	struct profile *profile; /* the caller's, or a copy with static functions respelled */
	bool owns_profile;
	uint64_t flags;
	struct toolchain toolchain;
	ARRAY(struct named_record) functions;	  /* sorted by unescaped name, then by hash */
	ARRAY(const struct record *) with_fields; /* the few functions that may have values */
	struct reservoir reservoir;
	size_t name_bytes, counters, fields; /* totals over all the functions */
	bool is_out_of_order, has_binary_ids, has_vtable_names;
	bool has_tag[TAG_COUNT]; /* any function has a field with that tag */
};

/*
 * Fills contents, and fails on a function that no file can hold. Call contents_free afterwards even
 * if it fails.
 */
bool contents_gather(struct contents *contents, struct profile *profile,
		     const struct write_options *options, enum file_form form, struct error *error);
void contents_free(struct contents *contents);

static inline bool
contents_have(const struct contents *contents, enum tag tag)
{
	return contents->has_tag[tag];
}

/* Returns the first counter as files store it: a pseudo count is a value above COUNTER_MAX. */
uint64_t first_counter(const struct record *record);

/*
 * An iterator over a record's value sites of one kind. Start it with sites_of, and call site_next
 * before each site.
 */
struct site_walk {
	const struct field *values; /* of the current site, hottest first */
	size_t count;

	uint32_t sites, next_site;
	const struct field *next, *end;
	enum tag tag;
};

struct site_walk sites_of(const struct record *record, unsigned kind);
bool site_next(struct site_walk *walk);

/* Appends a line that ends in a number, as the text format and show both have many. */
static inline void
put_number(struct buf *out, const char *before, uint64_t number)
{
	buf_puts(out, before);
	buf_decimal(out, number);
	buf_putc(out, '\n');
}

#endif
