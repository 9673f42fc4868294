/* Reads and checks the table of function offsets in an extbinary file. */
#include "formats/sample/offsets.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "base/cpu.h"
#include "base/sort.h"
#include "formats/sample/binary.h"

static void
sort_ranges(function_ranges *ranges, bool by_function)
{
	struct function_range *old = ranges->items;
	struct keyed *order = xmalloc_array(ranges->len, sizeof *order);

	for (size_t i = 0; i < ranges->len; i++)
		order[i] = (struct keyed){by_function ? old[i].function : old[i].start, &old[i]};
	sort_keyed(order, ranges->len);
	ranges->cap = ranges->len;
	ranges->items = xmalloc_array(ranges->len, sizeof *old);
	for (size_t i = 0; i < ranges->len; i++)
		ranges->items[i] = *(const struct function_range *)order[i].item;
	free(order);
	free(old);
}

function_ranges
offsets_read(struct cursor *table, size_t size)
{
	function_ranges ranges = {0};

	for (uint64_t left = cur_more(table) ? cur_uleb(table) : 0; left && cur_ok(table); left--) {
		const uint64_t function = cur_uleb(table), offset = cur_uleb(table);

		if (offset < size)
			*ARRAY_PUSH(ranges) =
			    (struct function_range){function, (size_t)offset, size};
	}
	sort_ranges(&ranges, false);
	for (size_t i = 1; i < ranges.len; i++)
		ranges.items[i - 1].end = ranges.items[i].start;
	return ranges;
}

/* A function starts with its head count, and then its number. */
static bool
is_at(struct cursor functions, uint64_t offset, uint64_t function)
{
	if (offset >= functions.len)
		return false;
	functions.pos = (size_t)offset;
	cur_uleb(&functions);
	return cur_uleb(&functions) == function && cur_ok(&functions);
}

void
offsets_check(struct cursor *table, size_t nfunctions, struct cursor functions)
{
	for (uint64_t left = cur_more(table) ? cur_uleb(table) : 0; left && cur_ok(table); left--) {
		const size_t function = read_index(table, nfunctions, "functions");
		const uint64_t offset = cur_uleb(table);

		if (!is_at(functions, offset, function))
			cur_error(table, "expected the offset of function %zu, found %" PRIu64,
				  function, offset);
	}
}

/* Each frame is its total, its lines with their calls, and how many inlinees follow. */
static void
skip_tree(struct cursor *c)
{
	struct ulebs numbers = ulebs_of(c);

	for (uint64_t frames = 1; frames && cur_ok(c);) {
		ulebs_take(&numbers);
		for (uint64_t lines = ulebs_take_small(&numbers); lines && cur_ok(c); lines--) {
			ulebs_take_small(&numbers);
			ulebs_take_small(&numbers);
			ulebs_take(&numbers);
			for (uint64_t calls = ulebs_take_small(&numbers); calls && cur_ok(c);
			     calls--) {
				ulebs_take(&numbers);
				ulebs_take(&numbers);
			}
		}
		frames = saturating_add(frames - 1, ulebs_take_small(&numbers));
		if (frames) {
			ulebs_take_small(&numbers);
			ulebs_take_small(&numbers);
			ulebs_take(&numbers);
		}
	}
	ulebs_done(numbers);
}

enum { RANGES_PER_TASK = 64, BYTES_FOR_A_THREAD = 128 << 10 };

struct range_check {
	function_ranges ranges;
	struct cursor functions;
	atomic_size_t next;
	atomic_bool has_failed;
};

/* Checks that each range holds exactly one function, and the one that the table says. */
static void
check_ranges(void *context, unsigned thread)
{
	struct range_check *check = context;
	struct error error = {0};
	struct cursor c = check->functions;

	(void)thread;
	c.error = &error;
	for (size_t first;
	     (first = atomic_fetch_add(&check->next, RANGES_PER_TASK)) < check->ranges.len;) {
		for (size_t i = first; i < MIN(first + RANGES_PER_TASK, check->ranges.len); i++) {
			const struct function_range range = check->ranges.items[i];

			c.pos = range.start;
			c.len = range.end;
			cur_uleb(&c);

			const uint64_t function = cur_uleb(&c);

			skip_tree(&c);
			if (function != range.function || !cur_ok(&c) || cur_left(&c)) {
				check->has_failed = true;
				return;
			}
		}
	}
}

function_ranges
ranges_by_function(struct cursor *table, struct cursor functions)
{
	struct range_check check = {.ranges = offsets_read(table, functions.len),
				    .functions = functions};

	run_on_threads((unsigned)MIN(thread_limit(), MAX(functions.len / BYTES_FOR_A_THREAD, 1)),
		       check_ranges, &check);
	if (check.has_failed || (check.ranges.len && check.ranges.items[0].start != 0))
		check.ranges.len = 0;
	sort_ranges(&check.ranges, true);
	return check.ranges;
}
