/* What the writers of indexed and text files share: a profile, arranged as a file holds it. */
#ifndef FORMATS_INSTR_CONTENTS_H
#define FORMATS_INSTR_CONTENTS_H

#include "formats/instr/toolchain.h"
#include "formats/instr/traces.h"

struct named_record {
	struct span raw_name;
	const struct record *record;
	bool has_new_name; /* not that of the one before */
};

struct contents {
	struct profile *profile; /* the one given, or a copy with its static functions respelled */
	bool owns_profile;
	uint64_t flags;
	struct toolchain toolchain;
	ARRAY(struct named_record) functions;	  /* by raw name, then by hash */
	ARRAY(const struct record *) with_fields; /* the few functions that may have values */
	struct reservoir reservoir;
	size_t name_bytes, counters, fields; /* of all the functions */
	bool is_out_of_order, has_binary_ids, has_vtable_names;
	uint64_t tags; /* those that any function has, a bit each */
};

/* Fails on a function that no file can hold. Free it either way. */
bool contents_gather(struct contents *contents, struct profile *profile,
		     const struct write_options *options, enum file_form form, struct error *error);
void contents_free(struct contents *contents);

static inline bool
contents_have(const struct contents *contents, enum tag tag)
{
	return contents->tags >> tag & 1;
}

/* The first counter as a file has it, where it also stands for a pseudo count. */
uint64_t first_counter(const struct record *record);

/* Walks the sites of one kind of value in a record. */
struct site_walk {
	const struct field *values; /* of the current site, hottest first */
	size_t count;

	uint32_t sites, next_site;
	const struct field *next, *end;
	enum tag tag;
};

struct site_walk sites_of(const struct record *record, unsigned kind);
bool site_next(struct site_walk *walk);

/* A line of the text format, or of show. */
static inline void
put_number(struct buf *out, const char *before, uint64_t number)
{
	buf_puts(out, before);
	buf_decimal(out, number);
	buf_putc(out, '\n');
}

#endif
