#include "presum/choose-reader.h"

#include "base/cpu.h"
#include "presum/check-chunks.h"
#include "presum/check-whole.h"

static bool
open_input(const struct file_check *check)
{
	return source_open(check->import->source, check->path, check->import->error);
}

static bool
start_again(const struct file_check *check)
{
	worker_clear(check->worker);
	error_clear(check->import->error);
	source_close(check->import->source);
	return open_input(check);
}

static enum check_result
check_whole(const struct file_check *check)
{
	enum check_result result = CHECK_FAILED;

	if (source_fill(check->import->source, MOST_HELD_BYTES, check->import->error))
		do
			result =
			    check_next_profile(check->worker, check->import, check->may_refuse);
		while (result == CHECK_MORE &&
		       !worker_holds_many_runs(check->worker, check->import));
	return result == CHECK_MORE ? CHECK_DECLINED : result;
}

/*
 * Checks a file whose binary seemed new. Only one thread at a time does this, because the other
 * threads' files are probably of the same binary, and can then be checked in chunks.
 */
static enum check_result
check_new_binary(struct file_check *check)
{
	lock_lending_core(check->new_binary_lock);

	enum check_result result =
	    start_again(check) ? check_raw_chunks(check->worker, check->import) : CHECK_FAILED;

	if (result == CHECK_NEW_BINARY && check->may_refuse &&
	    binary_set_is_full(check->worker->binaries))
		result = CHECK_NO_ROOM;
	check->was_read_whole = result != CHECK_DONE && result != CHECK_NO_ROOM;
	if (check->was_read_whole && start_again(check))
		result = check_whole(check);
	pthread_mutex_unlock(check->new_binary_lock);
	return result;
}

static enum check_result
check_raw(struct file_check *check)
{
	if (check->import->source->at_end)
		return check_whole(check);

	const enum check_result result = check_raw_chunks(check->worker, check->import);

	if (result == CHECK_NEW_BINARY)
		return check_new_binary(check);
	return result == CHECK_DONE || !start_again(check) ? result : check_whole(check);
}

static bool
has_header_hash(const char *path, uint64_t header_hash)
{
	char room[4096];

	return path && indexed_header_hash(file_head(path, room, sizeof room)) == header_hash;
}

/*
 * Checks an indexed file, if the file before or after it seems to be of the same build. Building a
 * layout pays only if it is used again, and that of a sparse profile seldom is.
 */
static enum check_result
check_indexed(const struct file_check *check, uint64_t header_hash)
{
	if (!has_header_hash(check->next_path, header_hash) &&
	    !has_header_hash(check->previous_path, header_hash))
		return CHECK_DECLINED;

	const enum check_result result =
	    check_indexed_chunks(check->worker, check->import, false, check->may_refuse);

	return result == CHECK_NEW_BINARY && start_again(check)
		   ? check_indexed_chunks(check->worker, check->import, true, check->may_refuse)
		   : result;
}

enum check_result
choose_reader(struct file_check *check)
{
	if (!open_input(check))
		return CHECK_FAILED;
	if (raw_sniff(check->import->source->bytes))
		return check_raw(check);

	const uint64_t header_hash = indexed_header_hash(check->import->source->bytes);

	return header_hash ? check_indexed(check, header_hash) : CHECK_DECLINED;
}
