#include "formats/sample/offsets.h"

#include <inttypes.h>

#include "base/sort.h"
#include "formats/sample/binary.h"

static void
sort_stretches(stretch_list *stretches, bool by_function)
{
	struct stretch *old = stretches->items;
	struct keyed *order = xmalloc_array(stretches->len, sizeof *order);

	for (size_t i = 0; i < stretches->len; i++)
		order[i] = (struct keyed){by_function ? old[i].function : old[i].start, &old[i]};
	sort_keyed(order, stretches->len);
	stretches->cap = stretches->len;
	stretches->items = xmalloc_array(stretches->len, sizeof *old);
	for (size_t i = 0; i < stretches->len; i++)
		stretches->items[i] = *(const struct stretch *)order[i].item;
	free(order);
	free(old);
}

void
stretches_sort_by_function(stretch_list *stretches)
{
	sort_stretches(stretches, true);
}

stretch_list
offsets_read(struct cursor *table, size_t size)
{
	stretch_list stretches = {0};

	for (uint64_t left = cur_more(table) ? cur_uleb(table) : 0; left && cur_ok(table); left--) {
		const uint64_t function = cur_uleb(table), offset = cur_uleb(table);

		if (offset < size)
			*ARRAY_PUSH(stretches) = (struct stretch){function, (size_t)offset, size};
	}
	sort_stretches(&stretches, false);
	for (size_t i = 1; i < stretches.len; i++)
		stretches.items[i - 1].end = stretches.items[i].start;
	return stretches;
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

bool
stretches_cover(const stretch_list *stretches, struct cursor functions)
{
	struct error ignored = {0};

	functions.error = &ignored;
	for (size_t i = 0; i < stretches->len; i++)
		if (!is_at(functions, stretches->items[i].start, stretches->items[i].function))
			return false;
	return stretches->len && stretches->items->start == 0;
}
