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

static inline void
skip_numbers(struct cursor *c, uint64_t count)
{
	for (; count && cur_ok(c); count--)
		cur_uleb(c);
}

/* Each frame is its total, its lines with their calls, and how many inlinees follow. */
static void
skip_tree(struct cursor *c)
{
	for (uint64_t frames = 1; frames && cur_ok(c);) {
		cur_uleb(c);
		for (uint64_t lines = cur_uleb(c); lines && cur_ok(c); lines--) {
			skip_numbers(c, 3);
			skip_numbers(c, saturating_mul(cur_uleb(c), 2));
		}
		frames = saturating_add(frames - 1, cur_uleb(c));
		skip_numbers(c, frames ? 3 : 0);
	}
}

stretch_list
stretches_by_function(struct cursor functions)
{
	struct error ignored = {0};
	stretch_list stretches = {0};

	for (functions.error = &ignored; cur_more(&functions);) {
		struct stretch *s = ARRAY_PUSH(stretches);

		s->start = functions.pos;
		cur_uleb(&functions);
		s->function = cur_uleb(&functions);
		skip_tree(&functions);
		s->end = functions.pos;
	}
	if (failed(&ignored))
		stretches.len = 0;
	sort_stretches(&stretches, true);
	return stretches;
}
