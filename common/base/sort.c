#include "base/sort.h"

#include <stdatomic.h>

#include "base/alloc.h"
#include "base/bytes.h"
#include "base/cpu.h"

enum { INSERTION_LIMIT = 8, KEYED_INSERTION_LIMIT = 40 };

struct sorter {
	size_t size;
	int (*compare)(const void *, const void *);
	char *spare;
};

static void
insertion_sort(const struct sorter *s, char *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		char *item = items + i * s->size, *place = item;

		while (place > items && s->compare(place - s->size, item) > 0)
			place -= s->size;
		if (place == item)
			continue;
		memcpy(s->spare, item, s->size);
		memmove(place + s->size, place, (size_t)(item - place));
		memcpy(place, s->spare, s->size);
	}
}

/* Merges the sorted runs [left, right) and [right, end). */
static void
merge_runs(const struct sorter *s, char *left, const char *right, const char *end)
{
	const char *moved = s->spare, *moved_end = moved + (right - left);

	if (s->compare(right - s->size, right) <= 0)
		return;
	memcpy(s->spare, left, (size_t)(right - left));
	for (; moved < moved_end; left += s->size) {
		const char **lesser = right < end && s->compare(moved, right) > 0 ? &right : &moved;

		memcpy(left, *lesser, s->size);
		*lesser += s->size;
	}
}

void
sort_stable(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	_Alignas(max_align_t) char on_stack[1024];
	char *base = items;

	if (count < 2)
		return;

	struct sorter s = {size, compare,
			   count * size <= sizeof on_stack ? on_stack : xmalloc_array(count, size)};

	for (size_t at = 0; at < count; at += INSERTION_LIMIT)
		insertion_sort(&s, base + at * size, MIN(count - at, INSERTION_LIMIT));
	for (size_t run = INSERTION_LIMIT; run < count; run *= 2)
		for (size_t at = 0; at + run < count; at += 2 * run)
			merge_runs(&s, base + at * size, base + (at + run) * size,
				   base + MIN(at + 2 * run, count) * size);
	if (s.spare != on_stack)
		free(s.spare);
}

static void
insert_keyed(struct keyed *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct keyed item = items[i];
		size_t at = i;

		for (; at > 0 && items[at - 1].key > item.key; at--)
			items[at] = items[at - 1];
		items[at] = item;
	}
}

/* Splits on the highest 8 bits that differ, so it recurses at most 8 deep. */
static void
radix_sort(struct keyed *items, struct keyed *spare, size_t count) /* NOLINT(misc-no-recursion) */
{
	uint64_t differing = 0;

	if (count <= KEYED_INSERTION_LIMIT) {
		insert_keyed(items, count);
		return;
	}
	for (size_t i = 1; i < count; i++)
		differing |= items[i].key ^ items[0].key;
	if (!differing)
		return;

	unsigned shift = MAX(highest_bit(differing), 7) - 7;
	size_t next[257] = {0};

	for (size_t i = 0; i < count; i++)
		next[(items[i].key >> shift & 255) + 1]++;
	for (size_t digit = 1; digit < 256; digit++)
		next[digit] += next[digit - 1];
	for (size_t i = 0; i < count; i++)
		spare[next[items[i].key >> shift & 255]++] = items[i];
	memcpy(items, spare, count * sizeof *items);
	for (size_t digit = 0, start = 0; start < count; start = next[digit++])
		if (next[digit] - start > 1)
			radix_sort(items + start, spare, next[digit] - start);
}

void
sort_keyed(struct keyed *items, size_t count)
{
	struct keyed *spare = xmalloc_array(count, sizeof *spare);

	radix_sort(items, spare, count);
	free(spare);
}

enum { KEY_BYTES = 7, ITEMS_FOR_A_THREAD = 8000 };

/*
 * Returns a sort key: seven bytes of the text from depth on, and then the number of bytes that are
 * left, where 8 stands for any more than 7.
 */
static uint64_t
text_key(const struct span *text, size_t depth)
{
	size_t left = text->len - depth;
	char padded[8] = {0};

	if (left > KEY_BYTES)
		return (load64(text->ptr + depth, true) & ~UINT64_C(255)) | (KEY_BYTES + 1);
	if (left)
		memcpy(padded, text->ptr + depth, left);
	return load64(padded, true) | left;
}

/* A tie is a range of items whose texts agree in their first depth bytes. */
struct tie {
	size_t start, count, depth;
};

enum { TEXTS_AHEAD = 24, ITEMS_AHEAD = 2 * TEXTS_AHEAD };

/*
 * Prefetching takes two steps, because a text's address is in its item. These ignore an index past
 * the end.
 */
static inline void
prefetch_item(const struct keyed *part, size_t index, struct tie tie)
{
	if (index < tie.count)
		PREFETCH(part[index].item);
}

static inline void
prefetch_text(const struct keyed *part, size_t index, struct tie tie)
{
	if (index < tie.count)
		PREFETCH(((const struct span *)part[index].item)->ptr + tie.depth);
}

/* Returns a length up to which all the texts agree, given that they do up to depth. */
static size_t
common_depth(const struct keyed *items, size_t count, size_t depth)
{
	const struct span *first = items[0].item;
	size_t common = first->len;

	for (size_t i = 1; i < count && common > depth; i++) {
		const struct span *other = items[i].item;
		size_t at = depth;

		common = MIN(common, other->len);
		while (at + 8 <= common && load_le64(first->ptr + at) == load_le64(other->ptr + at))
			at += 8;
		common = at;
	}
	return MAX(common, depth);
}

typedef ARRAY(struct tie) tie_stack;

struct text_sort {
	struct keyed *keyed, *spare;
	tie_stack shared; /* the ties that threads take one at a time */
	atomic_size_t taken;
};

/* Sorts a tie by its next bytes, and pushes the ties that remain within it. */
static void
break_tie(const struct text_sort *sort, struct tie tie, tie_stack *ties)
{
	struct keyed *part = sort->keyed + tie.start;

	for (size_t i = 0; i < MIN(tie.count, ITEMS_AHEAD); i++)
		prefetch_item(part, i, tie);
	for (size_t i = 0; i < MIN(tie.count, TEXTS_AHEAD); i++)
		prefetch_text(part, i, tie);
	tie.depth = common_depth(part, tie.count, tie.depth);
	for (size_t i = 0; i < tie.count; i++) {
		prefetch_item(part, i + ITEMS_AHEAD, tie);
		prefetch_text(part, i + TEXTS_AHEAD, tie);
		part[i].key = text_key(part[i].item, tie.depth);
	}
	radix_sort(part, sort->spare + tie.start, tie.count);
	for (size_t i = 0, same; i < tie.count; i += same) {
		for (same = 1; i + same < tie.count && part[i + same].key == part[i].key;)
			same++;
		if (same > 1 && (part[i].key & 255) > KEY_BYTES)
			*ARRAY_PUSH(*ties) =
			    (struct tie){tie.start + i, same, tie.depth + KEY_BYTES};
	}
}

static void
break_shared_ties(void *context, unsigned thread)
{
	struct text_sort *sort = context;
	tie_stack own = {0};

	(void)thread;
	for (size_t next; (next = sort->taken++) < sort->shared.len;)
		for (*ARRAY_PUSH(own) = sort->shared.items[next]; own.len;) {
			own.len--;
			break_tie(sort, own.items[own.len], &own);
		}
	free(own.items);
}

static void
break_all_ties(struct text_sort *sort, size_t count)
{
	const size_t shares = count / ITEMS_FOR_A_THREAD;
	const unsigned threads = shares > 1 ? (unsigned)MIN(thread_limit(), shares) : 1;
	tie_stack large = {0};

	/* A tie that has most of the items would leave the other threads idle. */
	for (*ARRAY_PUSH(large) = (struct tie){0, count, 0}; large.len;) {
		const struct tie tie = large.items[--large.len];

		if (threads > 1 && tie.count > count / 2)
			break_tie(sort, tie, &large);
		else
			*ARRAY_PUSH(sort->shared) = tie;
	}
	run_on_threads(threads, break_shared_ties, sort);
	free(large.items);
	free(sort->shared.items);
}

void
sort_by_text(void **items, size_t count)
{
	if (count < 2)
		return;

	struct keyed *keyed = xmalloc_array(count, 2 * sizeof *keyed);
	struct text_sort sort = {.keyed = keyed, .spare = keyed + count};

	for (size_t i = 0; i < count; i++)
		keyed[i].item = items[i];
	break_all_ties(&sort, count);
	for (size_t i = 0; i < count; i++)
		items[i] = keyed[i].item;
	free(keyed);
}
