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
	SETTLE_MS = 5,	      /* for a writer to get from opening a file to locking it */
	IDLE_MS = 1000,	      /* before a directory goes: forked children may still be using it */
	LEAST_SIZE = 4096,    /* that a file takes on disk */
	STEP_BYTES = 8 << 20, /* to add before looking around again */
};

struct process {
	bool wrote, is_silent;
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
name_in(const char *directory, const struct taken *file)
{
	return spool_name("%s/%" PRIu64 "-%" PRIu64 ".profraw", directory, file->pid, file->serial);
}

static uint64_t
size_of(const struct taken *file)
{
	return (uint64_t)MAX(file->status.st_size, LEAST_SIZE);
}

/* Looks at a file again, and returns whether it has changed. */
static bool
refresh(const struct spool *spool, const char *directory, struct taken *file)
{
	const struct stat old = file->status;

	if (fstatat(spool->fd, name_in(directory, file).text, &file->status, 0) == 0 &&
	    old.st_size == file->status.st_size &&
	    old.st_mtim.tv_sec == file->status.st_mtim.tv_sec &&
	    old.st_mtim.tv_nsec == file->status.st_mtim.tv_nsec)
		return false;
	file->changed_at = milliseconds();
	return true;
}

/* Takes the files in and below a directory, and returns whether there were any. */
static bool
take_files(struct collector *c, const char *directory, uint64_t pid)
{
	const struct spool *spool = c->tally->spool;
	struct inputs found = {0};

	spool_list(spool, directory, &found);
	for (size_t i = 0; i < found.files.len; i++) {
		struct taken file = {.pid = pid, .serial = ++c->serial};

		if (!spool_move(spool, found.files.items[i].path + strlen(spool->path) + 1,
				name_in(SPOOL_COUNTS, &file).text, &c->error))
			break;
		refresh(spool, SPOOL_COUNTS, &file);
		*ARRAY_PUSH(c->waiting) = file;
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

	if ((is_last || !is_alive) && take_files(c, directory.text, pid)) {
		process->wrote = true;
		process->active_at = milliseconds();
	}
	c->running += is_alive && !process->wrote && !spool_has_files(spool, directory.text);
	c->silent -= process->is_silent;
	process->is_silent = !is_alive && !process->wrote;
	c->silent += process->is_silent;
	if (!is_alive && is_idle(process))
		unlinkat(spool->fd, directory.text, AT_REMOVEDIR);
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

/* A writer that stalled before it locked has added to counts that we have too. */
static void
set_aside_if_changed(struct collector *c, struct taken *file)
{
	const struct spool *spool = c->tally->spool;
	const struct spool_name aside = name_in(".", file);

	if (!refresh(spool, SPOOL_SUM, file) ||
	    !spool_move(spool, name_in(SPOOL_SUM, file).text, aside.text, &c->error))
		return;
	warn("%s/%s: written to after it was merged; the later counts are left out", spool->path,
	     aside.text);
	c->bad_files++;
}

static bool
save(struct collector *c)
{
	for (size_t i = 0; i < c->added.len; i++)
		set_aside_if_changed(c, &c->added.items[i]);
	c->added.len = 0;
	c->added_bytes = 0;
	return !failed(&c->error) && tally_save(c->tally, &c->error);
}

/* Fails, and sets the problem, only if the file is bad. */
static bool
add(struct collector *c, const struct taken *file, struct error *problem)
{
	const struct spool *spool = c->tally->spool;
	const struct spool_name name = name_in(SPOOL_COUNTS, file);
	char *path = spool_path(spool, name.text);
	const bool ok = tally_add(c->tally, path, problem);

	free(path);
	if (!ok || !spool_move(spool, name.text, name_in(SPOOL_SUM, file).text, &c->error))
		return ok;
	*ARRAY_PUSH(c->added) = *file;
	c->files++;
	c->added_bytes += size_of(file);
	return true;
}

static bool
is_settled(const struct spool *spool, struct taken *file)
{
	if (spool_is_locked(spool, name_in(SPOOL_COUNTS, file).text))
		file->changed_at = milliseconds();
	return !refresh(spool, SPOOL_COUNTS, file) &&
	       milliseconds() - file->changed_at >= SETTLE_MS;
}

/* Returns whether there were any. Those that fail get another try at the end. */
static bool
add_settled(struct collector *c)
{
	const size_t before = c->waiting.len;
	const uint64_t enough = c->added_bytes + STEP_BYTES;

	c->waiting.len = 0;
	for (size_t i = 0; i < before; i++) {
		struct taken file = c->waiting.items[i];
		struct error problem = {0};

		if (failed(&c->error) || c->added_bytes >= enough ||
		    !is_settled(c->tally->spool, &file))
			c->waiting.items[c->waiting.len++] = file;
		else if (!add(c, &file, &problem))
			*ARRAY_PUSH(c->unreadable) = file;
	}
	return c->waiting.len < before;
}

static uint64_t
waiting_bytes(const struct collector *c)
{
	uint64_t bytes = 0;

	for (size_t i = 0; i < c->waiting.len; i++)
		bytes += size_of(&c->waiting.items[i]);
	return bytes;
}

/* A lock proves that a process is ours and is writing its profile: to it, the disk is just slow. */
static void
hold_writers(struct collector *c)
{
	struct inputs found = {0};
	pid_t writer;

	spool_list(c->tally->spool, SPOOL_NEW, &found);
	for (size_t i = 0; i < found.files.len; i++)
		if (file_is_locked(found.files.items[i].path, &writer) && writer)
			watchdog_hold(c->watchdog, writer);
	inputs_free(&found);
}

/* Saving costs the size of the sum, so it must free more than that; and a backlog comes first. */
static bool
is_save_due(const struct collector *c, uint64_t waiting)
{
	return !failed(&c->error) && c->added.len && c->added_bytes >= c->batch_bytes &&
	       c->added_bytes >= 2 * c->tally->saved_bytes && c->added_bytes >= waiting;
}

void
collector_step(struct collector *c)
{
	if (!failed(&c->error))
		visit_all(c, false);

	const uint64_t waiting = waiting_bytes(c);
	const bool is_due = is_save_due(c, waiting);

	if (waiting >= c->batch_bytes && !failed(&c->error))
		hold_writers(c);
	else if (!is_due)
		watchdog_release(c->watchdog);
	if (is_due) {
		save(c);
	} else if (!add_settled(c)) {
		watchdog_release(c->watchdog);
		poll(NULL, 0, waiting ? SETTLE_MS : 2 * SETTLE_MS);
	}
}

bool
collector_expects_more(const struct collector *c)
{
	return !failed(&c->error) && (c->running || c->waiting.len);
}

static void
add_or_report(struct collector *c, const taken_list *files, struct recurring *bad)
{
	const struct spool *spool = c->tally->spool;

	for (size_t i = 0; i < files->len && !failed(&c->error); i++) {
		struct taken file = files->items[i];
		struct error problem = {0};

		if (spool_is_locked(spool, name_in(SPOOL_COUNTS, &file).text))
			error_set(&problem, "still being written");
		refresh(spool, SPOOL_COUNTS, &file);
		if (failed(&problem) || !add(c, &file, &problem)) {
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

	watchdog_release(c->watchdog);
	if (failed(&c->error))
		return false;
	visit_all(c, true);
	take_files(c, SPOOL_NEW, 0);
	if (c->waiting.len)
		poll(NULL, 0, SETTLE_MS);
	add_or_report(c, &c->unreadable, &bad);
	add_or_report(c, &c->waiting, &bad);
	recurring_finish(&bad);
	return c->added.len ? save(c) : !failed(&c->error);
}

void
collector_free(struct collector *c)
{
	map_free(&c->processes);
	arena_free(&c->arena);
	free(c->waiting.items);
	free(c->added.items);
	free(c->unreadable.items);
}
