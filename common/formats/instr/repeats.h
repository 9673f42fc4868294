/*
 * Adds up the functions that indexed files repeat, straight from their bytes. It learns the
 * functions of the first file, which is read as usual; in later files, one that has only counters,
 * and the same shape, never becomes a record.
 */
#ifndef FORMATS_INSTR_REPEATS_H
#define FORMATS_INSTR_REPEATS_H

#include "base/map.h"
#include "formats/disk-table.h"
#include "formats/import.h"

/* Starts zeroed. */
struct repeats {
	ARRAY(struct repeat) functions;
	ARRAY(uint64_t) sums;
	struct map by_id; /* made when a file first departs from the order */
	struct arena names;
	uint64_t flags; /* the first file's, with its version */
	size_t expected;
	enum { REPEATS_IDLE, REPEATS_LEARNING, REPEATS_ADDING } state;
};

/* Returns whether the functions of a file with this version word may be offered. */
bool repeats_begin(struct repeats *repeats, uint64_t flags);

/* Returns true if it has added the item; otherwise the caller reads it. */
bool repeats_take(struct repeats *repeats, const struct disk_item *item);

/* Puts what has been added, and frees it all. */
void repeats_finish(struct repeats *repeats, struct sink sink);

#endif
