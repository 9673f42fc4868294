/* The input as gzip data, and as a zlib stream after a size of two bytes. */
#include "codec/inflate.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span input = {(const char *)data, size};
	struct error error = {0};
	struct buf out = {0};

	gzip_inflate(&out, input, &error);
	buf_free(&out);
	error_clear(&error);
	if (size >= 2)
		zlib_inflate(&out, span_after(input, 2), load_le16(data), &error);
	buf_free(&out);
	return 0;
}
