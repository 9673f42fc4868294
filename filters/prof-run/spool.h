/*
 * The private directory that the command's processes write to. At every instant, the files under
 * counts/ add up to all that they have written, so prof-run may die at any:
 *
 *	README			says so; it is locked while prof-run lives
 *	counts/new/PID/		where a process writes
 *	counts/PID-N.profraw	taken from there, and not yet added up; or emptied, once it is saved
 *	counts/sum		a link to sum-N: one rename trades files for their sum
 *	sum-N/			streams, and the files that have been added up since
 */
#ifndef PROF_RUN_SPOOL_H
#define PROF_RUN_SPOOL_H

#include <sys/types.h>

#include "filter/inputs.h"

#define SPOOL_COUNTS "counts"
#define SPOOL_NEW SPOOL_COUNTS "/new"
#define SPOOL_SUM SPOOL_COUNTS "/sum"

/* Starts zeroed. */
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

/* The absolute path, which the caller frees. */
char *spool_path(const struct spool *spool, const char *name);

/* Also reports the spools in that directory that dead runs have left. */
bool spool_create(struct spool *spool, const char *parent, struct error *error);

bool spool_move(const struct spool *spool, const char *from, const char *to, struct error *error);
bool spool_link(const struct spool *spool, const char *from, const char *to, struct error *error);

/* Lists the files in and below one of its directories. */
void spool_list(const struct spool *spool, const char *name, struct inputs *found);
bool spool_has_files(const struct spool *spool, const char *name);

/* Whether another process has locked a file for writing. */
bool spool_is_locked(const struct spool *spool, const char *name);

/* The bytes that can still be written: 0 if no file can be made, UINT64_MAX if it is not known. */
uint64_t spool_room(const struct spool *spool);

/* Warns with these words and the spool's path, and says how to merge what it holds. */
void spool_advise(const struct spool *spool, const char *situation);

/* Makes the directory of the next sum, and names it. */
bool spool_begin_sum(const struct spool *spool, struct spool_name *next, struct error *error);

/* Makes that the sum, and deletes the last one with the files that it holds. */
bool spool_switch_sum(struct spool *spool, struct error *error);

/* For when the output has all of the sum. */
void spool_drop_sum(const struct spool *spool);

/* Removes it if it holds no counts, and otherwise says how to merge them. Then frees it. */
void spool_close(struct spool *spool);

#endif
