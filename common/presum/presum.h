/*
 * Sums raw and indexed profiles before they become records.
 *
 * All runs of one binary write the same functions in the same order, and only the counts differ.
 * So a binary's functions and names, its layout, are decoded once, from its first file. A later
 * file need only prove that it has that layout, and its counters are added as one array. Records
 * are made once, from the sums. Indexed files of one build are summed in the same way. Files are
 * checked on several threads, by formats/raw/check.h or by check-indexed.h.
 *
 * Nothing is added until the whole file is checked, so a bad file contributes nothing. Such a file,
 * and any file in another format, is handed back to the caller to be read alone; that is when its
 * error is reported. Sums and files are emitted in the order of the queue, so the total does not
 * depend on the threads.
 *
 * The sums have a memory budget, so a caller repeats this until presum_files_left returns 0:
 *
 *	presum_add_files, presum_emit, presum_drop_emitted
 */
#ifndef PRESUM_PRESUM_H
#define PRESUM_PRESUM_H

#include "formats/shared/import.h"

struct presum;

struct presum_options {
	const struct read_options *reading; /* must outlive the presum */
	unsigned threads; /* each has a copy of the sums, so ask for no more than there are files */
	bool is_continuous; /* the profiles are of continuous mode, so absent values are expected */
	bool keeps_layouts; /* more may be added to a binary after it has been emitted */
};

struct presum *presum_new(struct presum_options options);
void presum_free(struct presum *presum);

/* Adding. One presum takes either files or bytes, not both. */

struct presum_file {
	const char *path; /* must outlive the presum */
	uint64_t weight;
	bool is_regular; /* anything else cannot be read twice, and is handed back unopened */
};

/* Appends a file to the queue. Files are numbered from 0 in this order. */
void presum_queue_file(struct presum *presum, struct presum_file file);

/* Adds queued files until all are done or memory is full. */
void presum_add_files(struct presum *presum);

/*
 * Adds all the raw files of one process, or none. They lie one after another in bytes, and end at
 * the given offsets. Together, all bytes count as file 0.
 */
bool presum_add_bytes(struct presum *presum, const char *name, const char *bytes,
		      const size_t *ends, size_t count, struct error *error);

/* What has been added. */

/* The number of queued files that are not yet emitted and dropped. */
size_t presum_files_left(const struct presum *presum);

/* Whether all of those files are in the sums, and there is room for more. */
bool presum_holds_all(const struct presum *presum);

/* Whether they come to more than one sum or unsummed file, so that a function may repeat. */
bool presum_has_several_sources(const struct presum *presum);

/* The bytes of memory that the sums and the traces take. */
size_t presum_size(const struct presum *presum);

/* Emitting. */

/* The functions are called with the context, and the number of the file that they concern. */
struct presum_receiver {
	struct sink sink;
	bool wants_sorted; /* each sum in the order of the canonical stream, not of its binary */
	void *context;

	/* Announces a binary's records, which stand where its first file stood. May be NULL. */
	void (*begin_sum)(void *context, size_t file, bool has_other_files);

	/* Takes the temporal traces of a file, as lines of the stream. */
	void (*take_traces)(void *context, size_t file, struct span lines);

	/* Reads a file that was not summed. May be NULL if only bytes were added. */
	void (*read_alone)(void *context, size_t file);
};

/*
 * Emits everything up to the first file that still waits for room. With keeps_layouts, more bytes
 * may then be added to the same sums. More files may be added only after presum_drop_emitted.
 */
void presum_emit(struct presum *presum, const struct presum_receiver *receiver);

/* Frees what presum_emit has just emitted, which makes room for more. */
void presum_drop_emitted(struct presum *presum);

/*
 * The same for a caller that wants each file by itself, and queues one at a time. It empties the
 * sums but keeps the layouts, if there is room. A binary's later files then come without the
 * functions that they did not run. It needs keeps_layouts.
 */
void presum_empty_emitted(struct presum *presum);

#endif
