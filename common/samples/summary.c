/* Summarises a sample profile, and sorts its functions as LLVM lists them. */
#include "samples/summary.h"

#include "base/sort.h"
#include "samples/nesting.h"
#include "stream/path.h"

static void
add_tree(struct summary *summary, struct frame *root)
{
	summary_add_function(summary, root->head);
	for (struct walk w = walk_from(root); w.frame; walk_step(&w)) {
		if (w.frame != root && w.frame->attributes & ATTR_ALSO_IN_BASE)
			w.leaving = true;
		for (uint32_t i = 0; !w.leaving && i < w.frame->nsamples; i++)
			summary_add_count(summary, w.frame->samples[i].count);
	}
}

void
summary_add_roots(struct summary *summary, const struct trees *trees)
{
	for (size_t i = 0; i < trees->roots.len; i++) {
		trees_look_ahead(trees, i);
		add_tree(summary, trees->roots.items[i]);
	}
}

void
summary_add_trees(struct summary *summary, const struct trees *trees)
{
	struct trees functions = {.one_shape = true, .samples_only = true};

	if (trees->type.kind == KIND_CONTEXT) {
		trees_drop_contexts(&functions, trees);
		trees = &functions;
	}
	summary_add_roots(summary, trees);
	trees_free(&functions);
}

/* Returns a frame of a context, counted from the outermost. The function itself is at place 0. */
static struct step
step_from_outermost(const struct frame *root, size_t index)
{
	const struct callers callers = root->callers;

	return index < callers.len ? step_of_caller(callers.items[callers.len - 1 - index])
				   : (struct step){.name = root->name};
}

int
compare_contexts(const void *left, const void *right)
{
	const struct frame *a = *(struct frame *const *)left, *b = *(struct frame *const *)right;

	for (size_t i = 0; i <= MIN(a->callers.len, b->callers.len); i++) {
		const struct step x = step_from_outermost(a, i), y = step_from_outermost(b, i);

		if (!same_name(x.name, y.name))
			return name_order(x.name, y.name);
		if (x.place != y.place)
			return COMPARE(x.place, y.place);
	}
	return COMPARE(a->callers.len, b->callers.len);
}

void
trees_sort_hottest(struct trees *trees)
{
	struct frame **roots = trees->roots.items;
	const size_t count = trees->roots.len;
	struct keyed *keyed = xmalloc_array(count, sizeof *keyed);

	for (size_t i = 0; i < count; i++)
		keyed[i] = (struct keyed){~roots[i]->total, roots[i]};
	sort_keyed(keyed, count);
	for (size_t start = 0, end = 0; start < count; start = end) {
		for (; end < count && keyed[end].key == keyed[start].key; end++)
			roots[end] = keyed[end].item;
		sort_stable(roots + start, end - start, sizeof *roots, compare_contexts);
	}
	free(keyed);
}
