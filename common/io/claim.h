/*
 * One job's claim on an output, which is a lock on a hidden file beside it. Jobs can take turns by
 * it. The holder's temporary files have names that the next holder can work out, so the rerun of a
 * killed job removes what that job left.
 */
#ifndef IO_CLAIM_H
#define IO_CLAIM_H

#include "io/tempfile.h"

/* Starts zeroed, and must not move while it is held. */
struct claim {
	struct tempfile lock; /* its path is set while the claim is held */
	int fd;
	size_t files; /* how many temporary files it has had */
};

/*
 * Claims the output that has this name in the directory. If another job has it, this either waits,
 * saying that it waits for shown, or with a NULL shown fails at once. A failure sets errno.
 */
bool claim_take(struct claim *claim, struct span directory, struct span name, const char *shown);

static inline bool
claim_is_held(const struct claim *claim)
{
	return claim->lock.path != NULL;
}

/* Like tempfile_create. The files must be renamed or removed from the newest to the oldest. */
int claim_create_file(struct claim *claim, struct tempfile *file);

void claim_release(struct claim *claim);

#endif
