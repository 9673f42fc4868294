/*
 * The spool is the private directory that the command's processes write their raw files to. At
 * every instant the files under counts/ add up to all that has been written, so nothing is lost
 * whenever prof-run dies.
 *
 *	README			says how to recover the counts; locked while prof-run lives
 *	counts/new/PID/		where a process writes
 *	counts/PID-N.profraw	a finished file that waits to be summed, or is emptied after that
 *	counts/sum		a link to sum-N, so that one rename replaces files by their sum
 *	sum-N/			the saved sum as streams, and the files added since it was saved
 */
#ifndef PROF_RUN_SPOOL_H
#define PROF_RUN_SPOOL_H

#include <sys/types.h>

#include "program/inputs.h"

#define SPOOL_COUNTS "counts"
#define SPOOL_NEW SPOOL_COUNTS "/new"
#define SPOOL_SUM SPOOL_COUNTS "/sum"

/* Start with a zeroed struct. */
struct spool {
	char *path; /* absolute */
	int fd;

	uint64_t generation;
};

/* A path within the spool. */
struct spool_name {
	char text[64];
};

struct spool_name spool_name(const char *format, ...) PRINTF_LIKE(1, 2);

/* Returns the absolute path of a name in the spool. The caller frees it. */
char *spool_path(const struct spool *spool, const char *name);

/* Makes a spool in parent, and warns of any spools that killed runs have left there. */
bool spool_create(struct spool *spool, const char *parent, struct error *error);

bool spool_move(const struct spool *spool, const char *from, const char *to, struct error *error);
bool spool_link(const struct spool *spool, const char *from, const char *to, struct error *error);

/* Lists the files in and below one of its directories. */
void spool_list(const struct spool *spool, const char *name, struct inputs *found);
bool spool_has_files(const struct spool *spool, const char *name);

/* Whether another process has locked a file for writing. */
bool spool_is_locked(const struct spool *spool, const char *name);

/* Returns the free bytes of the file system: 0 if it is out of inodes, UINT64_MAX if unknown. */
uint64_t spool_room(const struct spool *spool);

/* Warns with situation followed by the spool's path, and says how to merge what the spool holds. */
void spool_advise(const struct spool *spool, const char *situation);

/* Makes the directory for the next sum, and sets next to its name. */
bool spool_begin_sum(const struct spool *spool, struct spool_name *next, struct error *error);

/* Points counts/sum at the next sum, and deletes the previous one with the files that it holds. */
bool spool_switch_sum(struct spool *spool, struct error *error);

/* Deletes the sum. Call it once the output has been written. */
void spool_drop_sum(const struct spool *spool);

/* Removes the spool if it holds no counts, and otherwise says how to merge them. Frees it too. */
void spool_close(struct spool *spool);

#endif
