#include "presum/gist.h"

static inline uint64_t
fill_patch(struct patch *patch, const char *counters)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < PATCH_COUNTERS; i++)
		bits |= patch->counts[i] = load_le64(counters + i * 8);
	return bits;
}

/* With from 1 to PATCH_COUNTERS of them, and zeros after. */
static inline uint64_t
fill_last_patch(struct patch *patch, const char *counters, size_t count)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < PATCH_COUNTERS; i++)
		bits |= patch->counts[i] =
		    load_le64(counters + MIN(i, count - 1) * 8) & (0 - (uint64_t)(i < count));
	return bits;
}

/* Each patch is written, and kept only if it counts: a branch would often be mispredicted. */
uint64_t
patches_add(patch_list *patches, struct span counters, size_t at)
{
	const size_t count = counters.len / 8;
	uint64_t all = 0, bits;
	size_t done = 0;

	if (count == 0)
		return 0;
	ARRAY_RESERVE(*patches, patches->len + count / PATCH_COUNTERS + 1);

	struct patch *to = patches->items + patches->len;

	for (; count - done > PATCH_COUNTERS; done += PATCH_COUNTERS) {
		to->at = at + done;
		all |= bits = fill_patch(to, counters.ptr + done * 8);
		to += bits != 0;
	}
	to->at = at + done;
	bits = fill_last_patch(to, counters.ptr + done * 8, count - done);
	patches->len = (size_t)(to - patches->items) + (bits != 0);
	return all | bits;
}
