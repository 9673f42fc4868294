/* The parts of an indexed file as they are stored, for its reader and for a skim. */
#ifndef FORMATS_INSTR_INDEXED_PARTS_H
#define FORMATS_INSTR_INDEXED_PARTS_H

#include <inttypes.h>

#include "base/bounds.h"
#include "formats/instr/indexed.h"

/* All that precedes the functions. */
struct indexed_head {
	unsigned version;
	uint64_t flags; /* with the version */
	uint64_t offsets[PARTS];
	uint64_t summaries[2][SUMMARY_FIELDS]; /* plain and CS */
};

bool indexed_read_head(struct cursor *file, struct indexed_head *head);

/* A cursor over a section that starts with its size; empty for the offset 0. */
struct cursor indexed_sized_part(const struct cursor *file, uint64_t offset, const char *section);

struct stored_function {
	uint64_t hash;
	struct span counters, bitmap; /* a word for each counter, and for each byte */
};

/* Takes a function as far as its values. */
static inline bool
indexed_take_function(struct cursor *c, unsigned version, struct stored_function *f)
{
	f->hash = cur_u64(c);

	const uint64_t count = version >= INDEXED_MANY_HASHES ? cur_u64(c) : cur_left(c) / 8;

	if (count == 0 || count > LIMIT_COUNTERS)
		return cur_fail(c, "expected from 1 to %" PRIu32 " counters, found %" PRIu64,
				LIMIT_COUNTERS, count);
	f->counters = cur_span(c, count * 8);

	const uint64_t bytes = version >= INDEXED_BITMAPS ? cur_u64(c) : 0;

	f->bitmap =
	    bytes ? cur_span(c, (uint64_t)cur_backed(c, bytes, 8, "bitmap bytes") * 8) : SPAN("");
	return cur_ok(c);
}

/* Whether an item is, as most are, one function with no bitmap and no values. From version 3 on. */
static inline bool
indexed_is_plain_function(struct span data, unsigned version, struct stored_function *f)
{
	const size_t tail = version >= INDEXED_BITMAPS ? 16 : 8;

	if (data.len < 24 + tail)
		return false;

	const char *end = data.ptr + data.len;
	const uint64_t count = load_le64(data.ptr + 8);

	*f = (struct stored_function){load_le64(data.ptr), span_between(data.ptr + 16, end - tail),
				      SPAN("")};
	return count <= LIMIT_COUNTERS && count * 8 == f->counters.len && load_le64(end - 8) == 8 &&
	       (tail == 8 || load_le64(end - 16) == 0);
}

static inline void
stored_bitmap_put(struct buf *bytes, struct span bitmap)
{
	for (size_t at = 0; at < bitmap.len; at += 8)
		buf_putc(bytes, bitmap.ptr[at]);
}

#endif
