/* Which file a path leads to, and when that file was made and changed. */
#ifndef IO_FILE_STATUS_H
#define IO_FILE_STATUS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

static inline bool
is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static inline int64_t
nanoseconds(struct timespec time)
{
	return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

/* A number that stays the same when a file is renamed, but not when it is written or copied. */
uint64_t file_identity(const struct stat *status);

/* Opens a file for a look that may_have_been_read does not notice, if the system allows that. */
int open_unnoticed(const char *path);

/* False only if the file's times show that nobody has read it since it was written. */
bool may_have_been_read(const char *path, const struct stat *status);

/* When a file was created, in nanoseconds, or 0 if the system does not say. */
int64_t file_birth(const char *path);

#endif
