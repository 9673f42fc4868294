/*
 * LLVM's block of names: the plain size and the compressed size as ULEB128 numbers, then the names,
 * compressed with zlib. A compressed size of 0 means that they are stored as they are.
 */
#ifndef FORMATS_SHARED_NAME_BLOCK_H
#define FORMATS_SHARED_NAME_BLOCK_H

#include "base/buf.h"
#include "base/cursor.h"

#define NAME_SEPARATOR '\1'

struct name_block {
	uint64_t size;	    /* of the names when they are not compressed */
	struct span stored; /* the bytes in the file */
	bool is_compressed;
};

/* Reads one block, without decompressing it. */
bool read_name_block(struct cursor *c, struct name_block *block);

/* Appends a compressed block. joined holds the names, with NAME_SEPARATOR between them. */
void put_name_block(struct buf *out, struct span joined);

#endif
