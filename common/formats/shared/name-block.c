/* Reads and writes LLVM's blocks of names. */
#include "formats/shared/name-block.h"

#include "codec/deflate.h"

bool
read_name_block(struct cursor *c, struct name_block *block)
{
	block->size = cur_uleb(c);

	const uint64_t compressed_size = cur_uleb(c);

	block->is_compressed = compressed_size != 0;
	block->stored = cur_span(c, compressed_size ? compressed_size : block->size);
	return cur_ok(c);
}

void
put_name_block(struct buf *out, struct span joined)
{
	struct buf compressed = {0};

	zlib_deflate(&compressed, joined);
	buf_uleb(out, joined.len);
	buf_uleb(out, compressed.len);
	buf_put(out, buf_view(&compressed));
	buf_free(&compressed);
}
