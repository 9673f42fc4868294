/* Compression of whole buffers. The bytes are the same on every machine. */
#ifndef CODEC_DEFLATE_H
#define CODEC_DEFLATE_H

#include "base/buf.h"

/* These append to out. */
void zlib_deflate(struct buf *out, struct span data);
void gzip_deflate(struct buf *out, struct span data);

/* Several times as fast, and less thorough, for a file that will be read once and removed. */
void gzip_deflate_quickly(struct buf *out, struct span data);

#endif
