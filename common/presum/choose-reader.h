/*
 * Chooses whether a file is checked in chunks or whole, and falls back from the one to the other.
 */
#ifndef PRESUM_CHOOSE_READER_H
#define PRESUM_CHOOSE_READER_H

#include "presum/worker.h"

struct file_check {
	struct presum_worker *worker;
	const struct import *import;
	const char *path;
	const char *previous_path, *next_path; /* its neighbours, if they are regular files */
	pthread_mutex_t *new_binary_lock;      /* held while the first file of a binary is read */
	bool may_refuse;		       /* see binary_set_find */

	/* Set if a large file had to be read whole. The caller then frees the buffer, since the
	 * binary's later files are read in chunks. */
	bool was_read_whole;
};

/*
 * Opens the file in the import's source, and checks it. With CHECK_DONE, all of its profiles are
 * pending in the worker.
 */
enum check_result choose_reader(struct file_check *check);

#endif
