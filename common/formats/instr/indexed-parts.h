/*
 * Decodes the parts of an indexed file without making records of them. Both indexed-read.c and
 * presum/ build on this.
 */
#ifndef FORMATS_INSTR_INDEXED_PARTS_H
#define FORMATS_INSTR_INDEXED_PARTS_H

#include <inttypes.h>

#include "base/bounds.h"
#include "formats/instr/indexed.h"

/* The header and the summaries, which come before the functions. */
struct indexed_head {
	unsigned version;
	uint64_t flags; /* the whole version word, whose low half is the version */
	uint64_t offsets[PARTS];
	/* the plain summary, then the context-sensitive one */
	uint64_t summaries[2][SUMMARY_FIELDS];
};

bool indexed_read_head(struct cursor *file, struct indexed_head *head);

/* Returns a cursor over a section that starts with its size. Offset 0 gives an empty one. */
struct cursor indexed_sized_part(const struct cursor *file, uint64_t offset, const char *section);

/* One function, as spans of the file's bytes. */
struct stored_function {
	uint64_t hash;
	struct span counters; /* 8 bytes for each counter */
	struct span bitmap;
	size_t bitmap_stride; /* before version 14, each byte of a bitmap takes a word */
	struct span uniformity;
};

/* Takes a length, that many bytes, and their padding. */
static inline struct span
take_packed_bytes(struct cursor *c, const char *what)
{
	const struct span bytes = cur_span(c, cur_backed(c, cur_u64(c), 1, what));

	cur_take(c, padding8(bytes.len));
	return bytes;
}

/* Reads one function up to its value data, and leaves the cursor there. */
static inline bool
indexed_take_function(struct cursor *c, unsigned version, struct stored_function *f)
{
	*f = (struct stored_function){.hash = cur_u64(c), .bitmap = SPAN(""), .bitmap_stride = 1};

	const uint64_t count = version >= INDEXED_MANY_HASHES ? cur_u64(c) : cur_left(c) / 8;

	if (count == 0 || count > LIMIT_COUNTERS)
		return cur_fail(c, "expected from 1 to %" PRIu32 " counters, found %" PRIu64,
				LIMIT_COUNTERS, count);
	f->counters = cur_span(c, count * 8);
	if (version >= INDEXED_UNIFORMITY) {
		f->bitmap = take_packed_bytes(c, "bitmap bytes");
		f->uniformity = take_packed_bytes(c, "uniformity bytes");
	} else if (version >= INDEXED_BITMAPS) {
		f->bitmap = cur_span(c, (uint64_t)cur_backed(c, cur_u64(c), 8, "bitmap bytes") * 8);
		f->bitmap_stride = 8;
	}
	return cur_ok(c);
}

/* Appends the function's bitmap, without the padding that older versions give each byte. */
static inline void
stored_bitmap_put(struct buf *bytes, const struct stored_function *f)
{
	for (size_t at = 0; at < f->bitmap.len; at += f->bitmap_stride)
		buf_putc(bytes, f->bitmap.ptr[at]);
}

#endif
