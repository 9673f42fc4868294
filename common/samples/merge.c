#include "samples/merge.h"

#include "samples/canonical.h"
#include "stream/name.h"

void
tree_loader_start(struct tree_loader *loader, struct profile *profile, struct name_pool *names)
{
	*loader = (struct tree_loader){.merge = &profile->merge, .sum.names = names};
}

static void
warn_of_overflow(struct merge *merge, const struct record *record)
{
	warn_recurring(&merge->overflows, "%.*s%s%.*s: %s", (int)merge->source.len,
		       buf_view(&merge->source).ptr, merge->source.len ? ": " : "",
		       SPAN_BRIEF(record->name), overflow_words(record));
}

/* Notes what the trees need to know of a record that is not a frame. */
static void
note_other_record(struct tree_loader *loader, const struct record *record)
{
	struct span label;

	if (record->type.kind == KIND_COMMENT && comment_is(record, "source", &label))
		tree_sum_begin_source(&loader->sum, label);
	else if (record->type.kind == KIND_SOURCE && name_is_hashed(record->key))
		loader->has_hashed_sources = true;
	else if (record->type.kind == KIND_SOURCE)
		loader->has_real_sources = true;
}

/* A sink that adds to a merge. */
struct merge_sink {
	struct merge *merge;
	struct error *error;
};

static void
add_to_merge(void *context, struct record *record)
{
	const struct merge_sink *to = context;

	if (!failed(to->error))
		merge_add(to->merge, record, to->error);
}

static bool
is_among(void *names, struct frame *root)
{
	return !names || map_get_text(names, root->name);
}

static bool
is_not_among(void *names, struct frame *root)
{
	return !is_among(names, root);
}

/*
 * Moves the functions that have these names, or all if that is NULL, from the trees to the merge,
 * as if it had read them itself. This is the only way from one to the other; merge.h says why.
 */
static void
hand_over(struct tree_loader *loader, struct map *names, struct error *error)
{
	struct merge *merge = loader->merge;
	struct tree_writer writer = {.sink = {add_to_merge, &(struct merge_sink){merge, error}}};
	const struct buf current_source = merge->source;

	merge->source = (struct buf){0};
	tree_sum_replay(&loader->sum, is_among, names, &writer);
	buf_free(&merge->source);
	merge->source = current_source;
	tree_writer_free(&writer);
	if (names)
		tree_sum_keep(&loader->sum, is_not_among, names);
	else
		tree_sum_free(&loader->sum);
	loader->has_handed_over_all = !names;
}

/*
 * Whether the trees can take a frame and give it back as it is, within the merge's memory. They get
 * only part of that, since both copies exist while they are handed over. Trees have one type, but a
 * merge that keeps every shape also keeps different suffixes apart.
 */
static bool
trees_can_hold(const struct tree_loader *loader, const struct record *record,
	       const struct path *path)
{
	const struct merge_rules rules = loader->merge->rules;
	const struct trees *trees = &loader->sum.trees;
	const bool is_frame = record_is_sample(record);

	if (!is_frame && record->type.kind != KIND_COMMENT)
		return true;
	if (rules.memory && tree_sum_size(&loader->sum) > rules.memory / 4)
		return false;
	return !is_frame || (has_regular_checksums(record, path) &&
			     (rules.shapes != SHAPES_ALL || !trees->roots.len ||
			      type_equal(trees->type, record->type)));
}

/* A frame whose type does not mix with the others is left for the merge, which then says why. */
static inline bool
take(struct tree_loader *loader, struct record *record, struct path *path, bool are_pooled)
{
	struct mix *mix = &loader->merge->mix;

	if (!record_is_sample(record)) {
		note_other_record(loader, record);
		return false;
	}
	if (!type_equal(record->type, mix->last) && !mix_add(mix, record, &(struct error){0}))
		return false;
	loader->sum.trees.type = record->type;
	if (!tree_sum_add_record(&loader->sum, record, path, are_pooled))
		warn_of_overflow(loader->merge, record);
	return true;
}

static struct path *
path_of(struct tree_loader *loader, const struct record *record)
{
	if (record_is_sample(record))
		path_follow(&loader->path, record->key);
	return &loader->path;
}

bool
tree_loader_take(struct tree_loader *loader, struct record *record)
{
	return take(loader, record, path_of(loader, record), false);
}

struct record *
tree_loader_next(struct tree_loader *loader, struct reader *reader)
{
	struct line_parser *parser = &reader->parser;
	struct record *record;

	if (!loader->shares_names)
		reader_share_names(reader, loader->sum.names, loader->merge->rules.memory);
	loader->shares_names = true;
	while ((record = reader_next_unspelled(reader)) && !loader->has_handed_over_all) {
		if (loader->is_for_stream && !trees_can_hold(loader, record, &parser->path))
			hand_over(loader, NULL, reader->error);
		if (loader->has_handed_over_all ||
		    !take(loader, record, &parser->path, parser->names_are_pooled))
			break;
	}
	return reader_spell(reader, record);
}

/* Whether two of a function's frames differ only in checksum. Sorting has made them neighbours. */
static bool
has_rival_shapes(struct frame *const *roots, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (i && callers_equal(roots[i - 1]->callers, roots[i]->callers))
			return true;
		for (struct walk w = walk_from(roots[i]); w.frame; walk_step(&w)) {
			const struct frame *next = w.frame->parent ? w.frame->sibling : NULL;

			if (next && next->place == w.frame->place &&
			    next->name.ptr == w.frame->name.ptr)
				return true;
		}
	}
	return false;
}

static void
sort_roots(struct tree_sum *sum)
{
	if (sum->is_out_of_order)
		trees_sort_roots(&sum->trees);
	sum->is_out_of_order = false;
}

/* Sorts the trees, and leaves in them only the functions that need none of the merge's rules. */
static void
hand_over_conflicts(struct tree_loader *loader, struct error *error)
{
	struct tree_sum *sum = &loader->sum;
	struct map rivals = {0};

	tree_sum_pool_names(sum);
	/* Any name may be the one that an MD5 stands for. */
	if ((sum->trees.has_hashed_names || loader->has_hashed_sources) &&
	    (sum->has_real_names || loader->has_real_sources))
		hand_over(loader, NULL, error);
	sort_roots(sum);
	for (size_t i = 0, count; sum->has_checksums && i < sum->trees.roots.len; i += count) {
		struct frame **roots = sum->trees.roots.items + i;

		count = count_namesakes(roots, sum->trees.roots.len - i);
		if (has_rival_shapes(roots, count))
			map_put_text(&rivals, roots[0]);
	}
	if (rivals.len)
		hand_over(loader, &rivals, error);
	map_free(&rivals);
}

void
tree_loader_finish(struct tree_loader *loader, struct profile *profile, struct trees *trees)
{
	struct error impossible = {0}; /* a profile never spills, and the types are known to mix */
	struct type type = profile_type(profile, FAMILY_SAMPLE);

	if (type.kind == KIND_COMMENT)
		type.kind = KIND_SAMPLE;
	loader->sum.trees.type = type;
	hand_over_conflicts(loader, &impossible);
	profile_finish(profile);
	trees_set_one_shape(&loader->sum.trees, profile->merge.rules.shapes != SHAPES_ALL);
	/* What was handed over has now been settled, and comes back. */
	for (size_t i = 0; profile_has(profile, FAMILY_SAMPLE) && i < profile->records.len; i++) {
		struct record *record = profile->records.items[i];

		if (record_is_sample(record) &&
		    !tree_sum_add_record(&loader->sum, record, path_of(loader, record), false))
			warn_of_overflow(loader->merge, record);
	}
	sort_roots(&loader->sum);
	tree_sum_finish(&loader->sum, trees);
	trees->type = type;
	tree_loader_free(loader);
}

void
tree_loader_free(struct tree_loader *loader)
{
	tree_sum_free(&loader->sum);
	path_free(&loader->path);
}

bool
profile_read_trees(struct profile *profile, struct trees *trees, enum shape_policy shapes,
		   struct reader *reader)
{
	struct tree_loader loader;

	*trees = (struct trees){0};
	profile_init(profile, shapes);
	tree_loader_start(&loader, profile, &profile->names);
	for (struct record *record; (record = tree_loader_next(&loader, reader));)
		if (!profile_add(profile, record, reader->error))
			reader_blame(reader);
	if (!failed(reader->error))
		tree_loader_finish(&loader, profile, trees);
	tree_loader_free(&loader);
	return !failed(reader->error);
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

/* Puts sorted trees among the sorted records of a merge. No name is in both. */
struct interleaving {
	const struct trees *trees;
	struct tree_writer writer;
	size_t roots_emitted;
};

/* Emits the trees that are left, up to the first whose name does not sort before end. */
static void
emit_trees_before(struct interleaving *both, const struct span *end)
{
	const struct trees *trees = both->trees;
	const size_t first = both->roots_emitted;

	while (both->roots_emitted < trees->roots.len &&
	       (!end || span_compare(trees->roots.items[both->roots_emitted]->name, *end) < 0))
		both->roots_emitted++;
	if (both->roots_emitted > first)
		trees_emit_canonical(&both->writer, trees->roots.items + first,
				     both->roots_emitted - first);
}

static void
emit_in_turn(void *context, struct record *record)
{
	struct interleaving *both = context;

	emit_trees_before(both, &record->name);
	sink_emit(both->writer.sink, record);
}

static void
emit_result(struct tree_loader *loader, struct sink sink, struct frame_output *output,
	    struct error *error)
{
	struct merge *merge = loader->merge;
	const struct trees *trees = &loader->sum.trees;
	struct interleaving both = {
	    .trees = trees, .writer = {.output = output, .sink = sink, .omits_implied = true}};

	hand_over_conflicts(loader, error);
	both.writer.type =
	    merge->rules.shapes == SHAPES_ALL ? trees->type : merge->mix.types[FAMILY_SAMPLE];
	if (!failed(error) &&
	    merge_finish(merge, trees->roots.len ? (struct sink){emit_in_turn, &both} : sink,
			 error))
		emit_trees_before(&both, NULL);
	tree_writer_free(&both.writer);
}

bool
merge_streams(struct merge *merge, struct reader *reader, struct sink sink,
	      struct frame_output *output)
{
	struct name_pool names = {0};
	struct tree_loader loader = {.merge = merge, .sum.names = &names, .is_for_stream = true};

	for (struct record *record; (record = tree_loader_next(&loader, reader));) {
		if (failed(reader->error) || !merge_add(merge, record, reader->error))
			reader_blame(reader);
		if (loader.has_handed_over_all)
			reader_release_names(reader);
	}
	if (!failed(reader->error))
		emit_result(&loader, sink, output, reader->error);
	tree_loader_free(&loader);
	name_pool_free(&names);
	return !failed(reader->error);
}
