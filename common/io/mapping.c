#include "io/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/diag.h"
#include "io/source.h"
#include "io/tempfile.h"

/* The message for SIGBUS is formatted in advance, because a signal handler cannot do that. */
static char last_words[128];

static void
die_of_lost_page(int signal_number)
{
	(void)signal_number;
	tempfile_remove_all();
	while (write(STDERR_FILENO, last_words, strlen(last_words)) < 0 && errno == EINTR)
		continue;
	_exit(EXIT_FAILURE);
}

static void
catch_lost_pages(void)
{
	struct sigaction action = {.sa_handler = die_of_lost_page};

	if (*last_words)
		return;
	snprintf(last_words, sizeof last_words,
		 "%s: error: a mapped file shrank while it was being read\n", diag_program());
	sigfillset(&action.sa_mask);
	sigaction(SIGBUS, &action, NULL);
}

static bool
map_descriptor(struct mapping *mapping, int fd, struct error *error)
{
	if (fd < 0 || fstat(fd, &mapping->status) != 0)
		return fail(error, "%s", strerror(errno));

	const size_t size = (size_t)mapping->status.st_size;

	if (!S_ISREG(mapping->status.st_mode))
		return fail(error, "expected a regular file, found %s",
			    S_ISDIR(mapping->status.st_mode) ? "a directory"
							     : "a pipe or a device");
	if (mapping->status.st_size == 0)
		return fail(error, "the file is empty");
	if ((off_t)size != mapping->status.st_size)
		return fail(error, "too large for this machine's address space");

	const void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (start == MAP_FAILED)
		return fail_errno(error, "cannot map it");
	mapping->bytes = (struct span){start, size};
	return true;
}

bool
mapping_open(struct mapping *mapping, const char *path, struct error *error)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	const bool ok = map_descriptor(mapping, fd, error);

	if (fd >= 0)
		close(fd);
	catch_lost_pages();
	return ok;
}

/* A file that was deleted or replaced lives on unchanged in the mapping. */
bool
mapping_check(const struct mapping *mapping, const char *path, struct error *error)
{
	struct stat now;

	return stat(path, &now) != 0 || now.st_dev != mapping->status.st_dev ||
	       now.st_ino != mapping->status.st_ino ||
	       check_unchanged(&mapping->status, &now, error);
}

static void *
start_of(const struct mapping *mapping)
{
	const union {
		const char *mapped;
		void *start;
	} memory = {mapping->bytes.ptr};

	return memory.start;
}

void
mapping_release(const struct mapping *mapping)
{
#ifdef MADV_DONTNEED /* glibc ignores the same advice to posix_madvise */
	madvise(start_of(mapping), mapping->bytes.len, MADV_DONTNEED);
#else
	posix_madvise(start_of(mapping), mapping->bytes.len, POSIX_MADV_DONTNEED);
#endif
}

void
mapping_close(struct mapping *mapping)
{
	munmap(start_of(mapping), mapping->bytes.len);
}
