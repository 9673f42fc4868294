/* What the writers of sample formats and reports share. */
#ifndef FORMATS_SAMPLE_WRITER_H
#define FORMATS_SAMPLE_WRITER_H

#include <stdatomic.h>

#include "formats/shared/format.h"
#include "samples/tree.h"

/* What a format may have room for. */
enum feature {
	HOLDS_CONTEXTS = 1 << 0,
	HOLDS_METADATA = 1 << 1,
	HOLDS_TYPES = 1 << 2,
	HOLDS_SYMBOLS = 1 << 3,
	HOLDS_MD5 = 1 << 4,
	HOLDS_FLAGS = 1 << 5,
	HOLDS_FS = 1 << 6,
	HOLDS_PREINLINED = 1 << 7,
	HOLDS_INLINEE_HEADS = 1 << 8, /* only reports show them; no file format has room */
	HOLDS_SOURCES = 1 << 9,	      /* source files, and the times of first samples */
	HOLDS_ALL = (1 << 10) - 1,
};

struct sample_writer {
	struct profile *profile; /* for its facts and its pool of names */
	struct trees *trees;
	const struct write_options *options;
	struct output *out;
	struct error *error;

	unsigned features;	      /* those that the profile needs and the format has */
	const uint32_t *name_numbers; /* by name_index, once a name_table is built */
	atomic_uchar *name_checks;    /* by name_index, those that text has found a name to pass */
	ARRAY(struct span) symbols;
	ARRAY(struct field) calls;
	struct buf scratch;
};

/* Fills the rest from the first five members, and warns of what the format will lose. */
bool sample_writer_start(struct sample_writer *w, const char *format, unsigned holds);

/* Returns whether all went well. */
bool sample_writer_finish(struct sample_writer *w);

/* Appends the bytes of the root that has this index. */
typedef void root_encoder(struct buf *out, struct sample_writer *w, size_t index, void *context);

/*
 * Encodes the roots on several threads, each with its own copy of the writer, and writes them in
 * order. It stops at the first error.
 */
void encode_roots(struct sample_writer *w, struct output *out, root_encoder *encode, void *context);

/* Whether an option asks for this flag, or else the stream does and --first is not given. */
bool wants_flag(const struct sample_writer *w, bool option, const char *flag);

/* Adds the summary that the options ask for. */
void summarise(const struct sample_writer *w, struct summary *summary);

/* A run of a frame's fields. */
struct targets {
	const struct field *at, *end;
};

/* Those with a tag, from a place on. */
struct targets targets_from(const struct frame *frame, enum tag tag, uint64_t place);

static inline struct targets
targets_of(const struct frame *frame, enum tag tag)
{
	return frame->nfields ? targets_from(frame, tag, 0)
			      : (struct targets){frame->fields, frame->fields};
}

/* Takes those at place, and passes over any before them. */
static inline struct targets
take_targets(struct targets *rest, uint64_t place)
{
	while (rest->at < rest->end && rest->at->place < place)
		rest->at++;

	struct targets taken = {rest->at, rest->at};

	while (taken.end < rest->end && taken.end->place == place)
		taken.end++;
	rest->at = taken.end;
	return taken;
}

/* The same, by falling count and then by name. They are valid until the next call. */
struct targets take_calls(struct sample_writer *w, struct targets *rest, uint64_t place);

/* Fails, naming the function, if the line offset is more than compilers read. */
bool check_line(const struct sample_writer *w, const struct frame *frame, uint64_t place);

/* Appends "main:3 @ ". */
void put_caller(struct buf *out, struct step caller);

/* Appends "main:3 @ caller:1.2 @ name". */
void put_context(struct buf *out, const struct frame *root);

/* Appends " NAME:COUNT" for each. */
void put_targets(struct buf *out, struct targets targets);

/* The write_trees members of the formats whose readers are in other files. */
trees_writer sample_text_write, sample_binary_write, extbinary_write, gcc_write;

extern const struct format format_sample_text;

#endif
