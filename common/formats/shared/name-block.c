#include "formats/shared/name-block.h"

#include "codec/deflate.h"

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
