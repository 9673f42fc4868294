#include "samples/emit.h"

#include "profile/sum.h"
#include "samples/records.h"

/*
 * Makes open list the frames from the root to this one. Returns how many of them were there before,
 * since only the steps of the others need to be printed.
 */
static size_t
open_frames(struct tree_writer *writer, const struct frame *frame)
{
	const size_t before = writer->open.len;
	const struct frame *root = before ? writer->open.items[0].frame : frame;

	while (root->parent)
		root = root->parent;

	size_t count = writer->open.len = frame->depth - root->depth + 1;

	ARRAY_RESERVE(writer->open, count);
	while (count && (count > before || writer->open.items[count - 1].frame != frame)) {
		writer->open.items[--count].frame = frame;
		frame = frame->parent;
	}
	return count;
}

static void
spell_key(struct tree_writer *writer, size_t kept)
{
	struct open_frame *open = writer->open.items;

	writer->key.len = kept ? open[kept - 1].key_end : 0;
	for (size_t level = kept; level < writer->open.len; level++) {
		const struct frame *frame = open[level].frame;

		path_push_callers(&writer->key, frame->callers);
		if (level)
			path_push(&writer->key, step_of_inlinee(frame));
		open[level].key_end = writer->key.len;
	}
}

static inline void
push_abbreviated(struct tree_writer *writer, char mark, uint64_t place, struct span name)
{
	char *to = buf_reserve(&writer->key, PLACE_MAX + REFERENCE_MAX + 3);

	if (writer->key.len)
		*to++ = ',';
	if (mark)
		*to++ = mark;
	to = print_place(to, place);
	*to++ = ':';
	buf_commit(&writer->key, print_reference(to, writer->abbreviator, name));
}

static void
abbreviate_key(struct tree_writer *writer, size_t kept)
{
	const struct open_frame *open = writer->open.items;
	const struct callers callers = open[0].frame->callers;

	writer->key.len = 0;
	if (kept && open[kept - 1].frame->depth) {
		buf_putc(&writer->key, SAME_STEPS);
		buf_decimal(&writer->key, open[kept - 1].frame->depth);
	}
	for (size_t i = 0; !kept && i < callers.len; i++)
		push_abbreviated(writer, '^', callers.items[i].place, callers.items[i].name->text);
	for (size_t level = MAX(kept, 1); level < writer->open.len; level++)
		push_abbreviated(writer, 0, open[level].frame->place, open[level].frame->name);
}

static char *
replace_by_reference(char *to, struct abbreviator *abbreviator, struct span *name)
{
	*name = span_between(to, print_reference(to, abbreviator, *name));
	return to + name->len;
}

static void
abbreviate_names(struct tree_writer *writer, struct record *record)
{
	char *to = buf_reserve(&writer->references, (record->nfields + (size_t)1) * REFERENCE_MAX);

	to = replace_by_reference(to, writer->abbreviator, &record->name);
	for (struct field *f = record->fields; f < record->fields + record->nfields; f++)
		if (tag_schemas[f->tag].text == TEXT_NAME)
			to = replace_by_reference(to, writer->abbreviator, &f->text);
}

/* Lists the checksums of the open frames, each after a comma. */
static void
list_checksums(struct tree_writer *writer, size_t kept)
{
	writer->checksums.len = kept * CHECKSUM_BYTES;
	for (size_t level = kept; level < writer->open.len; level++) {
		buf_puts(&writer->checksums, ",h");
		buf_hex16(&writer->checksums, writer->open.items[level].frame->checksum);
	}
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

	const bool abbreviates = writer->abbreviator && writer->abbreviator->out;
	const size_t kept = open_frames(writer, frame);

	(abbreviates ? abbreviate_key : spell_key)(writer, kept);
	if (writer->type.suffixes & SUFFIX_PROBE)
		list_checksums(writer, kept);
	else
		writer->checksums.len = 0;

	const uint32_t nfields = list_fields(writer, frame);
	struct record record = {.name = writer->open.items[0].frame->name,
				.type = writer->type,
				.key = path_key(&writer->key),
				.heat = frame->total,
				.samples = frame->samples,
				.ncounts = frame->nsamples,
				.fields = writer->fields.items,
				.nfields = nfields};

	if (writer->orders_fields && frame->nfields > 1)
		record_order_fields(&record, false);
	if (abbreviates)
		abbreviate_names(writer, &record);
	sink_emit(writer->sink, &record);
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
trees_emit(const struct trees *trees, struct sink sink, struct abbreviator abbreviator)
{
	struct tree_writer writer = {
	    .type = trees->type, .sink = sink, .abbreviator = &abbreviator};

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
	buf_free(&writer->key);
	buf_free(&writer->checksums);
	buf_free(&writer->references);
	free(writer->fields.items);
}
