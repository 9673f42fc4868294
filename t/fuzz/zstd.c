/* The input as a zstd stream that arrives in two pieces. */
#include "codec/zstd.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	enum { MOST_OUTPUT = 1 << 20 };
	const struct span input = {(const char *)data, size};
	const struct span pieces[] = {{input.ptr, size / 2}, span_after(input, size / 2)};
	struct zstd *z = zstd_new();
	struct error error = {0};
	size_t total = 0;

	for (size_t i = 0; i < COUNT_OF(pieces); i++) {
		zstd_feed(z, pieces[i]);
		for (struct span block; total < MOST_OUTPUT && zstd_next(z, &block, &error);)
			total += block.len;
	}
	zstd_free(z);
	return 0;
}
