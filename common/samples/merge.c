#include "samples/merge.h"

#include "samples/arrivals.h"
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

static bool
take_parsed(struct tree_loader *loader, struct reader *reader, struct record *record)
{
	return take(loader, record, &reader->parser.path, reader->parser.names_are_pooled);
}

bool
tree_loader_take(struct tree_loader *loader, struct record *record)
{
	if (record_is_sample(record))
		path_follow(&loader->path, record->key);
	return take(loader, record, &loader->path, false);
}

static void
share_names(struct tree_loader *loader, struct reader *reader)
{
	reader_share_names(reader, loader->sum.names, loader->merge->rules.memory);
	loader->shares_names = true;
}

struct record *
tree_loader_next(struct tree_loader *loader, struct reader *reader)
{
	struct record *record;

	if (!loader->shares_names)
		share_names(loader, reader);
	do
		record = reader_next_unspelled(reader);
	while (record && take_parsed(loader, reader, record));
	return reader_spell(reader, record);
}

/* A sink that adds to a merge. */
struct handover {
	struct merge *merge;
	struct error *error;
};

static void
add_to_merge(void *context, struct record *record)
{
	const struct handover *to = context;

	if (!failed(to->error))
		merge_add(to->merge, record, to->error);
}

/* Passes the frames under these roots to the merge, as if it had read them itself. */
static void
hand_over(struct tree_loader *loader, struct frame *const *roots, size_t count, struct error *error)
{
	struct merge *merge = loader->merge;
	struct handover to = {merge, error};
	struct tree_writer writer = {.type = loader->sum.trees.type, .sink = {add_to_merge, &to}};
	const struct buf current_source = merge->source;

	merge->source = (struct buf){0};
	tree_sum_replay(&loader->sum, roots, count, &writer);
	buf_free(&merge->source);
	merge->source = current_source;
	tree_writer_free(&writer);
}

static void
hand_over_all(struct tree_loader *loader, struct error *error)
{
	tree_sum_pool_names(&loader->sum);
	hand_over(loader, loader->sum.trees.roots.items, loader->sum.trees.roots.len, error);
	tree_sum_free(&loader->sum);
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

static bool
is_absent_from(void *names, struct frame *root)
{
	return !map_get_text(names, root->name);
}

static void
hand_over_rivals(struct tree_loader *loader, struct error *error)
{
	struct trees *trees = &loader->sum.trees;
	ARRAY(struct frame *) rivals = {0};
	struct map names = {0};

	for (size_t i = 0, count; i < trees->roots.len; i += count) {
		struct frame **roots = trees->roots.items + i;

		count = count_namesakes(roots, trees->roots.len - i);
		if (!has_rival_shapes(roots, count))
			continue;
		map_put_text(&names, roots[0]);
		for (size_t j = 0; j < count; j++)
			*ARRAY_PUSH(rivals) = roots[j];
	}
	if (rivals.len) {
		hand_over(loader, rivals.items, rivals.len, error);
		tree_sum_keep(&loader->sum, is_absent_from, &names);
	}
	free(rivals.items);
	map_free(&names);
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

	tree_sum_pool_names(sum);
	/* Any name may be the one that an MD5 stands for. */
	if ((sum->trees.has_hashed_names || loader->has_hashed_sources) &&
	    (sum->has_real_names || loader->has_real_sources))
		hand_over_all(loader, error);
	sort_roots(sum);
	if (sum->has_checksums)
		hand_over_rivals(loader, error);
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
	for (size_t i = 0; profile_has(profile, FAMILY_SAMPLE) && i < profile->records.len; i++)
		tree_loader_take(loader, profile->records.items[i]);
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
	struct tree_loader loader = {.merge = merge, .sum.names = &names};
	struct handover to = {merge, reader->error};
	bool uses_trees = true;

	share_names(&loader, reader);
	for (struct record *record; (record = reader_next_unspelled(reader));) {
		if (uses_trees && !trees_can_hold(&loader, record, &reader->parser.path)) {
			hand_over_all(&loader, reader->error);
			reader_release_names(reader);
			uses_trees = false;
		}
		if (!uses_trees || !take_parsed(&loader, reader, record))
			add_to_merge(&to, reader_spell(reader, record));
		if (failed(reader->error))
			reader_blame(reader);
	}
	if (!failed(reader->error))
		emit_result(&loader, sink, output, reader->error);
	tree_loader_free(&loader);
	name_pool_free(&names);
	return !failed(reader->error);
}
