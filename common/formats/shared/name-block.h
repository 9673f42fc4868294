/* LLVM's block of names: its plain size, its compressed size, and then the names under zlib. */
#ifndef FORMATS_SHARED_NAME_BLOCK_H
#define FORMATS_SHARED_NAME_BLOCK_H

#include "base/buf.h"

/* joined holds the names, with the byte 1 between them. */
void put_name_block(struct buf *out, struct span joined);

#endif
