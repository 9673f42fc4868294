/* Reads the zlib and gzip wrappers around deflate data. */
#include "codec/inflate.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "codec/checksum.h"
#include "codec/inflate-blocks.h"

enum {
	METHOD_DEFLATE = 8,
	RATIO_MAX = 1032, /* the best compression: a match of 258 bytes in two bits */
	ZLIB_HAS_DICTIONARY = 0x20,
};

enum gzip_flag {
	GZIP_HAS_HEADER_CRC = 2,
	GZIP_HAS_EXTRA = 4,
	GZIP_HAS_NAME = 8,
	GZIP_HAS_COMMENT = 16,
	GZIP_RESERVED = 0xe0,
};

static bool
expect_u32(struct cursor *in, uint32_t computed, const char *what)
{
	struct cursor before = *in;
	uint32_t stored = cur_u32(in);

	if (stored != computed)
		cur_error(&before,
			  "expected the %s of the data, 0x%08" PRIx32 ", found 0x%08" PRIx32, what,
			  computed, stored);
	return cur_ok(in);
}

static bool
read_zlib_header(struct cursor *in)
{
	struct cursor before = *in;
	unsigned header = cur_u16(in);

	if ((header >> 8 & 0x8f) != METHOD_DEFLATE || header % 31 || header & ZLIB_HAS_DICTIONARY)
		cur_error(&before, "expected a zlib header, found 0x%04x", header);
	return cur_ok(in);
}

static bool
read_zlib_stream(struct buf *out, struct cursor *in, size_t size)
{
	size_t start = out->len;

	if (!read_zlib_header(in) || !inflate_blocks(out, in, size, size))
		return false;

	struct span data = span_after(buf_view(out), start);

	if (data.len != size)
		return cur_fail(in, "expected %zu bytes when inflated, found %zu", size, data.len);
	return expect_u32(in, checksum_adler32(data), "checksum");
}

bool
zlib_inflate(struct buf *out, struct span stream, uint64_t size, struct error *error)
{
	struct cursor in = cur_over(stream, "zlib stream", error);
	uint64_t most = MIN(saturating_mul(stream.len, RATIO_MAX), LIMIT_INFLATED);
	size_t start = out->len;

	in.big_endian = true;
	if (size > most)
		return cur_fail(&in,
				"expected %zu bytes to inflate to at most %" PRIu64
				", found a size of %" PRIu64,
				stream.len, most, size);
	if (read_zlib_stream(out, &in, (size_t)size))
		return true;
	error->problem = PROBLEM_UNCOMPRESS;
	out->len = start;
	return false;
}

static bool
read_gzip_header(struct cursor *in)
{
	struct cursor before = *in;
	uint32_t head = swap32(cur_u32(in)), flags = head & 0xff;

	if (head >> 8 != (0x1f8b00 | METHOD_DEFLATE) || flags & GZIP_RESERVED)
		return cur_fail(&before, "expected a gzip header, found 0x%08" PRIx32, head);
	cur_take(in, 6); /* time, level and system */
	if (flags & GZIP_HAS_EXTRA)
		cur_take(in, cur_u16(in));
	if (flags & GZIP_HAS_NAME)
		cur_string(in);
	if (flags & GZIP_HAS_COMMENT)
		cur_string(in);
	if (flags & GZIP_HAS_HEADER_CRC)
		cur_u16(in);
	return cur_ok(in);
}

static bool
read_gzip_member(struct buf *out, struct cursor *in, size_t limit)
{
	size_t start = out->len;

	if (!read_gzip_header(in) || !inflate_blocks(out, in, 0, limit))
		return false;

	struct span data = span_after(buf_view(out), start);

	return expect_u32(in, checksum_crc32(data), "checksum") &&
	       expect_u32(in, (uint32_t)data.len, "length");
}

bool
gzip_inflate(struct buf *out, struct span file, struct error *error)
{
	struct cursor in = cur_over(file, "gzip data", error);
	size_t start = out->len;

	do {
		if (!read_gzip_member(out, &in, LIMIT_INFLATED - (out->len - start))) {
			if (out->len - start > LIMIT_INFLATED) {
				error_clear(error);
				error_expect_elsewhere(error);
				error_set(error,
					  "it inflates to more than the limit of %" PRIu32
					  " bytes; pipe it through gzip -dc",
					  LIMIT_INFLATED);
			}
			out->len = start;
			return false;
		}
	} while (cur_more(&in));
	return true;
}
