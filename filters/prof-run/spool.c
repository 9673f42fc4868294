/* Creates the spool, moves and lists files in it, and removes it. spool.h shows its layout. */
#include "spool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/number.h"
#include "io/process.h"

#define PREFIX "prof-spool."
#define README_NAME "README"
#define NEXT_LINK "next"

static const char readme_text[] =
    "prof-run keeps a command's profiles here. If it is no longer running, they have\n"
    "not reached its output. Once the command has ended, merge them with\n"
    "\n"
    "    prof-parse --allow-empty --failure-mode warn " SPOOL_COUNTS "  |\n"
    "        prof-merge -o ../rest.prof\n"
    "\n"
    "and remove this directory. Read " SPOOL_COUNTS " alone: the rest repeats what it holds.\n";

struct spool_name
spool_name(const char *format, ...)
{
	struct spool_name name;
	va_list args;

	va_start(args, format);
	vsnprintf(name.text, sizeof name.text, format, args);
	va_end(args);
	return name;
}

char *
spool_path(const struct spool *spool, const char *name)
{
	return xformat("%s/%s", spool->path, name);
}

static bool
fail_in(const struct spool *spool, const char *name, struct error *error)
{
	return fail(error, "%s/%s: %s", spool->path, name, strerror(errno));
}

bool
spool_move(const struct spool *spool, const char *from, const char *to, struct error *error)
{
	return renameat(spool->fd, from, spool->fd, to) == 0 || fail_in(spool, from, error);
}

bool
spool_link(const struct spool *spool, const char *from, const char *to, struct error *error)
{
	return linkat(spool->fd, from, spool->fd, to, 0) == 0 || fail_in(spool, from, error);
}

void
spool_list(const struct spool *spool, const char *name, struct inputs *found)
{
	char *path = spool_path(spool, name);
	struct error none_found = {0};

	inputs_gather(found, (struct operands){&path, 1}, &none_found);
	free(path);
}

bool
spool_has_files(const struct spool *spool, const char *name)
{
	struct inputs found = {0};

	spool_list(spool, name, &found);

	const bool any = found.files.len > 0;

	inputs_free(&found);
	return any;
}

void
spool_advise(const struct spool *spool, const char *situation)
{
	char *counts = spool_path(spool, SPOOL_COUNTS);
	struct buf quoted = {0};

	put_shell_word(&quoted, counts);
	warn("%s %s", situation, spool->path);
	inform("to merge them: prof-parse --allow-empty --failure-mode warn %s | "
	       "prof-merge -o rest.prof",
	       buf_string(&quoted));
	buf_free(&quoted);
	free(counts);
}

bool
spool_is_locked(const struct spool *spool, const char *name)
{
	char *path = spool_path(spool, name);
	const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};

	free(path);
	if (fd < 0)
		return false;

	const bool is_locked = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;

	close(fd);
	return is_locked;
}

/* A file system that has no limit on blocks or on files reports a total of 0. */
uint64_t
spool_room(const struct spool *spool)
{
	struct statvfs disk;

	if (fstatvfs(spool->fd, &disk) != 0 || disk.f_blocks == 0)
		return UINT64_MAX;
	if (disk.f_files && disk.f_ffree == 0)
		return 0;
	return saturating_mul(geteuid() == 0 ? disk.f_bfree : disk.f_bavail, disk.f_frsize);
}

static void
report_stale(const char *parent)
{
	DIR *directory = opendir(parent);

	if (!directory)
		return;
	for (const struct dirent *entry; (entry = readdir(directory));) {
		if (!span_starts(span_of(entry->d_name), SPAN(PREFIX)))
			continue;

		struct spool other = {.path = xformat("%s/%s", parent, entry->d_name)};

		if (!spool_is_locked(&other, README_NAME) && spool_has_files(&other, SPOOL_COUNTS))
			spool_advise(&other, "an earlier run left counts in");
		free(other.path);
	}
	closedir(directory);
}

/*
 * Writes the README and locks it, to show other runs that this one is alive. If locking fails, the
 * only harm is that they warn about this spool.
 */
static bool
write_readme(const struct spool *spool, struct error *error)
{
	/* The descriptor is never closed, since closing it would release the lock. */
	const int fd = openat(spool->fd, README_NAME, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);

	if (fd < 0 || write(fd, readme_text, sizeof readme_text - 1) < 0)
		return fail_in(spool, README_NAME, error);
	fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
	return true;
}

static bool
make_directory(const struct spool *spool, const char *name, struct error *error)
{
	return mkdirat(spool->fd, name, 0777) == 0 || fail_in(spool, name, error);
}

static bool
make_layout(struct spool *spool, struct error *error)
{
	struct spool_name first;

	spool->fd = open(spool->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return (spool->fd >= 0 || fail_errno(error, spool->path)) && write_readme(spool, error) &&
	       make_directory(spool, SPOOL_COUNTS, error) &&
	       make_directory(spool, SPOOL_NEW, error) && spool_begin_sum(spool, &first, error) &&
	       spool_switch_sum(spool, error);
}

bool
spool_create(struct spool *spool, const char *parent, struct error *error)
{
	char *absolute = realpath(parent, NULL);

	if (!absolute)
		return fail_errno(error, parent);
	report_stale(absolute);
	*spool = (struct spool){xformat("%s/" PREFIX "XXXXXX", absolute), -1, 0};
	if (strchr(absolute, '%'))
		error_set(error, "%s: LLVM_PROFILE_FILE cannot name a path with %%; use --spool",
			  absolute);
	else if (!mkdtemp(spool->path))
		error_set(error, "%s: cannot make a spool: %s", absolute, strerror(errno));
	free(absolute);
	return !failed(error) && make_layout(spool, error);
}

static struct spool_name
sum_name(uint64_t generation)
{
	return spool_name("sum-%" PRIu64, generation);
}

/*
 * Removes a directory, after removing its files (if with_files) or else its empty subdirectories.
 */
static void
remove_directory(const struct spool *spool, const char *name, bool with_files)
{
	const int fd = openat(spool->fd, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *directory = fd < 0 ? NULL : fdopendir(fd);

	if (directory) {
		for (const struct dirent *entry; (entry = readdir(directory));)
			if (entry->d_name[0] != '.')
				unlinkat(fd, entry->d_name, with_files ? 0 : AT_REMOVEDIR);
		closedir(directory);
	} else if (fd >= 0) {
		close(fd);
	}
	unlinkat(spool->fd, name, AT_REMOVEDIR);
}

bool
spool_begin_sum(const struct spool *spool, struct spool_name *next, struct error *error)
{
	*next = sum_name(spool->generation + 1);
	return make_directory(spool, next->text, error);
}

bool
spool_switch_sum(struct spool *spool, struct error *error)
{
	const struct spool_name target = spool_name("../%s", sum_name(spool->generation + 1).text);

	if (symlinkat(target.text, spool->fd, NEXT_LINK) != 0)
		return fail_in(spool, NEXT_LINK, error);
	if (!spool_move(spool, NEXT_LINK, SPOOL_SUM, error))
		return false;
	remove_directory(spool, sum_name(spool->generation++).text, true);
	return true;
}

void
spool_drop_sum(const struct spool *spool)
{
	unlinkat(spool->fd, SPOOL_SUM, 0);
	remove_directory(spool, sum_name(spool->generation).text, true);
}

/* Only what is empty is removed here, since a process may be writing even now. */
static bool
remove_if_empty(const struct spool *spool)
{
	remove_directory(spool, sum_name(spool->generation + 1).text, true);
	remove_directory(spool, SPOOL_NEW, false);
	if (unlinkat(spool->fd, sum_name(spool->generation).text, AT_REMOVEDIR) == 0)
		unlinkat(spool->fd, SPOOL_SUM, 0);
	if (unlinkat(spool->fd, SPOOL_COUNTS, AT_REMOVEDIR) != 0 && errno != ENOENT)
		return false;
	unlinkat(spool->fd, README_NAME, 0);
	rmdir(spool->path);
	return true;
}

void
spool_close(struct spool *spool)
{
	if (spool->path && spool->fd >= 0 && !remove_if_empty(spool))
		spool_advise(spool, "counts that are not in the output are left in");
	free(spool->path);
}
