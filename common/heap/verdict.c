/* Applies clang's thresholds to the mean lifetime and access density of a context. */
#include "heap/verdict.h"

#include "stream/schema.h"

/* The arithmetic is in float, as clang's is, so that a mean right at a threshold falls alike. */
enum heap_verdict
heap_judge(const uint64_t *numbers, uint32_t count, const struct heap_thresholds *thresholds)
{
	uint64_t brief[BLOCK_BRIEF] = {0};

	for (uint32_t i = 0; i < count && i < BLOCK_BRIEF; i++)
		brief[i] = numbers[i];
	if (brief[BLOCK_ALLOCATIONS] == 0)
		return VERDICT_NOT_COLD;

	const float allocations = (float)brief[BLOCK_ALLOCATIONS];
	const float lifetime = (float)brief[BLOCK_LIFETIME] / allocations;
	const float stored_density = (float)brief[BLOCK_LIFETIME_DENSITY] / allocations;
	const float density = stored_density / (float)DENSITY_UNITS_IN_ONE;

	if (density < (float)thresholds->cold_density &&
	    lifetime >= (float)(thresholds->cold_seconds * (double)LIFETIME_UNITS_IN_SECOND))
		return VERDICT_COLD;
	return thresholds->has_hot_verdicts && density > (float)thresholds->hot_density
		   ? VERDICT_HOT
		   : VERDICT_NOT_COLD;
}
