/*
 * Checks an indexed file as if it were a raw profile, so that the files of one build add as arrays.
 * It holds a chunk of the file at a time, and takes only the usual kinds of file.
 */
#ifndef PRESUM_CHECK_INDEXED_H
#define PRESUM_CHECK_INDEXED_H

#include "formats/raw/worker.h"

/*
 * Returns a hash that is equal for indexed files that probably share a layout, or 0 for a file that
 * cannot be added as arrays.
 */
uint64_t indexed_header_hash(struct span head);

/* Checks the worker's input. With CHECK_DONE, its profile is pending. */
enum check_result check_indexed(struct raw_worker *worker, bool may_refuse);

#endif
