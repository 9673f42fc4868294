/*
 * Decides when a raw file is finished, and moves it through the spool into the sum.
 *
 * Each process writes PID/%m.profraw. Because of %m, the profile runtime makes the directory at
 * start-up, and at exit locks the file and adds to what it holds. Processes that share an id (by
 * fork, reuse or namespaces) therefore do not overwrite each other, and the id is only a hint of
 * when to look. A finished file is renamed, so that no new writer can open it, and waits for the
 * next batch.
 *
 * Summing a batch means locking the waiting files, adding them up, saving the sum, and emptying
 * them. They are deleted only much later, because a writer may have had one open all along: it then
 * finds the file empty, and fills it again. Such a writer waits for our lock, and the command may
 * wait for the writer. To avoid a deadlock, no lock is kept after a batch, and a batch never waits
 * for another process.
 */
#ifndef PROF_RUN_COLLECTOR_H
#define PROF_RUN_COLLECTOR_H

#include "base/map.h"
#include "tally.h"

#define PATTERN_AT_EXIT SPOOL_NEW "/%p/%m.profraw"
/*
 * In continuous mode nothing shows when a file is no longer mapped. So each module has one file,
 * which is read at the end.
 */
#define PATTERN_CONTINUOUS SPOOL_NEW "/%c%m.profraw"

typedef ARRAY(struct raw_file) raw_file_list;

/* Start with a zeroed struct, and set the first two members. */
struct collector {
	struct tally *tally;
	uint64_t batch_bytes; /* sum the waiting files once they take this many bytes */
	struct error error;   /* once it is set, files are left where they are */

	struct map processes; /* by id */
	struct arena arena;
	raw_file_list waiting, added, emptied, unreadable;
	uint64_t serial;
	size_t max_locked; /* each locked file takes a descriptor */

	uint64_t files, bad_files;
	uint64_t silent;  /* processes that ended without writing */
	uint64_t running; /* live processes that had not yet written, at the last step */
	bool was_full;	  /* the spool's file system was seen to have no room */
};

/* Returns the time on a monotonic clock. */
uint64_t milliseconds(void);

/* Works out how many files a batch may have open. Fails if the limit on descriptors is too low. */
bool collector_start(struct collector *collector, struct error *error);

/* Takes finished files, and sums a batch if one is due. Otherwise it sleeps for a moment. */
void collector_step(struct collector *collector);

/* Whether a process is known to have more to write. */
bool collector_expects_more(const struct collector *collector);

/* Adds every remaining file, reports those that cannot be read, and saves the sum. */
bool collector_finish(struct collector *collector);

void collector_free(struct collector *collector);

#endif
