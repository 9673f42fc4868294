/* Builds trees of frames from sample records, and emits trees as records. */
#include "samples/records.h"

#include "samples/builder.h"

struct type
profile_sample_type(const struct profile *profile)
{
	struct type type = profile_type(profile, FAMILY_SAMPLE);

	if (type.kind == KIND_COMMENT)
		type.kind = KIND_SAMPLE;
	return type;
}

void
trees_build(struct trees *trees, struct profile *profile)
{
	struct tree_builder builder = {.trees.one_shape = profile->merge.rules.shapes != SHAPES_ALL,
				       .names = &profile->names};
	bool saturated = false;

	if (profile->trees) {
		*trees = *profile->trees;
		*profile->trees = (struct trees){0};
		return;
	}
	for (size_t i = 0; i < profile->records.len; i++) {
		profile_look_ahead(profile, i);
		if (record_is_sample(profile->records.items[i]))
			saturated |= tree_builder_add(&builder, profile->records.items[i]) ==
				     ADDED_SATURATED;
	}
	tree_builder_finish(&builder, trees);
	trees->type = profile_sample_type(profile);
	trees->saturated |= saturated;
}

static void
push_value(struct tree_writer *writer, enum tag tag, uint64_t value)
{
	if (value)
		*ARRAY_PUSH(writer->fields) = (struct field){.tag = tag, .value = value};
}

static void
push_tagged(struct tree_writer *writer, const struct frame *frame, enum tag tag)
{
	for (uint32_t i = 0; i < frame->nfields; i++)
		if (frame->fields[i].tag == tag)
			*ARRAY_PUSH(writer->fields) = frame->fields[i];
}

void
tree_writer_emit(struct tree_writer *writer, struct span name, const struct frame *frame)
{
	if (frame->is_implied && writer->omits_implied)
		return;
	ARRAY_RESERVE(writer->fields, 1);
	writer->fields.len = 0;
	push_value(writer, TAG_HEAD, frame->head);
	push_tagged(writer, frame, TAG_CALL);
	push_tagged(writer, frame, TAG_TYPE);
	push_value(writer, TAG_ATTR, frame->attributes);
	if (writer->checksums.len)
		*ARRAY_PUSH(writer->fields) = (struct field){
		    .tag = TAG_CFG, .text = span_after(buf_view(&writer->checksums), 1)};
	push_tagged(writer, frame, TAG_USER);

	struct record record = {.name = name,
				.type = writer->type,
				.key = path_key(&writer->key),
				.heat = frame->total,
				.samples = frame->samples,
				.ncounts = frame->nsamples,
				.fields = writer->fields.items,
				.nfields = (uint32_t)writer->fields.len};

	if (writer->orders_fields && frame->nfields > 1)
		record_order_fields(&record, false);
	writer->frame = frame;
	sink_emit(writer->sink, &record);
}

void
tree_writer_enter(struct tree_writer *writer, const struct frame *frame)
{
	if (frame->parent)
		path_push(&writer->key, (struct step){0, frame->place, frame->name});
	else
		buf_put(&writer->key, frame->callers);
	if (writer->type.suffixes & SUFFIX_PROBE) {
		buf_puts(&writer->checksums, ",h");
		buf_hex16(&writer->checksums, frame->checksum);
	}
}

static void
leave(struct tree_writer *writer, const struct frame *frame)
{
	char place[PLACE_MAX];
	size_t step = (size_t)(print_place(place, frame->place) - place) + 2 + frame->name.len;

	writer->key.len -= MIN(step, writer->key.len);
	writer->checksums.len -= MIN(CHECKSUM_BYTES, writer->checksums.len);
}

void
tree_emit(struct tree_writer *writer, struct frame *root)
{
	writer->key.len = 0;
	for (struct walk w = walk_from(root); w.frame; walk_step(&w)) {
		if (w.leaving) {
			leave(writer, w.frame);
		} else {
			tree_writer_enter(writer, w.frame);
			tree_writer_emit(writer, root->name, w.frame);
		}
	}
}

void
tree_writer_free(struct tree_writer *writer)
{
	buf_free(&writer->key);
	buf_free(&writer->checksums);
	free(writer->fields.items);
}

void
trees_warn_of_overflow(const struct trees *trees)
{
	if (trees->saturated)
		warn("counter overflow: some sums stay at their maximum");
}

void
trees_emit(const struct trees *trees, struct sink sink)
{
	struct tree_writer writer = {.type = trees->type, .sink = sink};

	trees_warn_of_overflow(trees);
	for (size_t i = 0; i < trees->roots.len; i++) {
		trees_look_ahead(trees, i);
		tree_emit(&writer, trees->roots.items[i]);
	}
	tree_writer_free(&writer);
}

void
profile_emit_rest(const struct profile *profile, struct type type, struct sink sink)
{
	for (size_t i = 0; i < profile->records.len; i++) {
		struct record record = *profile->records.items[i];

		if (record.type.kind == KIND_FORMAT &&
		    schema_of(record.described)->family == FAMILY_SAMPLE)
			record.described = type;
		if (!record_has_samples(&record))
			sink_emit(sink, &record);
	}
}
