/*
 * gcov lists the instances of a template in the order that libstdc++'s sort leaves them in, and
 * that sort is not stable. It is a quicksort around the median of three, which leaves ranges of
 * up to 16 to a stable sort. Doing the same gives the same listing, however many instances tie.
 */
#include "report.h"

enum { LARGEST_STABLE_RANGE = 16 };

static bool
is_before(const struct function *a, const struct function *b)
{
	return a->first_column < b->first_column;
}

static int
compare_columns(const void *a, const void *b)
{
	return COMPARE((*(struct function *const *)a)->first_column,
		       (*(struct function *const *)b)->first_column);
}

static void
swap(struct function **items, size_t a, size_t b)
{
	struct function *moved = items[a];

	items[a] = items[b];
	items[b] = moved;
}

static size_t
median_of(struct function *const *items, size_t a, size_t b, size_t c)
{
	const bool b_is_higher = is_before(items[a], items[b]);
	const size_t low = b_is_higher ? a : b, high = b_is_higher ? b : a;

	return is_before(items[high], items[c]) ? high : is_before(items[low], items[c]) ? c : low;
}

/* Returns where the second part starts. Both scans stop at ties, and so swap them. */
static size_t
partition(struct function **items, size_t count)
{
	swap(items, 0, median_of(items, 1, count / 2, count - 1));
	for (size_t left = 1, right = count - 1;; swap(items, left++, right--)) {
		while (is_before(items[left], items[0]))
			left++;
		while (is_before(items[0], items[right]))
			right--;
		if (left >= right)
			return left;
	}
}

/* Real columns never come near the limit on depth. */
/* NOLINTBEGIN(misc-no-recursion): that limit bounds it */
static void
quicksort(struct function **items, size_t count, unsigned depth_left)
{
	if (count <= LARGEST_STABLE_RANGE || !depth_left)
		return;

	const size_t cut = partition(items, count);

	quicksort(items, cut, depth_left - 1);
	quicksort(items + cut, count - cut, depth_left - 1);
}
/* NOLINTEND(misc-no-recursion) */

void
order_by_column(struct function **functions, size_t count)
{
	if (count < 2)
		return;
	quicksort(functions, count, 64);
	sort_stable(functions, count, sizeof(struct function *), compare_columns);
}
