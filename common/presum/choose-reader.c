#include "presum/choose-reader.h"

#include "presum/check-chunks.h"
#include "presum/check-whole.h"

static bool
open_input(const struct file_check *in)
{
	return source_open(in->import->source, in->path, in->import->error);
}

static bool
start_again(const struct file_check *in)
{
	worker_clear(in->worker);
	error_clear(in->import->error);
	source_close(in->import->source);
	return open_input(in);
}

static enum check_result
check_whole(const struct file_check *in)
{
	enum check_result result = CHECK_FAILED;

	if (source_fill(in->import->source, MOST_HELD_BYTES, in->import->error))
		do
			result = check_next_profile(in->worker, in->import, in->may_refuse);
		while (result == CHECK_MORE && !worker_holds_many_runs(in->worker, in->import));
	return result == CHECK_MORE ? CHECK_DECLINED : result;
}

/*
 * Checks a file whose binary seemed new. Only one thread at a time does this, because the other
 * threads' files are probably of the same binary, and can then be checked in chunks.
 */
static enum check_result
check_new_binary(struct file_check *in)
{
	pthread_mutex_lock(in->new_binary_lock);

	enum check_result result =
	    start_again(in) ? check_raw_chunks(in->worker, in->import) : CHECK_FAILED;

	if (result == CHECK_NEW_BINARY && in->may_refuse &&
	    binary_set_is_full(in->worker->binaries))
		result = CHECK_NO_ROOM;
	in->was_read_whole = result != CHECK_DONE && result != CHECK_NO_ROOM;
	if (in->was_read_whole && start_again(in))
		result = check_whole(in);
	pthread_mutex_unlock(in->new_binary_lock);
	return result;
}

static enum check_result
check_raw(struct file_check *in)
{
	if (in->import->source->at_end)
		return check_whole(in);

	const enum check_result result = check_raw_chunks(in->worker, in->import);

	if (result == CHECK_NEW_BINARY)
		return check_new_binary(in);
	return result == CHECK_DONE || !start_again(in) ? result : check_whole(in);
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
check_indexed(const struct file_check *in, uint64_t header_hash)
{
	if (!has_header_hash(in->next_path, header_hash) &&
	    !has_header_hash(in->previous_path, header_hash))
		return CHECK_DECLINED;

	const enum check_result result =
	    check_indexed_chunks(in->worker, in->import, false, in->may_refuse);

	return result == CHECK_NEW_BINARY && start_again(in)
		   ? check_indexed_chunks(in->worker, in->import, true, in->may_refuse)
		   : result;
}

enum check_result
choose_reader(struct file_check *in)
{
	if (!open_input(in))
		return CHECK_FAILED;
	if (raw_sniff(in->import->source->bytes))
		return check_raw(in);

	const uint64_t header_hash = indexed_header_hash(in->import->source->bytes);

	return header_hash ? check_indexed(in, header_hash) : CHECK_DECLINED;
}
