/* Divides the records of a merge between trees and the merge's table. */
#include "samples/merge.h"

#include "samples/canonical.h"
#include "samples/records.h"

enum { AMPLE_MEMORY = 1 << 30 };

struct sample_merge {
	struct merge *merge;
	struct reader *reader;
	struct tree_builder builder;
	bool has_handed_over; /* the merge now takes all records */
	struct error *error;

	/* For interleaving the two results. */
	struct tree_writer writer;
	size_t roots_emitted;
};

static void
add_to_merge(void *context, struct record *record)
{
	struct sample_merge *m = context;

	if (!failed(m->error))
		merge_add(m->merge, record, m->error);
}

/* Later lines of an abbreviated stream may still refer to the names, but no tree uses them now. */
static void
forget_names(struct sample_merge *m)
{
	struct name_pool *names = m->builder.names;

	if (!m->reader->parser.is_abbreviated)
		name_pool_free(names);
	for (size_t i = 0; i < names->list.len; i++)
		names->list.items[i]->uses = 0;
}

static void
hand_over(struct sample_merge *m)
{
	const struct trees *trees = &m->builder.trees;
	struct tree_writer writer = {
	    .type = trees->type, .sink = {add_to_merge, m}, .omits_implied = true};

	for (size_t i = 0; i < trees->roots.len; i++)
		tree_emit(&writer, trees->roots.items[i]);
	tree_writer_free(&writer);
	tree_builder_free(&m->builder);
	forget_names(m);
	m->has_handed_over = true;
}

/* Trees have one type. A merge that keeps all shapes also keeps different suffixes apart. */
static bool
has_type_of_trees(struct sample_merge *m, const struct record *record)
{
	struct trees *trees = &m->builder.trees;

	if (trees->roots.len == 0)
		trees->type = record->type;
	return m->merge->rules.shapes != SHAPES_ALL || type_equal(trees->type, record->type);
}

/* The trees get only part of the memory, because both copies exist while they are handed over. */
static bool
must_hand_over(const struct sample_merge *m)
{
	const uint64_t memory = m->merge->rules.memory;

	return (m->builder.has_hashed_names && m->builder.has_real_names) ||
	       (memory && tree_builder_size(&m->builder) > memory / 4);
}

static void
warn_of_overflow(struct merge *merge, const struct record *record)
{
	warn_recurring(&merge->overflows, "%.*s%s%.*s: %s", (int)merge->source.len,
		       buf_view(&merge->source).ptr, merge->source.len ? ": " : "",
		       SPAN_BRIEF(record->name), overflow_words(record));
}

/* Returns false if the record is left for the merge. It may set the error in either case. */
static bool
take_record(struct sample_merge *m, struct record *record)
{
	enum addition outcome = NOT_ADDED;

	if (m->has_handed_over)
		return false;
	if (record->type.kind == KIND_SOURCE) {
		tree_builder_note_name(&m->builder, record->key);
	} else if (!record_is_sample(record)) {
		return false;
	} else if (!mix_add(&m->merge->mix, record, m->error)) {
		error_clear(m->error); /* merge_add fails too, and names the files */
		return false;
	} else if (has_type_of_trees(m, record)) {
		outcome = tree_builder_add_parsed(&m->builder, &m->reader->parser);
	}
	if (outcome == ADDED_SATURATED)
		warn_of_overflow(m->merge, record);
	if ((outcome == NOT_ADDED && record_is_sample(record)) || must_hand_over(m))
		hand_over(m);
	return outcome != NOT_ADDED;
}

/* Emits the trees that are not yet emitted, up to the first whose name does not sort before end. */
static void
emit_trees_before(struct sample_merge *m, const struct span *end)
{
	const struct trees *trees = &m->builder.trees;
	const size_t first = m->roots_emitted;

	while (m->roots_emitted < trees->roots.len &&
	       (!end || span_compare(trees->roots.items[m->roots_emitted]->name, *end) < 0))
		m->roots_emitted++;
	if (m->roots_emitted > first)
		trees_emit_canonical(&m->writer, trees->roots.items + first,
				     m->roots_emitted - first);
}

/* While there are trees the merge has only facts, whose name "-" no function has. */
static void
emit_in_turn(void *context, struct record *record)
{
	struct sample_merge *m = context;

	emit_trees_before(m, &record->name);
	sink_emit(m->writer.sink, record);
}

static void
emit_result(struct sample_merge *m, struct sink sink, struct abbreviator *abbreviator)
{
	struct trees *trees = &m->builder.trees;
	struct merge *merge = m->merge;

	m->writer = (struct tree_writer){.type = merge->rules.shapes == SHAPES_ALL
						     ? trees->type
						     : merge->mix.types[FAMILY_SAMPLE],
					 .sink = sink,
					 .omits_implied = true,
					 .abbreviator = abbreviator};
	tree_builder_pool_names(&m->builder);
	trees_sort_roots(trees);
	if (merge_finish(merge, trees->roots.len ? (struct sink){emit_in_turn, m} : sink, m->error))
		emit_trees_before(m, NULL);
	tree_writer_free(&m->writer);
}

static void
start_reading(struct sample_merge *m)
{
	const uint64_t memory = m->merge->rules.memory;

	/* The names of an abbreviated stream cannot be spilled. */
	m->reader->wants_abbreviated = memory == 0 || memory >= AMPLE_MEMORY;
	m->reader->parser.defined.pool = m->builder.names;
	m->builder.trees.arena.looks_ahead = m->builder.names->arena.looks_ahead = true;
}

bool
merge_streams(struct merge *merge, struct reader *reader, struct sink sink,
	      struct abbreviator abbreviator)
{
	struct name_pool names = {0};
	struct sample_merge m = {
	    .merge = merge,
	    .builder = {.trees.one_shape = true, .names = &names, .refuses_conflicts = true},
	    .reader = reader,
	    .error = reader->error};

	start_reading(&m);
	for (struct record *record; (record = reader_next_unspelled(reader));) {
		if (!take_record(&m, record))
			add_to_merge(&m, reader_spell(reader, record));
		if (failed(m.error))
			reader_blame(reader);
	}
	if (!failed(m.error))
		emit_result(&m, sink, &abbreviator);
	tree_builder_free(&m.builder);
	name_pool_free(&names);
	return !failed(m.error);
}

bool
profile_read_trees(struct profile *profile, struct trees *trees, enum shape_policy shapes,
		   struct reader *reader)
{
	struct sample_merge m = {.merge = &profile->merge,
				 .builder = {.trees.one_shape = true,
					     .names = &profile->names,
					     .refuses_conflicts = true},
				 .reader = reader,
				 .error = reader->error};

	profile_init(profile, shapes);
	*trees = (struct trees){0};
	start_reading(&m);
	for (struct record *record; (record = reader_next_unspelled(reader));) {
		if (!take_record(&m, record))
			profile_add(profile, reader_spell(reader, record), m.error);
		if (failed(m.error))
			reader_blame(reader);
	}
	if (failed(m.error)) {
		tree_builder_free(&m.builder);
		return false;
	}
	profile_finish(profile);
	if (m.has_handed_over) {
		trees_build(trees, profile);
		return true;
	}
	tree_builder_finish(&m.builder, trees);
	trees->type = profile_sample_type(profile);
	if (shapes == SHAPES_ALL)
		trees_allow_shapes(trees);
	trees_sort_roots(trees);
	return true;
}
