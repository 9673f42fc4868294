/* The running sum: arrays of counters in memory, saved to the spool as streams. */
#ifndef PROF_RUN_TALLY_H
#define PROF_RUN_TALLY_H

#include "presum/presum.h"
#include "spool.h"

/* A raw file that has been moved out of its process's directory. */
struct raw_file {
	uint64_t pid, serial;
	uint64_t run; /* the same for the files that one process wrote, a file for each module */
	uint64_t size;
	int fd; /* while it is locked */
	uint64_t emptied_at;
};

struct tally {
	struct spool *spool;
	struct presum *presum;
	struct buf file;
	bool is_continuous;
	bool has_earlier; /* some sums were dropped, and are in a stream of their own */
	uint64_t saved_bytes;
};

void tally_init(struct tally *tally, struct spool *spool, const struct read_options *options,
		bool is_continuous);

/*
 * Adds all of a process's raw files, or nothing. They come together because a call in one module
 * may have its target in another. The files stay open, because closing one would unlock it.
 */
bool tally_add(struct tally *tally, const struct raw_file *files, size_t count,
	       struct error *error);

/* Saves the sums as the spool's new sum. That deletes the raw files that the old one held. */
bool tally_save(struct tally *tally, struct error *error);

/* Writes what was saved as a canonical stream, and leaves the output to be committed. */
bool tally_write(struct tally *tally, struct output *out, struct error *error);

void tally_free(struct tally *tally);

#endif
