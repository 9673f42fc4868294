/* Counts a heap profile's contexts, and finds the largest cold and warm ones. */
#include "heap/summary.h"

#include "heap/verdict.h"

static void
count_context(const struct heap_context *context, uint64_t figures[HEAP_FIGURES])
{
	static const struct heap_thresholds defaults = HEAP_THRESHOLDS_DEFAULT;
	const bool cold = heap_judge(context->numbers, context->count, &defaults) == VERDICT_COLD;
	uint64_t *most = &figures[cold ? HEAP_MOST_COLD_BYTES : HEAP_MOST_WARM_BYTES];

	figures[HEAP_CONTEXTS]++;
	figures[HEAP_COLD_CONTEXTS] += cold;
	*most = MAX(*most, heap_number(context, BLOCK_BYTES));
}

void
heap_summarize(const struct heap *heap, uint64_t figures[HEAP_FIGURES])
{
	bool *seen = xcalloc(heap->stack_count, sizeof *seen);

	memset(figures, 0, HEAP_FIGURES * sizeof *figures);
	for (size_t i = 0; i < heap->listed.len; i++) {
		const struct heap_function *function = heap->listed.items[i];

		for (size_t j = 0; j < function->contexts.len; j++) {
			const struct heap_context *context = &function->contexts.items[j];

			if (!seen[context->stack->index])
				count_context(context, figures);
			seen[context->stack->index] = true;
		}
	}
	free(seen);
}
