/* What the readers of sample formats share: each builds one function's tree at a time. */
#ifndef FORMATS_SAMPLE_READER_H
#define FORMATS_SAMPLE_READER_H

#include "base/bounds.h"
#include "formats/shared/format.h"
#include "samples/emit.h"
#include "samples/sum.h"

enum { LINE_OFFSET_MAX = 0xffff }; /* compilers take offsets modulo 2^16 */

/* Must not move once it is initialised. */
struct sample_reader {
	struct import *import;
	struct type type;
	struct frame *root;    /* of the function being read, or NULL */
	struct trees scratch;  /* its arena lasts until the function is emitted */
	struct tree_sink sink; /* the import's, or else one that uses the next two */
	struct name_pool own_names;
	struct tree_writer own_writer;
	struct tree_sum *copy; /* if it is not NULL, each tree is also added here */
	uint64_t place_mask;
	uint64_t functions;		  /* emitted so far */
	size_t unread[LIMIT_NESTING + 1]; /* inlinees of the open frame at each depth */
};

/* Starts reading a file, and emits its format record. flags is as for import_format. */
void sample_reader_init(struct sample_reader *r, struct import *import, struct type type,
			const char *const *flags);

/* Returns whether all went well. */
bool sample_reader_finish(struct sample_reader *r);

/* The type of a file that has no flag for flow-sensitive discriminators. */
struct type sample_type_by_options(const struct import *import);

/* Returns the pool's copy of a name. Every name in a tree must be such a copy. */
static inline struct span
keep_name(const struct sample_reader *r, struct span name)
{
	return name_pool_add(r->sink.names, name);
}

/* Starts a function. */
void start_function(struct sample_reader *r, struct span name);

/* Starts a context, whose callers must last until it is emitted. Fails if they are too many. */
bool start_context(struct sample_reader *r, struct span name, struct callers callers);

/* Starts one from LLVM's text for it: a name, or "[main:3 @ caller:1.2 @ name]". */
bool start_function_from_text(struct sample_reader *r, struct span text);

static inline bool
is_context_text(struct span text)
{
	return text.len > 2 && text.ptr[0] == '[' && text.ptr[text.len - 1] == ']';
}

/* A name from text, where an MD5 is written in decimal. */
bool name_from_text(struct sample_reader *r, struct span raw, struct span *name);

/* NULL, with an error, if that is too deep. */
struct frame *push_inlinee(struct sample_reader *r, struct frame *parent, uint64_t place,
			   struct span name);

void *make_room_for_one(struct sample_reader *r, void *items, uint32_t *room, size_t size);

static inline void
push_sample(struct sample_reader *r, struct frame *frame, uint64_t place, uint64_t count)
{
	if (frame->nsamples == frame->sample_room)
		frame->samples = make_room_for_one(r, frame->samples, &frame->sample_room,
						   sizeof *frame->samples);
	frame->samples[frame->nsamples++] = (struct sample){place & r->place_mask, count};
}

/* tag is TAG_CALL or TAG_TYPE. */
static inline void
push_target(struct sample_reader *r, struct frame *frame, enum tag tag, uint64_t place,
	    struct span name, uint64_t count)
{
	if (frame->nfields == frame->field_room)
		frame->fields =
		    make_room_for_one(r, frame->fields, &frame->field_room, sizeof *frame->fields);
	frame->fields[frame->nfields++] = (struct field){
	    .tag = tag, .place = place & r->place_mask, .value = count, .text = name};
}

/* Hands a tree to the sink, unless there is an error. Another thread may have built it. */
void emit_tree(struct sample_reader *r, struct frame *root);

/* Emits the current function, if there is one, and frees it. */
void emit_function(struct sample_reader *r);

/* Frees the current function, and any earlier ones that are left. */
void drop_function(struct sample_reader *r);

#endif
