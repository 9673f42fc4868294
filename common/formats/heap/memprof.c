/* The numbers of a MemInfoBlock, and the helpers that all the heap formats use. */
#include "formats/heap/memprof.h"

#include <inttypes.h>

#include "base/bounds.h"

const char *const heap_schema_words[] = {"auto", "brief", "full", NULL};

const struct block_field block_fields[] = {
    {"AllocCount", 4, BLOCK_ALLOCATIONS},
    {"TotalAccessCount", 8, BLOCK_ACCESSES},
    {"MinAccessCount", 8, BLOCK_MIN_ACCESSES},
    {"MaxAccessCount", 8, BLOCK_MAX_ACCESSES},
    {"TotalSize", 8, BLOCK_BYTES},
    {"MinSize", 4, BLOCK_MIN_BYTES},
    {"MaxSize", 4, BLOCK_MAX_BYTES},
    {"AllocTimestamp", 4, BLOCK_ALLOCATED_AT},
    {"DeallocTimestamp", 4, BLOCK_FREED_AT},
    {"TotalLifetime", 8, BLOCK_LIFETIME},
    {"MinLifetime", 4, BLOCK_MIN_LIFETIME},
    {"MaxLifetime", 4, BLOCK_MAX_LIFETIME},
    {"AllocCpuId", 4, BLOCK_ALLOCATING_CPU},
    {"DeallocCpuId", 4, BLOCK_FREEING_CPU},
    {"NumMigratedCpu", 4, BLOCK_MIGRATIONS},
    {"NumLifetimeOverlaps", 4, BLOCK_OVERLAPS},
    {"NumSameAllocCpu", 4, BLOCK_SAME_ALLOCATING_CPU},
    {"NumSameDeallocCpu", 4, BLOCK_SAME_FREEING_CPU},
    {"DataTypeId", 8, BLOCK_DATA_TYPE},
    {"TotalAccessDensity", 8, BLOCK_DENSITY},
    {"MinAccessDensity", 4, BLOCK_MIN_DENSITY},
    {"MaxAccessDensity", 4, BLOCK_MAX_DENSITY},
    {"TotalLifetimeAccessDensity", 8, BLOCK_LIFETIME_DENSITY},
    {"MinLifetimeAccessDensity", 4, BLOCK_MIN_LIFETIME_DENSITY},
    {"MaxLifetimeAccessDensity", 4, BLOCK_MAX_LIFETIME_DENSITY},
    {"AccessHistogramSize", 4, BLOCK_HISTOGRAM_SIZE},
    {"AccessHistogram", 8, BLOCK_HISTOGRAM_ADDRESS},
};
_Static_assert(COUNT_OF(block_fields) == BLOCK_FULL, "every number of a block needs a row");

/* Strips a suffix such as ".llvm." and what follows it, if it holds the name's last dot. */
static struct span
without_suffix(struct span name, struct span suffix)
{
	const size_t dot = span_find_last(name, '.');

	if (dot == SPAN_ABSENT || dot + 1 < suffix.len ||
	    !span_starts(span_after(name, dot + 1 - suffix.len), suffix))
		return name;
	return (struct span){name.ptr, dot + 1 - suffix.len};
}

struct span
heap_strip_function_name(struct span raw)
{
	return without_suffix(without_suffix(raw, SPAN(".llvm.")), SPAN(".part."));
}

struct span
heap_strip_variable_name(struct span raw)
{
	const struct span unique = SPAN(".__uniq.");
	const size_t found = span_find(raw, unique);
	const size_t start = found == SPAN_ABSENT ? 0 : found + unique.len;
	const size_t dot = span_find(span_after(raw, start), SPAN("."));

	return dot == SPAN_ABSENT || start + dot == 0 ? raw : (struct span){raw.ptr, start + dot};
}

struct heap_emitter
heap_begin_import(const struct import *import, unsigned llvm, const char *const *flags)
{
	const bool ordered = import->options->heap.ordered;

	import_format(import, (struct type){.kind = KIND_HEAP}, llvm, flags);
	return (struct heap_emitter){.sink = import->sink,
				     .ordered = ordered || import->options->each,
				     .input = ordered ? (*import->heap_inputs)++ : 0,
				     .overflows.what = "overflows"};
}

bool
heap_check_depth(uint64_t depth, struct error *error)
{
	return (depth >= 1 && depth <= LIMIT_NESTING) ||
	       fail(error, "expected a call stack of 1 to %" PRIu32 " frames, found %" PRIu64,
		    LIMIT_NESTING, depth);
}

void
heap_warn_of_histograms(const struct heap *heap, const char *format)
{
	for (size_t i = 0; i < heap->listed.len; i++) {
		const struct heap_function *function = heap->listed.items[i];

		for (size_t j = 0; j < function->contexts.len; j++) {
			if (function->contexts.items[j].count > BLOCK_FULL) {
				warn("%s cannot hold access histograms; they are left out", format);
				return;
			}
		}
	}
}

bool
note_skip_word(struct span *note, const char *word)
{
	struct span rest = *note;

	if (!span_is(span_cut_word(&rest), word))
		return false;
	*note = rest;
	return true;
}
