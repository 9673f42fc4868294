/*
 * A frame's line and the lines of its inlinees need not be adjacent in the canonical order: the
 * key "1:f(int)" sorts between "1:f" and "1:f,2:g". So each frame gives two items, one for its own
 * line and one for all the lines below it, and the items of siblings are sorted together.
 */
#include "samples/canonical.h"

#include "base/sort.h"
#include "stream/path.h"

struct item {
	struct frame *frame;
	bool is_subtree; /* it stands for the lines below the frame, which go on with a comma */
};

typedef ARRAY(struct item) item_stack;

/* Orders places as their text with a colon after it, in which 10 comes before 1. */
static int
compare_place_texts(uint64_t a, uint64_t b)
{
	char left[PLACE_MAX + 1] = {0}, right[PLACE_MAX + 1] = {0};

	*print_place(left, a) = ':';
	*print_place(right, b) = ':';
	return memcmp(left, right, sizeof left);
}

/* Returns the byte at this index of a name and its comma, or -1 past their end. */
static int
byte_at(struct span name, bool has_comma, size_t index)
{
	if (index < name.len)
		return span_bytes(name)[index];
	return has_comma ? ',' : -1;
}

/* Orders the texts of two different steps, each of which a comma may follow. */
static int
compare_steps(struct step a, bool a_has_comma, struct step b, bool b_has_comma)
{
	if (a.place != b.place)
		return compare_place_texts(a.place, b.place);

	const size_t common = MIN(a.name.len, b.name.len);
	const int order = memcmp(a.name.ptr, b.name.ptr, common);

	return order ? order
		     : byte_at(a.name, a_has_comma, common) - byte_at(b.name, b_has_comma, common);
}

/* Orders the keys of two contexts of one function, each of which a comma may follow. */
static int
compare_context_keys(struct callers x, bool x_has_comma, struct callers y, bool y_has_comma)
{
	for (size_t i = 0; i < MIN(x.len, y.len); i++)
		if (x.items[i].name != y.items[i].name || x.items[i].place != y.items[i].place)
			return compare_steps(
			    step_of_caller(x.items[i]), x_has_comma || i + 1 < x.len,
			    step_of_caller(y.items[i]), y_has_comma || i + 1 < y.len);
	/* An inlinee of the context "^1:f" comes before the context "^1:f,^2:g". */
	return COMPARE(x.len, y.len);
}

static int
compare_callers(const void *left, const void *right)
{
	const struct frame *a = *(struct frame *const *)left, *b = *(struct frame *const *)right;

	return compare_context_keys(a->callers, false, b->callers, false);
}

bool
root_precedes(const struct frame *root, struct span name, struct callers callers)
{
	return root->name.ptr == name.ptr
		   ? compare_context_keys(root->callers, false, callers, false) < 0
		   : span_compare(root->name, name) < 0;
}

size_t
count_namesakes(struct frame *const *roots, size_t count)
{
	size_t same = 1;

	while (same < count && same_name(roots[same]->name, roots[0]->name))
		same++;
	return same;
}

void
trees_sort_roots(struct trees *trees)
{
	struct frame **roots = trees->roots.items;

	sort_by_text((void **)roots, trees->roots.len);
	for (size_t i = 0, count; i < trees->roots.len; i += count) {
		count = count_namesakes(roots + i, trees->roots.len - i);
		sort_stable(roots + i, count, sizeof *roots, compare_callers);
	}
}

/* Sorts the last line first, since items are taken from the end of the stack. */
static int
compare_items_backwards(const void *left, const void *right)
{
	const struct item *a = right, *b = left;
	const struct frame *x = a->frame, *y = b->frame;

	if (x == y)
		return a->is_subtree - b->is_subtree;
	if (!x->parent)
		return compare_context_keys(x->callers, a->is_subtree, y->callers, b->is_subtree);
	return compare_steps(step_of_inlinee(x), a->is_subtree, step_of_inlinee(y), b->is_subtree);
}

static void
push_items(item_stack *stack, struct frame *const *frames, size_t count)
{
	const size_t start = stack->len;

	for (size_t i = count; i--;) {
		if (frames[i]->has_backlog)
			frame_settle(frames[i]);
		if (frames[i]->ninlinees)
			*ARRAY_PUSH(*stack) = (struct item){frames[i], true};
		*ARRAY_PUSH(*stack) = (struct item){frames[i], false};
	}
	if (count > 1)
		sort_stable(stack->items + start, stack->len - start, sizeof *stack->items,
			    compare_items_backwards);
}

void
trees_emit_canonical(struct tree_writer *writer, struct frame *const *roots, size_t count)
{
	item_stack stack = {0};

	writer->orders_fields = true;
	for (size_t i = 0, namesakes; i < count; i += namesakes) {
		namesakes = count_namesakes(roots + i, count - i);
		push_items(&stack, roots + i, namesakes);
		while (stack.len) {
			const struct item item = stack.items[--stack.len];

			if (item.is_subtree)
				push_items(&stack, item.frame->inlinees, item.frame->ninlinees);
			else
				frame_emit(writer, item.frame);
		}
	}
	free(stack.items);
}
