/* Builds trees of frames from sample records, and emits trees as records. */
#include "samples/records.h"

#include "stream/path.h"

enum { CHECKSUM_BYTES = 18 }; /* ",h" and 16 digits */

/* The next in a cfg field, or 0. */
static uint64_t
take_checksum(struct span *checksums)
{
	uint64_t checksum = 0;

	if (checksums->len)
		parse_hex(span_after(span_cut(checksums, ','), 1), &checksum);
	return checksum;
}

/* Takes the "^" steps from the front of a key. */
static struct span
take_callers(struct span *key)
{
	struct span callers = {key->ptr, 0};

	while (key->len && key->ptr[0] == '^') {
		struct span step = span_cut(key, ',');

		callers = span_between(callers.ptr, step.ptr + step.len);
	}
	return callers;
}

static void
note_implied(struct trees *trees, struct frame *frame)
{
	frame->is_implied = true;
	trees->implied_frames++;
}

/* A line's inlinees follow it, so most records belong to the root of the one before. */
static struct frame *
root_for(struct trees *trees, struct span name, struct span callers, uint64_t checksum)
{
	const size_t count = trees->roots.len;
	struct frame *root = count ? trees->roots.items[count - 1] : NULL;

	if (root && root->checksum == checksum && span_equal(root->callers, callers) &&
	    span_equal(root->name, name))
		return root;
	root = trees_root(trees, name, callers, checksum);
	if (trees->roots.len > count)
		note_implied(trees, root);
	return root;
}

/* The stream's reader has kept the path within the limit. */
static struct frame *
frame_for(struct trees *trees, const struct record *record)
{
	const struct field *cfg = record_field(record, TAG_CFG);
	struct span key = record->key, checksums = cfg ? cfg->text : SPAN("");
	struct span callers = take_callers(&key);
	struct frame *frame = root_for(trees, record->name, callers, take_checksum(&checksums));

	for (struct step step; path_next(&key, &step);) {
		struct frame *parent = frame;
		const uint32_t before = parent->ninlinees;

		frame =
		    frame_inlinee(trees, parent, step.place, step.name, take_checksum(&checksums));
		if (parent->ninlinees > before)
			note_implied(trees, frame);
	}
	return frame;
}

/*
 * Returns the body of a frame made from a record. The head, attr and cfg fields are removed from
 * the list, since a frame has members for them.
 */
static struct frame
split_record(struct record *record)
{
	struct frame body = {
	    .samples = record->samples, .nsamples = record->ncounts, .fields = record->fields};

	record_normalize(record);
	for (const struct field *f = record->fields, *end = f + record->nfields; f < end; f++) {
		if (f->tag == TAG_HEAD)
			body.head = f->value;
		else if (f->tag == TAG_ATTR)
			body.attributes = f->value;
		else if (f->tag != TAG_CFG)
			body.fields[body.nfields++] = *f;
	}
	return body;
}

static void
give_calls_samples(struct trees *trees, struct frame *frame)
{
	ARRAY(struct sample) missing = {0};

	if (frame->sample_backlog || frame->field_backlog)
		frame_settle(frame);
	for (uint32_t i = 0, at = 0; i < frame->nfields && frame->fields[i].tag == TAG_CALL; i++) {
		const uint64_t place = frame->fields[i].place;

		while (at < frame->nsamples && frame->samples[at].place < place)
			at++;
		if ((at == frame->nsamples || frame->samples[at].place != place) &&
		    (i == 0 || frame->fields[i - 1].place != place))
			*ARRAY_PUSH(missing) = (struct sample){place, 0};
	}
	if (missing.len)
		frame_add_body(
		    trees, frame,
		    &(struct frame){.samples = missing.items, .nsamples = (uint32_t)missing.len});
	free(missing.items);
}

static void
add_record(struct trees *trees, struct record *record)
{
	struct frame *frame = frame_for(trees, record);
	const struct frame body = split_record(record);

	/* Lines that differ only in a harmless suffix are one frame. */
	if (frame->is_implied) {
		frame->samples = body.samples;
		frame->fields = body.fields;
		frame->nsamples = frame->sample_room = body.nsamples;
		frame->nfields = frame->field_room = body.nfields;
	} else {
		frame_add_body(trees, frame, &body);
	}
	trees->implied_frames -= frame->is_implied;
	frame->is_implied = false;
	trees_add_count(trees, &frame->total, record->heat);
	trees_add_count(trees, &frame->head, body.head);
	frame->attributes |= body.attributes;
	give_calls_samples(trees, frame);
}

static void
total_implied_frames(struct trees *trees, struct frame *root)
{
	for (struct walk w = walk_from(root); w.frame; walk_step(&w)) {
		struct frame *parent = w.frame->parent;

		if (w.leaving && parent && parent->is_implied)
			trees_add_count(trees, &parent->total, w.frame->total);
	}
}

void
trees_build(struct trees *trees, struct profile *profile)
{
	*trees = (struct trees){.type = profile_type(profile, FAMILY_SAMPLE),
				.one_shape = profile->merge.rules.shapes != SHAPES_ALL};
	if (trees->type.kind == KIND_COMMENT)
		trees->type.kind = KIND_SAMPLE;
	if (trees->type.kind == KIND_CONTEXT)
		map_reserve(&trees->index, profile->records.len);
	for (size_t i = 0; i < profile->records.len; i++) {
		profile_look_ahead(profile, i);
		if (record_has_samples(profile->records.items[i]))
			add_record(trees, profile->records.items[i]);
	}
	for (size_t i = 0; trees->implied_frames && i < trees->roots.len; i++)
		total_implied_frames(trees, trees->roots.items[i]);
	trees_settle(trees);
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

static void
emit_frame(struct tree_writer *writer, struct span name, const struct frame *frame)
{
	writer->fields.len = 0;
	push_value(writer, TAG_HEAD, frame->head);
	push_tagged(writer, frame, TAG_CALL);
	push_tagged(writer, frame, TAG_TYPE);
	push_value(writer, TAG_ATTR, frame->attributes);
	if (writer->checksums.len)
		*ARRAY_PUSH(writer->fields) = (struct field){
		    .tag = TAG_CFG, .text = span_after(buf_view(&writer->checksums), 1)};
	push_tagged(writer, frame, TAG_USER);
	sink_emit(writer->sink, &(struct record){.name = name,
						 .type = writer->type,
						 .key = path_key(&writer->key),
						 .heat = frame->total,
						 .samples = frame->samples,
						 .ncounts = frame->nsamples,
						 .fields = writer->fields.items,
						 .nfields = (uint32_t)writer->fields.len});
}

static void
enter(struct tree_writer *writer, const struct frame *frame)
{
	if (frame->parent)
		path_push(&writer->key, (struct step){0, frame->place, frame->name});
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
tree_write(struct tree_writer *writer, struct frame *root)
{
	ARRAY_RESERVE(writer->fields, 1);
	writer->key.len = 0;
	buf_put(&writer->key, root->callers);
	for (struct walk w = walk_from(root); w.frame; walk_step(&w)) {
		if (w.leaving) {
			leave(writer, w.frame);
		} else {
			enter(writer, w.frame);
			emit_frame(writer, root->name, w.frame);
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
trees_write(const struct trees *trees, struct sink sink)
{
	struct tree_writer writer = {.type = trees->type, .sink = sink};

	trees_warn_of_overflow(trees);
	for (size_t i = 0; i < trees->roots.len; i++) {
		trees_look_ahead(trees, i);
		tree_write(&writer, trees->roots.items[i]);
	}
	tree_writer_free(&writer);
}

void
profile_write_rest(const struct profile *profile, struct type type, struct sink sink)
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
