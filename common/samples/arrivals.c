#include "samples/arrivals.h"

#include "base/sort.h"
#include "stream/source-comment.h"

enum { ROOTS_BETWEEN_FREES = 256 };

struct replay {
	const struct tree_sum *sum;
	struct tree_writer *writer;
	ARRAY(struct keyed) frames; /* by arrival */

	/* What the last #source comment said. */
	const struct sum_source *source;
	bool is_sum;
	struct buf comment;
};

/* Returns the source of a frame, or NULL if it came before any was named. */
static const struct sum_source *
source_of(const struct tree_sum *sum, const struct frame *frame)
{
	size_t low = 0, high = sum->sources.len;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (sum->sources.items[middle].first_arrival <= frame->arrival)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &sum->sources.items[low - 1] : NULL;
}

static void
emit_with_source(struct replay *r, const struct frame *frame)
{
	const struct sum_source *source = source_of(r->sum, frame);

	if (source && (source != r->source || frame->is_sum != r->is_sum)) {
		emit_source_comment(r->writer->sink, source->label, frame->is_sum, &r->comment);
		r->source = source;
		r->is_sum = frame->is_sum;
	}
	frame_emit(r->writer, frame);
}

static void
emit_by_arrival(struct replay *r, struct frame *const *roots, size_t count)
{
	r->frames.len = 0;
	for (size_t i = 0; i < count; i++)
		for (struct walk w = walk_from(roots[i]); w.frame; walk_step(&w))
			if (!w.leaving && !w.frame->is_implied)
				*ARRAY_PUSH(r->frames) = (struct keyed){w.frame->arrival, w.frame};
	sort_keyed(r->frames.items, r->frames.len);
	for (size_t i = 0; i < r->frames.len; i++)
		emit_with_source(r, r->frames.items[i].item);
}

/* Only frames that have checksums can be rivals. The others are quicker to read in tree order. */
static void
emit_tree(struct replay *r, struct frame *root)
{
	tree_writer_forget(r->writer);
	if (r->writer->type.suffixes & SUFFIX_PROBE && root->ninlinees) {
		emit_by_arrival(r, &root, 1);
		return;
	}
	for (struct walk w = walk_from(root); w.frame; walk_step(&w))
		if (!w.leaving && !w.frame->is_implied)
			emit_with_source(r, w.frame);
}

static void
replay_free(struct replay *r)
{
	free(r->frames.items);
	buf_free(&r->comment);
}

void
tree_sum_replay(const struct tree_sum *sum, struct frame *const *roots, size_t count,
		struct tree_writer *writer)
{
	struct replay r = {.sum = sum, .writer = writer};

	tree_writer_forget(writer);
	emit_by_arrival(&r, roots, count);
	replay_free(&r);
}

void
tree_sum_drain(struct tree_sum *sum, struct tree_writer *writer)
{
	struct trees *trees = &sum->trees;
	struct replay r = {.sum = sum, .writer = writer};

	map_free(&trees->index);
	if (writer->type.suffixes & SUFFIX_PROBE && tree_sum_mixes_names(sum)) {
		/* A rival may be in another tree, under the MD5 of the function's name. */
		tree_sum_replay(sum, trees->roots.items, trees->roots.len, writer);
		trees->roots.len = 0;
	}
	for (size_t i = 0; i < trees->roots.len; i++) {
		/*
		 * All the parts of a tree were allocated after its root, and so after older roots.
		 */
		if (i % ROOTS_BETWEEN_FREES == 0)
			arena_free_before(&trees->arena, trees->roots.items[i]);
		trees_look_ahead(trees, i);
		emit_tree(&r, trees->roots.items[i]);
	}
	replay_free(&r);
	tree_sum_free(sum);
}
