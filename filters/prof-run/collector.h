/*
 * Decides when a file is finished, and takes it through the spool.
 *
 * Each process writes PID/%m.profraw. For %m the runtime makes the directory at start-up, and at
 * exit locks the file and adds to what it holds, without ever emptying it. So processes that share
 * an id (by fork, reuse or namespaces) do each other no harm, and an id is only a hint of when to
 * look. A finished file is renamed, so that no more writers can open it, and waits for a fold.
 *
 * A fold locks the waiting files, adds them up, saves the sum and empties them. They are deleted
 * only much later: a writer that had one open all along finds it empty and fills it afresh. Such a
 * writer waits for our lock, and the command may wait for the writer. So no lock outlasts a fold,
 * and a fold never waits for another process.
 */
#ifndef PROF_RUN_COLLECTOR_H
#define PROF_RUN_COLLECTOR_H

#include "tally.h"

#define PATTERN_AT_EXIT SPOOL_NEW "/%p/%m.profraw"
/* No one can tell when a file is no longer mapped: there is one a module, read at the end. */
#define PATTERN_CONTINUOUS SPOOL_NEW "/%c%m.profraw"

struct taken {
	uint64_t pid, serial;
	uint64_t size;
	int fd; /* while it is locked */
	uint64_t emptied_at;
};

typedef ARRAY(struct taken) taken_list;

/* Starts zeroed, but for the first two. */
struct collector {
	struct tally *tally;
	uint64_t batch_bytes; /* of waiting files, before they are traded for a sum */
	struct error error;   /* once it is set, files are left where they are */

	struct map processes; /* by id */
	struct arena arena;
	taken_list waiting, added, emptied, unreadable;
	uint64_t serial;
	size_t most_locked; /* each locked file takes a descriptor */

	uint64_t files, bad_files;
	uint64_t silent;  /* processes that ended without writing */
	uint64_t running; /* at the last step: those that have yet to write */
	bool was_full;	  /* the spool's file system was seen to have no room */
};

/* A steady clock. */
uint64_t milliseconds(void);

/* Finds how many files a fold may have open. Fails if the limit on descriptors allows no fold. */
bool collector_start(struct collector *collector, struct error *error);

/* Does what is due, or else sleeps a moment. */
void collector_step(struct collector *collector);

/* Whether a process is known to have more to write. */
bool collector_expects_more(const struct collector *collector);

/* Adds all that is there, reports the files that cannot be, and saves the tally. */
bool collector_finish(struct collector *collector);

void collector_free(struct collector *collector);

#endif
