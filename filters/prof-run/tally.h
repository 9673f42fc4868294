/* The running sum: arrays of counters in memory, saved to the spool as streams. */
#ifndef PROF_RUN_TALLY_H
#define PROF_RUN_TALLY_H

#include "presum/fold.h"
#include "spool.h"

/* Must not move once it is initialised. */
struct tally {
	struct spool *spool;
	const struct read_options *options;
	struct groups groups;
	struct folder folder;
	struct buf file;
	struct buf traces; /* as lines */
	bool has_earlier;  /* groups have been dropped, and are in a stream of their own */
	uint64_t saved_bytes;
};

void tally_init(struct tally *tally, struct spool *spool, const struct read_options *options);

/* Adds all of a raw file, or nothing. It stays open, since a close would end its lock. */
bool tally_add(struct tally *tally, int fd, struct error *error);

/* Replaces the spool's sum, and so deletes the files that were moved there. */
bool tally_save(struct tally *tally, struct error *error);

/* Writes what was saved as a canonical stream, and leaves the output to be committed. */
bool tally_write(struct tally *tally, struct output *out, struct error *error);

void tally_free(struct tally *tally);

#endif
