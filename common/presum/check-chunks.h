/*
 * Checks a file of a known binary without holding all of it. Each chunk is hashed, and its nonzero
 * counters are copied out, while it is still in the processor's cache. Only the usual kinds of file
 * are taken. After any result but CHECK_DONE, clear the worker, ignore the error, and read the file
 * again from its start.
 */
#ifndef PRESUM_CHECK_CHUNKS_H
#define PRESUM_CHECK_CHUNKS_H

#include "presum/worker.h"

/*
 * Checks all the profiles of a raw file. The result is CHECK_NEW_BINARY if no known binary has a
 * profile's header hash.
 */
enum check_result check_raw_chunks(struct presum_worker *worker, const struct import *import);

/*
 * Returns a hash that is equal for indexed files that probably share a layout, or 0 for a file that
 * cannot be checked in chunks.
 */
uint64_t indexed_header_hash(struct span head);

/*
 * Checks an indexed file as if it were a raw profile. It builds a layout if expects_new is set or
 * no binary has the file's header hash. Otherwise a new layout gives CHECK_NEW_BINARY.
 */
enum check_result check_indexed_chunks(struct presum_worker *worker, const struct import *import,
				       bool expects_new, bool may_refuse);

#endif
