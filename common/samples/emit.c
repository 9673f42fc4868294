#include "samples/emit.h"

#include "profile/sum.h"

static inline bool
is_open(const struct tree_writer *writer, const struct frame *frame)
{
	return frame->depth < writer->open.len && frame->depth >= writer->root->depth &&
	       writer->open.items[frame->depth] == frame;
}

/* Adds a frame's steps and checksum to those of its parent. */
static void
open_frame(struct tree_writer *writer, const struct frame *frame)
{
	if (frame->parent)
		path_add_lasting(&writer->path, step_of_inlinee(frame));
	for (size_t i = 0; i < frame->callers.len; i++)
		path_add_lasting(&writer->path, step_of_caller(frame->callers.items[i]));
	if (writer->type.suffixes & SUFFIX_PROBE) {
		buf_puts(&writer->checksums, ",h");
		buf_hex16(&writer->checksums, frame->checksum);
	}
}

/*
 * Makes the path and the checksums those of this frame. What the last frame shared with it stays.
 */
static void
move_to(struct tree_writer *writer, const struct frame *frame)
{
	const struct frame *shared = frame, *first_new = NULL;

	ARRAY_RESERVE(writer->open, frame->depth + (size_t)1);
	for (; shared && !is_open(writer, shared); shared = shared->parent)
		first_new = writer->open.items[shared->depth] = shared;
	if (!shared)
		writer->root = first_new;
	writer->open.len = frame->depth + (size_t)1;
	path_keep(&writer->path, shared ? shared->depth : 0);

	const size_t kept = shared ? shared->depth - writer->root->depth + 1 : 0;

	writer->checksums.len = writer->type.suffixes & SUFFIX_PROBE ? kept * CHECKSUM_BYTES : 0;
	for (size_t depth = writer->root->depth + kept; depth <= frame->depth; depth++)
		open_frame(writer, writer->open.items[depth]);
}

static struct field *
copy_tagged(struct field *to, const struct frame *frame, enum tag tag)
{
	for (uint32_t i = 0; i < frame->nfields; i++)
		if (frame->fields[i].tag == tag)
			*to++ = frame->fields[i];
	return to;
}

/* Lists the fields of the frame's record in the order of their tags, and returns their number. */
static uint32_t
list_fields(struct tree_writer *writer, const struct frame *frame)
{
	ARRAY_RESERVE(writer->fields, frame->nfields + (size_t)3);

	struct field *const first = writer->fields.items, *to = first;

	if (frame->head)
		*to++ = (struct field){.tag = TAG_HEAD, .value = frame->head};

	const struct field *const all_copied = to + frame->nfields;

	to = copy_tagged(to, frame, TAG_CALL);

	const bool has_only_calls = to == all_copied;

	if (!has_only_calls)
		to = copy_tagged(to, frame, TAG_TYPE);
	if (frame->attributes)
		*to++ = (struct field){.tag = TAG_ATTR, .value = frame->attributes};
	if (writer->checksums.len)
		*to++ = (struct field){.tag = TAG_CFG,
				       .text = span_after(buf_view(&writer->checksums), 1)};
	if (!has_only_calls)
		to = copy_tagged(to, frame, TAG_USER);
	return (uint32_t)(to - first);
}

void
frame_emit(struct tree_writer *writer, const struct frame *frame)
{
	if (frame->is_implied && writer->omits_implied)
		return;

	move_to(writer, frame);

	const uint32_t nfields = list_fields(writer, frame);
	struct record record = {.name = writer->root->name,
				.type = writer->type,
				.heat = frame->total,
				.samples = frame->samples,
				.ncounts = frame->nsamples,
				.fields = writer->fields.items,
				.nfields = nfields};

	if (writer->orders_fields && frame->nfields > 1)
		record_order_fields(&record, false);
	writer->frames++;
	if (writer->output) {
		write_frame(writer->output, &record, &writer->path);
	} else {
		record.key = path_spell(&writer->path);
		sink_emit(writer->sink, &record);
	}
}

void
tree_emit(struct tree_writer *writer, struct frame *root)
{
	tree_writer_forget(writer);
	for (struct walk w = walk_from(root); w.frame; walk_step(&w))
		if (!w.leaving)
			frame_emit(writer, w.frame);
}

void
trees_write(const struct trees *trees, struct frame_output *output)
{
	struct tree_writer writer = {.type = trees->type, .output = output};

	trees_warn_of_overflow(trees);
	for (size_t i = 0; i < trees->roots.len; i++) {
		trees_look_ahead(trees, i);
		tree_emit(&writer, trees->roots.items[i]);
	}
	tree_writer_free(&writer);
}

void
tree_writer_free(struct tree_writer *writer)
{
	free(writer->open.items);
	path_free(&writer->path);
	buf_free(&writer->checksums);
	free(writer->fields.items);
}
