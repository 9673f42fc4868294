#include "formats/raw/gist.h"

static inline uint64_t
fill_patch(struct patch *patch, const char *counters, size_t count, size_t at)
{
	uint64_t bits = 0;

	patch->at = at;
	for (size_t i = 0; i < PATCH_COUNTERS; i++)
		bits |= patch->counts[i] = i < count ? load_le64(counters + i * 8) : 0;
	return bits;
}

/* Each patch is written, and kept only if it counts: a branch would often be mispredicted. */
uint64_t
patches_add(patch_list *patches, struct span counters, size_t at)
{
	const size_t count = counters.len / 8, whole = count - count % PATCH_COUNTERS;
	uint64_t all = 0, bits;

	ARRAY_RESERVE(*patches, patches->len + count / PATCH_COUNTERS + 1);

	struct patch *to = patches->items + patches->len;

	for (size_t i = 0; i < whole; i += PATCH_COUNTERS) {
		all |= bits = fill_patch(to, counters.ptr + i * 8, PATCH_COUNTERS, at + i);
		to += bits != 0;
	}
	all |= bits = fill_patch(to, counters.ptr + whole * 8, count - whole, at + whole);
	patches->len = (size_t)(to - patches->items) + (bits != 0);
	return all;
}
