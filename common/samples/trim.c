/* Folds or drops the cold contexts, inlinees and calls of a sample profile. */
#include "samples/trim.h"

struct folding {
	struct trees sums;
	uint64_t threshold, depth;
};

static bool
fold_unless_hot(void *context, struct frame *root)
{
	struct folding *f = context;

	if (root->total >= f->threshold)
		return true;

	const struct callers kept = {root->callers.items,
				     (size_t)MIN(root->callers.len, f->depth - 1)};

	frame_add(&f->sums, trees_root(&f->sums, root->name, kept, root->checksum), root);
	return false;
}

void
trees_fold_cold(struct trees *trees, uint64_t threshold, uint64_t depth, bool drop)
{
	struct folding f = {{.one_shape = trees->one_shape}, threshold, depth};

	trees_keep(trees, fold_unless_hot, &f);
	for (size_t i = 0; i < f.sums.roots.len; i++) {
		struct frame *sum = f.sums.roots.items[i];

		if (!drop || sum->total >= threshold ||
		    trees_find(trees, sum->name, sum->callers, sum->checksum))
			frame_add(trees, trees_root(trees, sum->name, sum->callers, sum->checksum),
				  sum);
	}
	trees_settle(trees);
	trees->saturated |= f.sums.saturated;
	trees_free(&f.sums);
}

static bool
is_hot(void *threshold, struct frame *frame)
{
	return frame->total >= *(const uint64_t *)threshold;
}

void
trees_drop_cold(struct trees *trees, uint64_t threshold)
{
	trees_keep(trees, is_hot, &threshold);
}

static bool
subtract_unless_hot(void *threshold, struct frame *inlinee)
{
	if (is_hot(threshold, inlinee))
		return true;
	for (struct frame *above = inlinee->parent; above; above = above->parent)
		above->total = saturating_sub(above->total, inlinee->total);
	return false;
}

void
trees_drop_cold_inlinees(struct trees *trees, uint64_t threshold)
{
	for (size_t i = 0; i < trees->roots.len; i++)
		for (struct walk w = walk_from(trees->roots.items[i]); w.frame; walk_step(&w))
			if (!w.leaving)
				frame_keep_inlinees(w.frame, subtract_unless_hot, &threshold);
}

static void
drop_cold_calls(struct frame *frame, uint64_t threshold)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < frame->nfields; i++)
		if (frame->fields[i].tag != TAG_CALL || frame->fields[i].value >= threshold)
			frame->fields[kept++] = frame->fields[i];
	frame->nfields = kept;
}

void
trees_drop_cold_calls(struct trees *trees, uint64_t threshold)
{
	for (size_t i = 0; i < trees->roots.len; i++)
		for (struct walk w = walk_from(trees->roots.items[i]); w.frame; walk_step(&w))
			if (!w.leaving)
				drop_cold_calls(w.frame, threshold);
}

static bool
is_no_initialiser(void *context, struct frame *frame)
{
	(void)context;
	return !span_starts(frame->name, SPAN("__cxx_global_var_init")) &&
	       !span_starts(frame->name, SPAN("__tls_init"));
}

void
trees_drop_initialisers(struct trees *trees)
{
	trees_keep(trees, is_no_initialiser, NULL);
	for (size_t i = 0; i < trees->roots.len; i++)
		for (struct walk w = walk_from(trees->roots.items[i]); w.frame; walk_step(&w))
			if (!w.leaving)
				frame_keep_inlinees(w.frame, is_no_initialiser, NULL);
}
