/* Collects temporal traces as lists of function indices, and scores an order against them. */
#include "traces.h"

#include <inttypes.h>

#include "stream/name.h"

struct spelling {
	struct span name;
	uint32_t function;
};

/* Returns the index of a function. A name and its MD5 share one, which is listed under the name. */
static uint32_t
function_of(struct traces *traces, struct span name)
{
	struct spelling *spelling = map_get_text(&traces->by_spelling, name);

	if (spelling)
		return spelling->function;

	uint64_t id = name_id(name);
	const struct spelling *other = map_get_id(&traces->by_id, id);

	spelling = arena_alloc(&traces->arena, sizeof *spelling);
	spelling->name = arena_span(&traces->arena, name);
	spelling->function = other ? other->function : (uint32_t)traces->names.len;
	map_put_text(&traces->by_spelling, spelling);
	if (!other) {
		map_put_id(&traces->by_id, id, spelling);
		*ARRAY_PUSH(traces->names) = spelling->name;
	} else if (!name_is_hashed(name)) {
		traces->names.items[spelling->function] = spelling->name;
	}
	return spelling->function;
}

bool
traces_add(struct traces *traces, const struct record *record, bool use_weight, struct error *error)
{
	struct span names = span_is(record->key, "-") ? SPAN("") : record->key;
	uint32_t length = names.len > 0;

	for (size_t i = 0; i < names.len; i++)
		length += names.ptr[i] == ',';
	if (length > UINT32_MAX - traces->steps)
		return fail(error, "the traces have more than %" PRIu32 " steps", UINT32_MAX);

	uint32_t *steps = arena_array(&traces->arena, length, sizeof *steps);

	for (uint32_t i = 0; i < length; i++)
		steps[i] = function_of(traces, span_cut(&names, ','));
	traces->steps += length;
	*ARRAY_PUSH(traces->training) =
	    (struct trace){steps, length, use_weight ? record_value(record, TAG_WEIGHT) : 1,
			   record_value(record, TAG_TIMES)};
	return true;
}

bool
traces_hold_out(struct traces *traces, uint64_t count, struct error *error)
{
	uint64_t all = 0;

	for (size_t i = 0; i < traces->training.len; i++)
		all = saturating_add(all, traces->training.items[i].times);
	if (count > 0 && count >= all) {
		error_expect_details(error, PROBLEM_TEST_TRACES, "%" PRIu64 " %" PRIu64, all,
				     count);
		return fail(error,
			    "the number of test traces must be smaller than the total number of "
			    "traces: expected fewer than %" PRIu64 ", found %" PRIu64,
			    all, count);
	}
	while (count > 0) {
		struct trace *last = &traces->training.items[traces->training.len - 1];
		struct trace *held = ARRAY_PUSH(traces->test);

		*held = *last;
		held->times = MIN(count, last->times);
		count -= held->times;
		last->times -= held->times;
		traces->training.len -= last->times == 0;
	}
	return true;
}

uint64_t
traces_fault_area(const struct traces *traces, const uint32_t *order, size_t count)
{
	/* Pages and traces are numbered from 1 here, so that 0 can mean none. */
	size_t *page_of = xcalloc(traces->names.len, sizeof *page_of);
	size_t *touched_by = xcalloc(count / PAGE_FUNCTIONS + 2, sizeof *touched_by);
	uint64_t total = 0;

	for (size_t i = 0; i < count; i++)
		page_of[order[i]] = i / PAGE_FUNCTIONS + 1;
	for (size_t number = 1; number <= traces->test.len; number++) {
		const struct trace *trace = &traces->test.items[number - 1];
		uint64_t faults = 0, area = 0;

		for (uint32_t i = 0; i < trace->length; i++) {
			size_t page = page_of[trace->steps[i]];

			if (page == 0)
				continue;
			faults += touched_by[page] != number;
			touched_by[page] = number;
			area += faults;
		}
		area = saturating_mul(area, saturating_mul(trace->weight, trace->times));
		total = saturating_add(total, area);
	}
	free(page_of);
	free(touched_by);
	return total;
}

void
traces_free(struct traces *traces)
{
	free(traces->training.items);
	free(traces->test.items);
	free(traces->names.items);
	map_free(&traces->by_spelling);
	map_free(&traces->by_id);
	arena_free(&traces->arena);
}
