/*
 * The data access profile in a version 4 heap section: how often each variable and string literal
 * was accessed, and which are known to be cold.
 */
#ifndef FORMATS_HEAP_DATA_ACCESS_H
#define FORMATS_HEAP_DATA_ACCESS_H

#include "base/cursor.h"
#include "heap/heap.h"

bool data_access_read(struct heap *heap, struct cursor *c);
bool data_access_write(const struct heap *heap, struct buf *file, struct error *error);

#endif
