/*
 * Watches the spool for finished raw files and sums them in batches. collector.h gives the method.
 */
#include "collector.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum {
	NAP_MS = 10,
	SHORT_NAP_MS = 1, /* when the disk has little room */
	LITTLE_ROOM = 256 << 20,
	/*
	 * Keep an emptied file this long, so that a writer that has opened it has time to lock it.
	 */
	EMPTIED_MS = 60000,
	/* Keep a dead process's directory this long, since its forked children may still use it. */
	IDLE_MS = 1000,
	MIN_FILE_BYTES = 4096, /* the least that a file takes on disk */
	/*
	 * A batch is summed once its files take 1/16 of the free space. The rest is for the new
	 * sum, and for the files that arrive meanwhile.
	 */
	ROOM_PARTS = 16,

	MAX_DESCRIPTORS = 1024,
	SPARE_DESCRIPTORS = 16, /* kept free for reading binaries and saving the sum */
	MIN_DESCRIPTORS = 5,	/* enough to sum one file at a time */
};

struct process {
	bool wrote, is_silent;
	bool is_gone; /* it has ended, and its directory has been removed */
	uint64_t active_at;
};

uint64_t
milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static struct spool_name
name_in(const char *directory, const struct raw_file *file)
{
	return spool_name("%s/%" PRIu64 "-%" PRIu64 ".profraw", directory, file->pid, file->serial);
}

static uint64_t
size_now(const struct collector *c, const struct raw_file *file)
{
	struct stat status;

	return fstatat(c->tally->spool->fd, name_in(SPOOL_COUNTS, file).text, &status, 0) == 0
		   ? (uint64_t)status.st_size
		   : 0;
}

static void
enqueue(struct collector *c, struct raw_file file)
{
	const uint64_t size = size_now(c, &file);

	file.size = MAX(size, MIN_FILE_BYTES);
	*ARRAY_PUSH(c->waiting) = file;
}

/* Takes the files in and below a directory, and returns whether there were any. */
static bool
take_files(struct collector *c, const char *directory, uint64_t pid)
{
	const struct spool *spool = c->tally->spool;
	struct inputs found = {0};

	spool_list(spool, directory, &found);
	for (size_t i = 0; i < found.files.len; i++) {
		struct raw_file file = {.pid = pid, .serial = ++c->serial};

		file.run = pid ? file.serial - i : file.serial;
		if (!spool_move(spool, found.files.items[i].path + strlen(spool->path) + 1,
				name_in(SPOOL_COUNTS, &file).text, &c->error))
			break;
		enqueue(c, file);
	}

	const bool any = found.files.len > 0;

	inputs_free(&found);
	return any;
}

static struct process *
process_of(struct collector *c, uint64_t pid)
{
	struct process *process = map_get_id(&c->processes, pid);

	if (!process) {
		process = arena_copy(&c->arena, &(struct process){.active_at = milliseconds()},
				     sizeof *process);
		map_put_id(&c->processes, pid, process);
	}
	return process;
}

static bool
is_idle(const struct process *process)
{
	return milliseconds() - process->active_at >= IDLE_MS;
}

static void
visit(struct collector *c, uint64_t pid, bool is_last)
{
	struct process *process = process_of(c, pid);

	if (!is_last && process->wrote && !is_idle(process))
		return;

	const struct spool *spool = c->tally->spool;
	const struct spool_name directory = spool_name(SPOOL_NEW "/%" PRIu64, pid);
	const bool is_alive = kill((pid_t)pid, 0) == 0 || errno != ESRCH;

	/*
	 * A new process has reused the id, and starts afresh. If the old one wrote nothing, it
	 * stays counted in c->silent.
	 */
	if (is_alive && process->is_gone)
		*process = (struct process){.active_at = milliseconds()};
	if ((is_last || !is_alive) && take_files(c, directory.text, pid)) {
		process->wrote = true;
		process->active_at = milliseconds();
	}
	c->running += is_alive && !process->wrote && !spool_has_files(spool, directory.text);
	c->silent -= process->is_silent;
	process->is_silent = !is_alive && !process->wrote;
	c->silent += process->is_silent;
	if (!is_alive && is_idle(process) &&
	    unlinkat(spool->fd, directory.text, AT_REMOVEDIR) == 0) {
		process->is_gone = true;
		process->wrote = false; /* if the directory reappears, expect a new profile */
	}
}

static void
visit_all(struct collector *c, bool is_last)
{
	char *path = spool_path(c->tally->spool, SPOOL_NEW);
	DIR *directory = opendir(path);
	uint64_t pid;

	c->running = 0;
	if (directory) {
		for (const struct dirent *entry; (entry = readdir(directory));)
			if (parse_decimal(span_of(entry->d_name), &pid) && pid && pid <= INT_MAX)
				visit(c, pid, is_last);
		closedir(directory);
	} else {
		error_set_errno(&c->error, path);
	}
	free(path);
}

/*
 * Deletes the files that were emptied at least min_age ago. One that a writer has locked or filled
 * again is queued instead.
 */
static void
review_emptied(struct collector *c, uint64_t min_age)
{
	const size_t before = c->emptied.len;
	const uint64_t now = milliseconds();

	c->emptied.len = 0;
	for (size_t i = 0; i < before; i++) {
		const struct raw_file file = c->emptied.items[i];
		const struct spool_name name = name_in(SPOOL_COUNTS, &file);

		if (now - file.emptied_at < min_age)
			c->emptied.items[c->emptied.len++] = file;
		else if (spool_is_locked(c->tally->spool, name.text) || size_now(c, &file))
			enqueue(c, file);
		else
			unlinkat(c->tally->spool->fd, name.text, 0);
	}
}

/*
 * Saves the sum, and empties the files that went into it. Saving deletes the old sum's directory,
 * where those files are. Each is then moved back from its second link, at the top of the spool.
 * In continuous mode the files are deleted instead: a process that lives on has its file mapped,
 * and would be killed by SIGBUS if that were emptied.
 */
static void
save(struct collector *c)
{
	const bool is_saved = !failed(&c->error) && tally_save(c->tally, &c->error);

	for (size_t i = 0; i < c->added.len; i++) {
		struct raw_file *file = &c->added.items[i];

		file->emptied_at = milliseconds();
		if (is_saved && c->tally->is_continuous)
			unlinkat(c->tally->spool->fd, name_in(".", file).text, 0);
		else if (is_saved && ftruncate(file->fd, 0) == 0 &&
			 spool_move(c->tally->spool, name_in(".", file).text,
				    name_in(SPOOL_COUNTS, file).text, &c->error))
			*ARRAY_PUSH(c->emptied) = *file;
		close(file->fd);
	}
	c->added.len = 0;
}

static void
note_added(struct collector *c, struct raw_file file)
{
	const struct spool *spool = c->tally->spool;
	const struct spool_name name = name_in(SPOOL_COUNTS, &file);

	if (spool_link(spool, name.text, name_in(".", &file).text, &c->error))
		spool_move(spool, name.text, name_in(SPOOL_SUM, &file).text, &c->error);
	*ARRAY_PUSH(c->added) = file;
	c->files++;
}

static uint64_t
check_room(struct collector *c)
{
	const uint64_t room = spool_room(c->tally->spool);

	c->was_full |= room == 0;
	return room;
}

enum outcome { ADDED, BUSY, UNREADABLE };

static enum outcome
lock_file(const struct collector *c, struct raw_file *file, struct error *problem)
{
	struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};

	file->fd =
	    openat(c->tally->spool->fd, name_in(SPOOL_COUNTS, file).text, O_RDWR | O_CLOEXEC);
	if (file->fd < 0) {
		error_set_errno(problem, "cannot open it");
		return UNREADABLE;
	}
	if (fcntl(file->fd, F_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES))
		return ADDED;
	error_set(problem, "still being written");
	return BUSY;
}

/* Adds all of the files, or none. */
static enum outcome
add(struct collector *c, struct raw_file *files, size_t count, struct error *problem)
{
	enum outcome outcome = ADDED;
	size_t opened = 0;

	if (c->added.len + count > c->max_locked)
		save(c);
	while (opened < count && outcome == ADDED)
		outcome = lock_file(c, &files[opened++], problem);
	if (outcome == ADDED && tally_add(c->tally, files, count, problem)) {
		for (size_t i = 0; i < count; i++)
			note_added(c, files[i]);
		return ADDED;
	}
	/*
	 * A file may be truncated because the disk is full. Check now, before saving frees space.
	 */
	check_room(c);
	while (opened--)
		if (files[opened].fd >= 0)
			close(files[opened].fd);
	return outcome == BUSY ? BUSY : UNREADABLE;
}

/* How many files of one run stand together in the queue, from the first on. */
static size_t
length_of_run(const struct collector *c, const struct raw_file *first, size_t left)
{
	size_t count = 1;

	while (count < MIN(left, c->max_locked) && first[count].run == first->run)
		count++;
	return count;
}

/*
 * Adds the waiting files to the sum and saves it. Returns whether any left the queue. A run with a
 * busy file stays queued. One with an unreadable file is tried again at the end, a file at a time.
 */
static bool
sum_waiting(struct collector *c)
{
	const size_t before = c->waiting.len;

	c->waiting.len = 0;
	for (size_t at = 0, count; at < before; at += count) {
		struct raw_file *files = &c->waiting.items[at];
		struct error problem = {0};

		count = length_of_run(c, files, before - at);

		const enum outcome outcome =
		    failed(&c->error) ? BUSY : add(c, files, count, &problem);

		for (size_t i = 0; i < count; i++)
			if (outcome == BUSY)
				c->waiting.items[c->waiting.len++] = files[i];
			else if (outcome == UNREADABLE)
				*ARRAY_PUSH(c->unreadable) = files[i];
	}
	if (c->added.len)
		save(c);
	return c->waiting.len < before;
}

static uint64_t
waiting_bytes(const struct collector *c)
{
	uint64_t bytes = 0;

	for (size_t i = 0; i < c->waiting.len; i++)
		bytes += c->waiting.items[i].size;
	return bytes;
}

bool
collector_start(struct collector *c, struct error *error)
{
	const long limit = sysconf(_SC_OPEN_MAX);
	const int end = limit < 0 ? MAX_DESCRIPTORS : (int)MIN(limit, MAX_DESCRIPTORS);
	size_t unused = 0;

	for (int fd = 0; fd < end; fd++)
		unused += fcntl(fd, F_GETFD) < 0;
	c->max_locked = unused > SPARE_DESCRIPTORS ? unused - SPARE_DESCRIPTORS : 1;
	return unused >= MIN_DESCRIPTORS ||
	       fail(error, "too few files can be opened: raise ulimit -n by %zu or more",
		    MIN_DESCRIPTORS - unused);
}

void
collector_step(struct collector *c)
{
	if (!failed(&c->error))
		visit_all(c, false);
	if (c->emptied.len && milliseconds() - c->emptied.items->emptied_at >= EMPTIED_MS + IDLE_MS)
		review_emptied(c, EMPTIED_MS);

	const uint64_t waiting = waiting_bytes(c);
	/* Saving rewrites the whole sum, so wait until a batch is larger than that. */
	const uint64_t batch = MAX(c->batch_bytes, 2 * c->tally->saved_bytes);
	const uint64_t room = check_room(c);
	const uint64_t allowed = saturating_add(room, waiting) / ROOM_PARTS;
	const bool is_due = waiting >= MIN(batch, allowed) || c->waiting.len >= c->max_locked;

	if (!is_due || !sum_waiting(c))
		poll(NULL, 0, room < LITTLE_ROOM && !failed(&c->error) ? SHORT_NAP_MS : NAP_MS);
}

bool
collector_expects_more(const struct collector *c)
{
	if (failed(&c->error))
		return false;
	for (size_t i = 0; i < c->waiting.len && !c->running; i++)
		if (spool_is_locked(c->tally->spool,
				    name_in(SPOOL_COUNTS, &c->waiting.items[i]).text))
			return true;
	return c->running > 0;
}

static void
add_or_report(struct collector *c, const raw_file_list *files, struct recurring *bad)
{
	const struct spool *spool = c->tally->spool;

	for (size_t i = 0; i < files->len && !failed(&c->error); i++) {
		struct raw_file file = files->items[i];
		struct error problem = {0};

		if (add(c, &file, 1, &problem) != ADDED) {
			warn_recurring(bad, "%s/%s: %s", spool->path,
				       name_in(SPOOL_COUNTS, &file).text, problem.text);
			c->bad_files++;
		}
	}
}

bool
collector_finish(struct collector *c)
{
	struct recurring bad = {.what = "cut or unreadable files"};

	check_room(c);
	if (failed(&c->error))
		return false;
	visit_all(c, true);
	take_files(c, SPOOL_NEW, 0);
	review_emptied(c, 0);
	sum_waiting(c);
	add_or_report(c, &c->unreadable, &bad);
	add_or_report(c, &c->waiting, &bad);
	recurring_finish(&bad);
	if (c->added.len)
		save(c);
	review_emptied(c, 0);
	return !failed(&c->error);
}

void
collector_free(struct collector *c)
{
	map_free(&c->processes);
	arena_free(&c->arena);
	free(c->waiting.items);
	free(c->added.items);
	free(c->emptied.items);
	free(c->unreadable.items);
}
