/* Finds the parts of perf.data, and passes its records on in the order of time. */
#include "formats/perf/data.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/diag.h"
#include "codec/zstd.h"
#include "formats/perf/rounds.h"
#include "stream/address.h"

#define MAGIC SPAN("PERFILE2")
#define MAGIC_BIG_ENDIAN SPAN("2ELIFREP")
#define USE_SCRIPT "perf script --show-mmap-events -F pid,ip,dso,brstack"

enum { PIPE_HEADER_BYTES = 16, FILE_HEADER_BYTES = 104, FEATURE_WORDS = 4 };
enum feature {
	FEATURE_BUILD_IDS = 2,
	FEATURE_HOSTNAME,
	FEATURE_EVENTS = 12,
	FEATURE_DIRECTORY = 24
};

/* A part of the file. */
struct extent {
	uint64_t offset, size;
};

struct reading {
	struct perf_data data;
	struct source *source;
	struct rounds rounds;
	bool has_rounds;
	uint32_t trace_type;
	struct zstd *zstd;   /* NULL until a compressed record has come */
	struct buf inflated; /* the start of a record whose end has not */

	struct extent records;
	uint64_t features[FEATURE_WORDS]; /* a bit for each that the file has */
	bool is_unfinished;
	struct buf fetched;
};

bool
perf_data_sniff(struct span head)
{
	return span_starts(head, MAGIC) || span_starts(head, MAGIC_BIG_ENDIAN);
}

static bool
fail_cut(const struct reading *r, const char *what, uint64_t offset)
{
	return fail_as(r->data.error, PROBLEM_CUT,
		       "%s at offset %" PRIu64 ": the recording is cut short", what, offset);
}

/* Consumes the input up to an offset, or to its end. */
static bool
skip_to(struct source *source, uint64_t offset, struct error *error)
{
	while (source->offset < offset && source_fill(source, 1, error) && source->bytes.len)
		source_consume(source, (size_t)MIN(source->bytes.len, offset - source->offset));
	return source->offset == offset;
}

/* Whether the input is a plain file, so that its end can be read before its middle. */
static bool
can_seek(const struct source *source)
{
	return source->can_reopen && source->bytes_read == source->offset + source->bytes.len;
}

/* Returns a cursor over a part of the file. It is valid until the next call. */
static struct cursor
fetch(struct reading *r, struct extent part, const char *what)
{
	struct source *source = r->source;
	const uint64_t end = saturating_add(part.offset, part.size);
	struct span bytes = SPAN("");

	r->fetched.len = 0;
	if (can_seek(source)) {
		if (end <= (uint64_t)source->status.st_size && part.size <= INT32_MAX &&
		    pread(source->fd, buf_reserve(&r->fetched, (size_t)part.size),
			  (size_t)part.size, (off_t)part.offset) == (ssize_t)part.size)
			bytes = (struct span){r->fetched.data, (size_t)part.size};
	} else if (part.offset >= source->offset &&
		   source_fill(source, end - source->offset, r->data.error) &&
		   end - source->offset <= source->bytes.len) {
		bytes = (struct span){source->bytes.ptr + (part.offset - source->offset),
				      (size_t)part.size};
	}
	if (bytes.len != part.size)
		(void)fail_cut(r, what, part.offset);
	return perf_cursor(&r->data, bytes, part.offset, what);
}

static struct extent
read_extent(struct cursor *c)
{
	const uint64_t offset = cur_u64(c);

	return (struct extent){offset, cur_u64(c)};
}

static void
read_feature(struct reading *r, uint64_t feature, struct cursor *c)
{
	if (feature == FEATURE_EVENTS)
		perf_read_event_names(&r->data, c);
	while (feature == FEATURE_BUILD_IDS && cur_more(c))
		perf_read_build_id(&r->data, c);
	if (feature == FEATURE_DIRECTORY && cur_u64(c) != 0)
		(void)fail_elsewhere(c->error,
				     "perf record --threads has put the samples in other "
				     "files; use: " USE_SCRIPT " -i DIRECTORY | %s",
				     diag_program());
}

/* A table after the records locates each feature that the header's bits announce. */
static bool
read_features(struct reading *r)
{
	struct extent entry = {saturating_add(r->records.offset, r->records.size), 16};

	for (unsigned i = 0; i < 64 * FEATURE_WORDS && !failed(r->data.error); i++) {
		if (!(r->features[i / 64] >> i % 64 & 1))
			continue;

		struct cursor c = fetch(r, entry, "table of features");
		const struct extent part = read_extent(&c);

		c = fetch(r, part, "feature");
		read_feature(r, i, &c);
		entry.offset += entry.size;
	}
	return !failed(r->data.error);
}

/* Each event has its attributes, and then the extent of its ids. */
static bool
read_events(struct reading *r, struct extent table, uint64_t entry_bytes)
{
	struct buf copy = {0};
	struct cursor c = fetch(r, table, "events");

	buf_put(&copy, cur_span(&c, c.len));
	c = perf_cursor(&r->data, buf_view(&copy), table.offset, "events");
	while (cur_more(&c)) {
		const struct cursor attributes =
		    cur_section(&c, saturating_sub(entry_bytes, 16), "event");
		const struct extent ids = read_extent(&c);

		perf_read_event(&r->data, attributes, fetch(r, ids, "ids of an event"));
	}
	buf_free(&copy);
	return !failed(r->data.error);
}

static bool
read_file_header(struct reading *r, struct cursor *c)
{
	const uint64_t entry_bytes = cur_u64(c);
	const struct extent events = read_extent(c);

	r->records = read_extent(c);
	read_extent(c); /* the types of events, which perf no longer writes */
	for (size_t i = 0; i < FEATURE_WORDS; i++)
		r->features[i] = cur_u64(c);

	/* The bits are an array of longs. perf always sets this one, which shows their width. */
	if (c->big_endian && !(r->features[0] >> FEATURE_HOSTNAME & 1) &&
	    r->features[0] >> (32 + FEATURE_HOSTNAME) & 1)
		r->features[0] = r->features[0] << 32 | r->features[0] >> 32;

	/* perf writes the size of the records, and the features, only when it ends. */
	r->is_unfinished = r->records.size == 0;
	if (cur_ok(c) && r->records.offset < FILE_HEADER_BYTES)
		return cur_fail(c, "the records start inside the header");
	return cur_ok(c) && read_events(r, events, entry_bytes);
}

static void
take_in_order(void *context, struct span record, uint64_t origin)
{
	struct perf_data *data = context;

	if (failed(data->error) || data->recording->is_done)
		return;
	perf_take_record(data, record, origin);
	if (failed(data->error))
		recording_salvage(data->recording);
}

/*
 * Before Linux 3.17, perf marked no rounds, and some other recorders mark none. A round then ends
 * when it is several times as large as all the buffers, which are usually 512 KB each.
 */
static size_t
largest_round(const struct reading *r)
{
	enum { FOR_ONE_BUFFER = 1 << 20, FOR_EACH_OF_SEVERAL = 4 << 20, MOST_BUFFERS = 64 };
	const size_t buffers = r->has_rounds ? MOST_BUFFERS : r->data.layouts_by_id.len;

	return buffers < 2 ? FOR_ONE_BUFFER : FOR_EACH_OF_SEVERAL * MIN(buffers, MOST_BUFFERS);
}

static void
refuse_trace(const struct reading *r, uint64_t origin)
{
	static const char *const names[] = {"a hardware", "an Intel PT", "an Intel BTS",
					    "an Arm ETM", "an Arm SPE"};

	(void)fail_elsewhere(r->data.error,
			     "offset %" PRIu64
			     ": this is %s trace; turn it into samples with: perf "
			     "inject --itrace=i100usl --strip -i FILE -o NEW, or on Android with "
			     "simpleperf inject --output autofdo",
			     origin, names[r->trace_type < COUNT_OF(names) ? r->trace_type : 0]);
}

/* Takes a record of the kernel's. One without a time describes what was there at the start. */
static void
take_kernel_record(struct reading *r, struct span record, uint64_t origin)
{
	const uint64_t time = perf_record_time(&r->data, record);

	if (time == 0 || time == UINT64_MAX) {
		take_in_order(&r->data, record, origin);
		return;
	}
	rounds_add(&r->rounds, record, time, origin);
	if (rounds_size(&r->rounds) > largest_round(r))
		rounds_next(&r->rounds);
}

/*
 * perf record -z puts the kernel's records into one zstd stream, and cuts that into records of its
 * own. A cut may fall within a block, and a block may end within a record.
 */
static void
take_compressed(struct reading *r, struct span piece, uint64_t origin)
{
	struct error *error = r->data.error;

	if (!r->zstd)
		r->zstd = zstd_new();
	zstd_feed(r->zstd, piece);
	for (struct span block; zstd_next(r->zstd, &block, error);) {
		buf_put(&r->inflated, block);

		struct span rest = buf_view(&r->inflated);

		while (rest.len >= PERF_HEADER_BYTES && !failed(error)) {
			const struct perf_header header =
			    perf_header_at(rest.ptr, r->data.big_endian);

			if (header.size < PERF_HEADER_BYTES)
				error_set(error, "it holds a record of size %u", header.size);
			if (header.size > rest.len || failed(error))
				break;
			if (header.type < PERF_ATTR)
				take_kernel_record(r, (struct span){rest.ptr, header.size}, origin);
			rest = span_after(rest, header.size);
		}
		if (rest.len)
			memmove(r->inflated.data, rest.ptr, rest.len);
		r->inflated.len = rest.len;
	}
	if (failed(error))
		error_prefix(error, "compressed record at offset %" PRIu64, origin);
}

/* Takes a record that perf itself wrote. Returns how many further bytes belong to it. */
static uint64_t
take_own_record(struct reading *r, uint32_t type, struct cursor c)
{
	struct perf_data *data = &r->data;

	if (type != PERF_BUILD_ID)
		cur_take(&c, PERF_HEADER_BYTES);
	switch (type) {
	case PERF_ATTR: {
		struct cursor ahead = c;

		cur_u32(&ahead);

		const struct cursor attributes = cur_section(&c, cur_u32(&ahead), "event");

		perf_read_event(data, attributes, c);
		break;
	}
	case PERF_TRACING_DATA:
		return cur_u32(&c);
	case PERF_BUILD_ID:
		perf_read_build_id(data, &c);
		break;
	case PERF_FINISHED_ROUND:
		r->has_rounds = true;
		rounds_next(&r->rounds);
		break;
	case PERF_AUXTRACE_INFO:
		r->trace_type = cur_u32(&c);
		break;
	case PERF_AUXTRACE:
		refuse_trace(r, c.origin);
		break;
	case PERF_EVENT_UPDATE:
		perf_read_event_update(data, &c);
		break;
	case PERF_FEATURE:
		read_feature(r, cur_u64(&c), &c);
		break;
	case PERF_COMPRESSED:
		take_compressed(r, cur_span(&c, cur_left(&c)), c.origin);
		break;
	case PERF_COMPRESSED2:
		take_compressed(r, cur_span(&c, cur_u64(&c)), c.origin);
		break;
	default:
		break;
	}
	return 0;
}

/* Reads the records up to an offset. UINT64_MAX stands for the end of the input. */
static bool
read_records(struct reading *r, uint64_t end)
{
	struct source *source = r->source;
	struct error *error = r->data.error;

	while (source->offset < end && !failed(error) && !r->data.recording->is_done &&
	       source_fill(source, UINT16_MAX, error)) {
		const uint64_t origin = source->offset;
		struct perf_header header = {.size = PERF_HEADER_BYTES};

		if (source->bytes.len >= PERF_HEADER_BYTES)
			header = perf_header_at(source->bytes.ptr, r->data.big_endian);
		if (header.size > source->bytes.len)
			return r->is_unfinished || (end == UINT64_MAX && !source->bytes.len) ||
			       fail_cut(r, "record", origin);
		if (header.size < PERF_HEADER_BYTES || header.size > end - origin)
			return fail(error,
				    "record at offset %" PRIu64 ": its size of %u is impossible",
				    origin, header.size);
		/* Unknown types are passed over, but none is this far from those in use. */
		if (header.type == 0 || header.type > UINT16_MAX)
			return fail(error,
				    "record at offset %" PRIu64 ": its type of %" PRIu32
				    " is impossible",
				    origin, header.type);

		const struct span record = {source->bytes.ptr, header.size};
		uint64_t more = 0;

		if (header.type < PERF_ATTR)
			take_kernel_record(r, record, origin);
		else
			more = take_own_record(r, header.type,
					       perf_cursor(&r->data, record, origin, "record"));
		if (!skip_to(source, origin + header.size + more, error))
			return fail_cut(r, "record", origin);
	}
	return !failed(error);
}

/*
 * Reads the features first if it can, so that a visitor knows the build ids. A fault in them is
 * reported last, since a file that is cut among its records has no features either.
 */
static bool
read_file(struct reading *r)
{
	struct error *error = r->data.error, early = {0};
	const bool features_first = can_seek(r->source) && !r->is_unfinished;

	if (features_first && !read_features(r)) {
		if (error->is_elsewhere)
			return false;
		early = *error;
		error_clear(error);
	}
	if (!skip_to(r->source, r->records.offset, error))
		return fail_cut(r, "records", r->records.offset);
	if (r->is_unfinished) {
		if (read_records(r, UINT64_MAX) && !r->data.recording->is_done)
			warn("%s: perf has not finished this recording, as when it is killed; the "
			     "samples up to offset %" PRIu64 " are used",
			     r->source->name, r->source->offset);
	} else if (read_records(r, MIN(saturating_add(r->records.offset, r->records.size),
				       UINT64_MAX - 1))) {
		if (features_first)
			*error = early;
		else if (!r->data.recording->is_done)
			read_features(r);
	}
	return !failed(error);
}

/* The records that are still held came before any damage, so they count. */
static void
take_held_records(struct reading *r)
{
	const struct error first = *r->data.error;

	error_clear(r->data.error);
	rounds_finish(&r->rounds);
	if (failed(&first))
		*r->data.error = first;
}

bool
perf_data_read(struct recording *recording, struct source *source, struct error *error)
{
	struct reading r = {
	    .data = {.recording = recording,
		     .big_endian = span_starts(source->bytes, MAGIC_BIG_ENDIAN),
		     .error = error,
		     .unknown = recording_module(recording, SPAN(MODULE_UNKNOWN), SPAN(""))},
	    .source = source,
	    .rounds = {.take = take_in_order, .context = &r.data}};
	struct perf_data *data = &r.data;
	struct cursor c = perf_cursor(data, source->bytes, 0, "header");

	cur_take(&c, MAGIC.len);

	const uint64_t header_bytes = cur_u64(&c);

	if (header_bytes == PIPE_HEADER_BYTES && skip_to(source, header_bytes, error))
		read_records(&r, UINT64_MAX);
	else if (header_bytes < FILE_HEADER_BYTES)
		cur_error(&c, "its size of %" PRIu64 " is impossible", header_bytes);
	else if (read_file_header(&r, &c))
		read_file(&r);
	if (r.zstd && (r.inflated.len || zstd_is_waiting(r.zstd)) && !r.is_unfinished &&
	    !recording->is_done)
		(void)fail_cut(&r, "compressed records", source->offset);
	take_held_records(&r);
	for (size_t i = 0; i < recording->modules.len; i++)
		perf_apply_build_id(data, recording->modules.items[i]);
	buf_free(&r.fetched);
	buf_free(&r.inflated);
	zstd_free(r.zstd);
	free(data->layouts.items);
	free(data->stack.items);
	free(data->branches.items);
	map_free(&data->layouts_by_id);
	map_free(&data->build_ids);
	processes_free(&data->processes);
	return !failed(error);
}
