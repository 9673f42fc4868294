/* The queue of files, the threads that work through it, and the order of the output. */
#include "presum/presum.h"

#include <stdatomic.h>

#include "base/cpu.h"
#include "formats/raw/check.h"
#include "formats/raw/commit.h"
#include "formats/raw/emit.h"
#include "io/progress.h"
#include "presum/check-indexed.h"

enum { MOST_TRACE_BYTES = 64 << 20 };

enum file_state { FILE_WAITING, FILE_SUMMED, FILE_HANDED_BACK };

struct queued_file {
	struct presum_file file;
	enum file_state state;
	struct fingerprint wanted; /* the binary that there was no room for; zeros if not known */
	struct buf traces;	   /* as lines */
};

struct thread {
	struct raw_worker worker;
	struct source source;
};

struct presum {
	struct presum_options options;
	struct thread *threads;
	struct binary_set binaries;

	ARRAY(struct queued_file) queue;
	size_t first; /* the files before this are emitted and dropped */
	size_t tried; /* the files before this were tried since the last drop */
	size_t emitted_files, emitted_binaries; /* where presum_emit stopped */

	atomic_size_t next; /* the next file for a thread to take */
	atomic_size_t trace_bytes;
	atomic_bool is_full;	  /* tells the threads to stop */
	atomic_bool has_unsummed; /* a file that was tried is waiting, or to be handed back */
};

struct presum *
presum_new(struct presum_options options)
{
	struct presum *presum = xcalloc(1, sizeof *presum);

	presum->options = options;
	presum->threads = xcalloc(options.threads, sizeof *presum->threads);
	binary_set_init(&presum->binaries, options.threads);
	for (unsigned i = 0; i < options.threads; i++)
		presum->threads[i].worker =
		    (struct raw_worker){.binaries = &presum->binaries,
					.thread = i,
					.is_continuous = options.is_continuous};
	return presum;
}

void
presum_free(struct presum *presum)
{
	if (!presum)
		return;
	for (unsigned i = 0; i < presum->options.threads; i++) {
		source_free(&presum->threads[i].source);
		worker_free(&presum->threads[i].worker);
	}
	for (size_t i = presum->first; i < presum->queue.len; i++)
		buf_free(&presum->queue.items[i].traces);
	binary_set_free(&presum->binaries);
	free(presum->threads);
	free(presum->queue.items);
	free(presum);
}

void
presum_queue_file(struct presum *presum, struct presum_file file)
{
	*ARRAY_PUSH(presum->queue) = (struct queued_file){.file = file, .state = FILE_WAITING};
}

static void
hold_trace(void *traces, struct record *record)
{
	record_print(traces, record);
}

/* Adds the profiles that are pending in a worker, as those of the file with this index. */
static void
commit_file(struct presum *presum, struct raw_worker *worker, struct import import, size_t index)
{
	struct queued_file *queued = &presum->queue.items[index];
	const size_t held = queued->traces.len;

	import.sink = (struct sink){hold_trace, &queued->traces};
	add_pending(worker, &import, queued->file.weight, index);
	emit_trace(worker, &import, queued->file.weight);
	if (queued->traces.len > held)
		presum->trace_bytes += queued->traces.len - held;
}

/* Returns the path of a regular file, or NULL. The index may be out of range. */
static const char *
regular_path(const struct presum *presum, size_t index)
{
	return index < presum->queue.len && presum->queue.items[index].file.is_regular
		   ? presum->queue.items[index].file.path
		   : NULL;
}

static bool
has_header_hash(const char *path, uint64_t header_hash)
{
	char room[4096];

	return path && indexed_header_hash(file_head(path, room, sizeof room)) == header_hash;
}

static enum check_result
check_file(const struct presum *presum, struct raw_worker *worker, size_t index)
{
	const struct span head = worker->ranges.import->source->bytes;
	/* The first file is never refused, so that each round makes progress. */
	const bool may_refuse = index > presum->first;

	if (raw_sniff(head))
		return check_all_profiles(worker, may_refuse);

	/*
	 * An indexed file is taken if the file before or after it seems to be of the same build.
	 * Building a layout pays only if it is used again, and that of a sparse profile seldom is.
	 */
	const uint64_t header_hash = indexed_header_hash(head);

	return header_hash && (has_header_hash(regular_path(presum, index + 1), header_hash) ||
			       has_header_hash(regular_path(presum, index - 1), header_hash))
		   ? check_indexed(worker, may_refuse)
		   : CHECK_DECLINED;
}

/* Tries to add a file. The error of a bad one is discarded, since its reader will meet it again. */
static enum file_state
add_file(struct presum *presum, struct thread *thread, size_t index)
{
	struct read_options options = *presum->options.reading;
	struct error error = {0};
	const struct import import = {
	    .source = &thread->source, .options = &options, .error = &error};
	const char *path = regular_path(presum, index);
	struct raw_worker *worker = &thread->worker;
	enum check_result result = CHECK_DECLINED;

	options.salvage = options.salvages_counters = false;
	worker->refused = (struct fingerprint){0};
	if (path && source_open(&thread->source, path, &error)) {
		worker_start(worker, &import, true);
		result = check_file(presum, worker, index);
	}
	if (result == CHECK_DONE) {
		commit_file(presum, worker, import, index);
		progress_count_file();
	}
	presum->queue.items[index].wanted = worker->refused;
	worker_clear(worker);
	source_close(&thread->source);
	/* The first profile of a binary was held whole, but its later ones are read in chunks. */
	if (worker->ranges.store.cap > (size_t)4 * CHUNK_BYTES)
		buf_free(&worker->ranges.store);
	if (result == CHECK_NO_ROOM)
		return FILE_WAITING;
	return result == CHECK_DONE ? FILE_SUMMED : FILE_HANDED_BACK;
}

/*
 * Whether the threads may go on past a file that has no room. They do when the files of many
 * binaries are interleaved: they then take the later files of the binaries that are in memory, so
 * that each binary's layout is built only once.
 */
static bool
may_pass_over(const struct presum *presum, const struct queued_file *queued)
{
	return presum->binaries.are_interleaved && queued->wanted.header_hash;
}

static void
run_thread(void *context, unsigned thread)
{
	struct presum *presum = context;

	for (size_t index; !presum->is_full && (index = presum->next++) < presum->queue.len;) {
		struct queued_file *queued = &presum->queue.items[index];

		if (queued->state != FILE_WAITING)
			continue;
		if (index == presum->first || !may_pass_over(presum, queued) ||
		    !binary_set_would_refuse(&presum->binaries, queued->wanted))
			queued->state = add_file(presum, &presum->threads[thread], index);
		if (queued->state != FILE_SUMMED)
			presum->has_unsummed = true;
		if ((queued->state == FILE_WAITING && !may_pass_over(presum, queued)) ||
		    atomic_load(&presum->trace_bytes) > MOST_TRACE_BYTES)
			presum->is_full = true;
	}
}

void
presum_add_files(struct presum *presum)
{
	const size_t threads = MIN(presum->options.threads, presum->queue.len - presum->tried);

	presum->next = presum->tried;
	presum->tried = presum->queue.len;
	run_on_threads((unsigned)threads, run_thread, presum);
}

bool
presum_add_bytes(struct presum *presum, const char *name, const char *bytes, const size_t *ends,
		 size_t count, struct error *error)
{
	struct raw_worker *worker = &presum->threads->worker;
	struct source source = {.name = name, .bytes.ptr = bytes, .at_end = true};
	const struct import import = {
	    .source = &source, .options = presum->options.reading, .error = error};

	if (presum->queue.len == 0)
		*ARRAY_PUSH(presum->queue) =
		    (struct queued_file){.file = {.path = name, .weight = 1}, .state = FILE_SUMMED};
	presum->first = 0;
	worker_start(worker, &import, false);
	/* The window grows by a file at a time, so that a cut one cannot run into the next. */
	for (size_t i = 0; i < count && !failed(error); i++) {
		const size_t before = worker->pending.len;

		source.bytes.len = ends[i] - (size_t)source.offset;
		if (check_all_profiles(worker, false) != CHECK_DONE ||
		    worker->pending.len == before)
			error_set(error, "expected a raw profile, found none");
	}
	if (!failed(error))
		commit_file(presum, worker, import, 0);
	worker_clear(worker);
	return !failed(error);
}

size_t
presum_files_left(const struct presum *presum)
{
	return presum->queue.len - presum->first;
}

bool
presum_holds_all(const struct presum *presum)
{
	return !presum->is_full && !presum->has_unsummed;
}

bool
presum_has_several_sources(const struct presum *presum)
{
	size_t sources = presum->binaries.list.len;

	for (size_t i = presum->first; i < presum->queue.len && sources < 2; i++)
		sources += presum->queue.items[i].state != FILE_SUMMED;
	return sources > 1;
}

size_t
presum_size(const struct presum *presum)
{
	return presum->binaries.size + presum->trace_bytes;
}

static void
emit_binary(const struct presum *presum, struct binary_sum *binary,
	    const struct presum_receiver *receiver)
{
	struct thread_sum *total = binary->shares;
	const size_t file = (size_t)total->first_input;
	const enum emit_order order = receiver->wants_sorted ? EMIT_SORTED : EMIT_AS_STORED;
	const struct import import = {
	    .source = &(struct source){.name = presum->queue.items[file].file.path},
	    .options = presum->options.reading,
	    .sink = receiver->sink};

	/* If no more will be added to this sum, the next stage can have the memory of its map. */
	if (!presum->options.keeps_layouts)
		map_free(&binary->targets);
	if (receiver->begin_sum)
		receiver->begin_sum(receiver->context, file, total->last_input != file);
	raw_sums_emit(&total->sums, &binary->layout, binary->was_emitted ? EMIT_WHAT_RAN : order,
		      &import);
}

void
presum_emit(struct presum *presum, const struct presum_receiver *receiver)
{
	struct binary_set *binaries = &presum->binaries;
	size_t file = presum->first, binary = 0;

	/* After the last round, the next stages of the pipeline need the working memory. */
	for (unsigned i = 0; !presum->is_full && i < presum->options.threads; i++) {
		source_free(&presum->threads[i].source);
		worker_shrink(&presum->threads[i].worker);
	}
	if (!presum->is_full && !presum->options.keeps_layouts)
		name_list_drop_index(&binaries->names);
	binary_set_gather(binaries);
	for (; file < presum->queue.len && presum->queue.items[file].state != FILE_WAITING;
	     file++) {
		const struct queued_file *queued = &presum->queue.items[file];

		if (queued->state == FILE_HANDED_BACK)
			receiver->read_alone(receiver->context, file);
		while (binary < binaries->list.len &&
		       binaries->list.items[binary]->shares->first_input == file)
			emit_binary(presum, binaries->list.items[binary++], receiver);
		if (queued->traces.len)
			receiver->take_traces(receiver->context, file, buf_view(&queued->traces));
	}
	presum->emitted_files = file;
	presum->emitted_binaries = binary;
}

static void
forget_emitted_files(struct presum *presum)
{
	for (; presum->first < presum->emitted_files; presum->first++)
		buf_free(&presum->queue.items[presum->first].traces);
	presum->tried = presum->first;
	presum->emitted_files = presum->emitted_binaries = 0;
	presum->trace_bytes = 0;
	presum->is_full = presum->has_unsummed = false;
}

void
presum_drop_emitted(struct presum *presum)
{
	binary_set_drop(&presum->binaries, presum->emitted_binaries);
	forget_emitted_files(presum);
}

void
presum_empty_emitted(struct presum *presum)
{
	struct binary_set *binaries = &presum->binaries;

	/* This frees the layouts whose sums are empty, which are all but those of the last file. */
	if (binaries->list.len > presum->emitted_binaries && binary_set_is_full(binaries))
		binary_set_drop(binaries, 0);
	for (size_t i = 0; i < presum->emitted_binaries; i++) {
		struct binary_sum *binary = binaries->list.items[i];

		raw_sums_free(&binary->shares->sums);
		*binary->shares = (struct thread_sum){.first_input = UINT64_MAX};
		binary->was_emitted = true;
	}
	forget_emitted_files(presum);
}
