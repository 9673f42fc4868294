/* Reads and checks the table of function offsets in an extbinary file. */
#include "formats/sample/offsets.h"

#include <inttypes.h>

#include "base/sort.h"
#include "formats/sample/binary.h"

void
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
