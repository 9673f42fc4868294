#include "formats/raw/emit.h"

#include "base/sort.h"
#include "profile/sum.h"

static int
by_site(const void *a, const void *b)
{
	return raw_site_compare(*(struct raw_value *const *)a, *(struct raw_value *const *)b);
}

static int
by_value(const void *a, const void *b)
{
	return raw_value_compare(*(struct raw_value *const *)a, *(struct raw_value *const *)b);
}

/*
 * Sorts the values by function and site. Within a site, a single profile keeps its own order. A sum
 * is sorted by value, as in LLVM, so that it does not depend on the threads. Returns where each
 * function's values start, and after those, where the last end.
 */
static size_t *
sort_values(struct raw_sums *sums, size_t functions)
{
	struct raw_value **values = sums->values.items;
	const size_t count = sums->values.len;
	struct keyed *keyed = xmalloc_array(count, sizeof *keyed);
	size_t *starts = xcalloc(functions + 1, sizeof *starts);

	for (size_t i = 0; i < count; i++)
		keyed[i] = (struct keyed){values[i]->function, values[i]};
	sort_keyed(keyed, count);
	for (size_t function = 0, end = 0; count && function < functions;
	     starts[++function] = end) {
		for (; end < count && keyed[end].key == function; end++)
			values[end] = keyed[end].item;
		if (end - starts[function] > 1)
			sort_stable(values + starts[function], end - starts[function],
				    sizeof *values, sums->profiles == 1 ? by_site : by_value);
	}
	free(keyed);
	return starts;
}

/* Returns the sums of a function's counters, with any timestamp first. */
static const uint64_t *
counters_of(const struct raw_function *f, const struct raw_sums *sums,
	    const struct raw_layout *layout)
{
	return sums->counters +
	       (size_t)(layout->counter_size == 1 ? f->counters_at : f->counters_at / 8);
}

static void
fill_function(struct function *to, const struct raw_function *from, const struct raw_sums *sums,
	      const struct raw_layout *layout)
{
	const uint32_t skipped = raw_timestamp_counters(layout->flags);

	to->name = from->name;
	to->hash = from->hash;
	to->counts.len = from->ncounters - skipped;
	ARRAY_RESERVE(to->counts, to->counts.len);
	memcpy(to->counts.items, counters_of(from, sums, layout) + skipped,
	       to->counts.len * sizeof *sums->counters);
	buf_put(&to->bitmap,
		(struct span){(char *)sums->bitmaps + from->bitmap_at, from->bitmap_size});
	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		to->sites[kind] = from->sites[kind];
}

static bool
is_saturated(const struct function *function, const struct raw_sums *sums)
{
	for (size_t i = 0; sums->bound > COUNTER_MAX && i < function->counts.len; i++)
		if (function->counts.items[i] == COUNTER_MAX)
			return true;
	for (size_t i = 0; sums->profiles > 1 && i < function->values.len; i++)
		if (function->values.items[i].count == UINT64_MAX)
			return true;
	return false;
}

typedef ARRAY(struct raw_function *) function_list;

/* Prefetches for later functions, because in sorted order their data is scattered in memory. */
static void
look_ahead(const function_list *list, size_t at, const struct raw_sums *sums,
	   const struct raw_layout *layout)
{
	if (at + FAR_AHEAD >= list->len)
		return;

	const struct raw_function *soon = list->items[at + LOOK_AHEAD];

	prefetch_bytes(list->items[at + FAR_AHEAD], sizeof *soon);
	prefetch_bytes(soon->name.ptr, soon->name.len);
	prefetch_bytes(counters_of(soon, sums, layout), soon->ncounters * sizeof *sums->counters);
}

static void
emit_functions(const function_list *list, struct raw_sums *sums, const struct raw_layout *layout,
	       const struct import *import)
{
	const struct type type = type_of_flags(layout->flags);
	struct recurring overflows = OVERFLOW_WARNINGS;
	struct function function = {0};
	size_t *value_starts = sort_values(sums, layout->functions.len);

	for (size_t i = 0; i < list->len; i++) {
		const struct raw_function *f = list->items[i];
		const size_t *start = &value_starts[f - layout->functions.items];

		look_ahead(list, i, sums, layout);
		function_clear(&function);
		fill_function(&function, f, sums, layout);
		if (f->sites[VALUE_ICALL] || f->sites[VALUE_MEMOP] || f->sites[VALUE_VTABLE])
			for (size_t at = start[0]; at < start[1]; at++)
				*ARRAY_PUSH(function.values) = sums->values.items[at]->value;
		if (is_saturated(&function, sums))
			warn_recurring(&overflows, "%s: %.*s: counter overflow",
				       import->source->name, SPAN_BRIEF(function.name));
		function_emit(&function, type, import);
	}
	if (function.any_cs)
		import_stray_cs(import, layout->flags);
	recurring_finish(&overflows);
	function_free(&function);
	free(value_starts);
}

/* Orders the records of one name as the canonical stream does: type cs first, then by hash. */
static int
by_key(const void *left, const void *right)
{
	const uint64_t a = (*(struct raw_function *const *)left)->hash;
	const uint64_t b = (*(struct raw_function *const *)right)->hash;

	return (a ^ b) & HASH_CS_BIT ? COMPARE(b & HASH_CS_BIT, a & HASH_CS_BIT) : COMPARE(a, b);
}

/* Sorts by name, and then each run of equal names by key. Their MD5s show the runs cheaply. */
static void
sort_functions(function_list *list)
{
	sort_by_text((void **)list->items, list->len);
	for (size_t start = 0, end = 0; start < list->len; start = end) {
		PREFETCH(&list->items[MIN(start + FAR_AHEAD, list->len - 1)]->id);
		while (end < list->len && list->items[end]->id == list->items[start]->id)
			end++;
		if (end - start > 1)
			sort_stable(list->items + start, end - start, sizeof *list->items, by_key);
	}
}

static bool
has_run(const struct raw_function *function, const struct raw_sums *sums,
	const struct raw_layout *layout)
{
	const uint64_t *counters = counters_of(function, sums, layout);

	for (uint32_t i = raw_timestamp_counters(layout->flags); i < function->ncounters; i++)
		if (counters[i])
			return true;
	return false;
}

void
raw_sums_emit(struct raw_sums *sums, const struct raw_layout *layout, enum emit_order order,
	      const struct import *import)
{
	function_list list = {0};

	ARRAY_RESERVE(list, layout->functions.len);
	for (size_t i = 0; i < layout->functions.len; i++)
		if (raw_function_counts(&layout->functions.items[i]) &&
		    (order != EMIT_WHAT_RAN || has_run(&layout->functions.items[i], sums, layout)))
			*ARRAY_PUSH(list) = &layout->functions.items[i];
	if (order == EMIT_SORTED)
		sort_functions(&list);
	else
		import_flags(import, layout->flags, layout->origin);
	for (size_t i = 0; i < layout->binary_ids.len; i++)
		import_binary_id(import, layout->binary_ids.items[i]);
	if (order == EMIT_SORTED)
		import_flags(import, layout->flags, layout->origin);
	import_vtable_names(import, &layout->vtable_names, order == EMIT_SORTED);
	emit_functions(&list, sums, layout, import);
	free(list.items);
}
