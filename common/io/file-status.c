#include "io/file-status.h"

#include <fcntl.h>
#include <sys/statvfs.h>

#include "codec/md5.h"

uint64_t
file_identity(const struct stat *status)
{
	/* The device's number is left out, since it can change at each mount. */
	const uint64_t parts[] = {(uint64_t)status->st_ino, (uint64_t)status->st_size,
				  (uint64_t)nanoseconds(status->st_mtim)};

	return md5_id((struct span){(const char *)parts, sizeof parts});
}

int
open_unnoticed(const char *path)
{
#ifdef HAVE_NOATIME
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOATIME); /* only its owner may */

	if (fd >= 0)
		return fd;
#endif
	return open(path, O_RDONLY | O_CLOEXEC);
}

bool
may_have_been_read(const char *path, const struct stat *status)
{
#ifdef HAVE_NOATIME
	struct statvfs system;

	/* Even under relatime, the first read after a write is recorded. */
	return nanoseconds(status->st_atim) > nanoseconds(status->st_mtim) ||
	       statvfs(path, &system) != 0 || system.f_flag & ST_NOATIME;
#else
	(void)path;
	(void)status;
	return true;
#endif
}

int64_t
file_birth(const char *path)
{
#ifdef HAVE_STATX
	struct statx status;

	if (statx(AT_FDCWD, path, 0, STATX_BTIME, &status) == 0 && status.stx_mask & STATX_BTIME)
		return status.stx_btime.tv_sec * 1000000000 + status.stx_btime.tv_nsec;
#else
	(void)path;
#endif
	return 0;
}
