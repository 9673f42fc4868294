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
	struct span text;		     /* an inlinee's name, or a root's callers */
	size_t parent_key, parent_checksums; /* the lengths of the writer's texts at the parent */
	char place[PLACE_MAX + 2];	     /* an inlinee's "PLACE:", padded with NULs */
	bool is_subtree; /* it stands for the lines below the frame, which go on with a comma */
};

typedef ARRAY(struct item) item_stack;

static int
compare_callers(const void *a, const void *b)
{
	return span_compare((*(struct frame *const *)a)->callers,
			    (*(struct frame *const *)b)->callers);
}

/* Returns how many roots, from the first on, have its name. */
static size_t
count_namesakes(struct frame *const *roots, size_t count)
{
	size_t same = 1;

	while (same < count && span_equal(roots[same]->name, roots[0]->name))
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

/* Returns the byte at this index of an item's text and comma, or -1 past their end. */
static int
byte_at(const struct item *item, size_t index)
{
	if (index < item->text.len)
		return span_bytes(item->text)[index];
	return index == item->text.len && item->is_subtree && index ? ',' : -1;
}

/* Sorts the last line first, since items are taken from the end of the stack. */
static int
compare_items_backwards(const void *left, const void *right)
{
	const struct item *a = right, *b = left;
	const size_t common = MIN(a->text.len, b->text.len);
	int order = memcmp(a->place, b->place, sizeof a->place);

	if (!order && a->frame != b->frame)
		order = memcmp(a->text.ptr, b->text.ptr, common);
	if (!order)
		order = byte_at(a, common) - byte_at(b, common);
	/* An inlinee of the context "^1:f" comes before the context "^1:f,^2:g". */
	if (!order)
		order = COMPARE(a->text.len, b->text.len);
	return order ? order : a->is_subtree - b->is_subtree;
}

static void
push_items(item_stack *stack, const struct tree_writer *writer, struct frame *const *frames,
	   size_t count)
{
	const size_t start = stack->len;

	while (count--) {
		struct frame *frame = frames[count];
		struct item item = {.frame = frame,
				    .text = frame->parent ? frame->name : frame->callers,
				    .parent_key = frame->parent ? writer->key.len : 0,
				    .parent_checksums = frame->parent ? writer->checksums.len : 0};

		if (frame->has_backlog)
			frame_settle(frame);
		*print_place(item.place, frame->place) = ':';
		if (frame->ninlinees) {
			*ARRAY_PUSH(*stack) = item;
			stack->items[stack->len - 1].is_subtree = true;
		}
		*ARRAY_PUSH(*stack) = item;
	}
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
		push_items(&stack, writer, roots + i, namesakes);
		while (stack.len) {
			const struct item item = stack.items[--stack.len];

			writer->key.len = item.parent_key;
			writer->checksums.len = item.parent_checksums;
			tree_writer_enter(writer, item.frame);
			if (item.is_subtree)
				push_items(&stack, writer, item.frame->inlinees,
					   item.frame->ninlinees);
			else
				tree_writer_emit(writer, roots[i]->name, item.frame);
		}
	}
	free(stack.items);
}
