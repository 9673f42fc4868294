/*
 * The parts of the reader of perf.data. The file has a header, the attributes of each event, the
 * records, and then features such as build ids. A pipe has only records, and some of those hold the
 * attributes and the features.
 *
 * data.c finds these parts, data-events.c reads what describes the recording, and data-records.c
 * reads what happened during it.
 */
#ifndef FORMATS_PERF_DATA_H
#define FORMATS_PERF_DATA_H

#include "base/cursor.h"
#include "formats/perf/processes.h"

/* The kernel writes the types below 64, and perf the others. */
enum perf_record_type {
	PERF_MMAP = 1,
	PERF_LOST = 2,
	PERF_COMM = 3,
	PERF_EXIT = 4,
	PERF_FORK = 7,
	PERF_SAMPLE = 9,
	PERF_MMAP2 = 10,
	PERF_LOST_SAMPLES = 13,
	PERF_ATTR = 64,
	PERF_TRACING_DATA = 66,
	PERF_BUILD_ID = 67,
	PERF_FINISHED_ROUND = 68,
	PERF_AUXTRACE_INFO = 70,
	PERF_AUXTRACE = 71,
	PERF_EVENT_UPDATE = 78,
	PERF_FEATURE = 80,
	PERF_COMPRESSED = 81,
	PERF_COMPRESSED2 = 83,
};

struct perf_header {
	uint32_t type;
	uint16_t misc, size;
};

enum { PERF_HEADER_BYTES = 8 };

static inline struct perf_header
perf_header_at(const void *bytes, bool big_endian)
{
	const char *at = bytes;

	return (struct perf_header){load32(at, big_endian), load16(at + 4, big_endian),
				    load16(at + 6, big_endian)};
}

/* The low bits of misc say whose code a record is about. */
enum { MISC_MODE = 7, MODE_KERNEL = 1, MODE_GUEST_KERNEL = 4, MODE_GUEST_USER = 5 };

static inline bool
is_of_guest(struct perf_header header)
{
	return (header.misc & MISC_MODE) == MODE_GUEST_KERNEL ||
	       (header.misc & MISC_MODE) == MODE_GUEST_USER;
}

/* The fields that a sample may have. */
enum {
	HAS_IP = 1 << 0,
	HAS_TID = 1 << 1,
	HAS_TIME = 1 << 2,
	HAS_ADDR = 1 << 3,
	HAS_READ = 1 << 4,
	HAS_CALLCHAIN = 1 << 5,
	HAS_ID = 1 << 6,
	HAS_CPU = 1 << 7,
	HAS_PERIOD = 1 << 8,
	HAS_STREAM_ID = 1 << 9,
	HAS_RAW = 1 << 10,
	HAS_BRANCHES = 1 << 11,
	HAS_USER_STACK = 1 << 13, /* a copy of the stack's memory, which only perf can unwind */
	HAS_IDENTIFIER = 1 << 16,
};

/* The bits of branch_sample_type that matter here. */
enum { BRANCHES_ANY = 1 << 3, BRANCHES_CALL_STACK = 1 << 11, BRANCHES_HW_INDEX = 1 << 17 };

/* How the records of one event are laid out. */
struct event_layout {
	struct perf_event *event;
	uint64_t fields, read_format, branch_type;
	bool has_trailer; /* records other than samples end in a time and an id */
};

struct perf_data {
	struct recording *recording;
	bool big_endian;
	struct error *error;

	ARRAY(struct event_layout *) layouts;
	struct map layouts_by_id; /* an event has an id for each buffer that it writes to */
	struct map build_ids;	  /* of struct listed_id, by path */

	struct processes processes;
	const struct perf_module *unknown;
	uint64_t lost_records, lost_samples;
	ARRAY(struct perf_address) stack;
	ARRAY(struct perf_branch) branches;
};

static inline struct cursor
perf_cursor(const struct perf_data *data, struct span bytes, uint64_t origin, const char *section)
{
	struct cursor c = cur_over(bytes, section, data->error);

	c.origin = origin;
	c.big_endian = data->big_endian;
	return c;
}

/* The bytes that so many fields of 64 bits take. */
static inline size_t
field_bytes(uint64_t fields)
{
	size_t bytes = 0;

	for (; fields; fields &= fields - 1)
		bytes += 8;
	return bytes;
}

/* data-events.c. Each function that takes a cursor leaves any failure in it. */

/* Adds an event, from its attributes and the list of its ids. */
void perf_read_event(struct perf_data *data, struct cursor attributes, struct cursor ids);
void perf_read_event_names(struct perf_data *data, struct cursor *c);
void perf_read_event_update(struct perf_data *data, struct cursor *c);

/* Reads one entry of the list of build ids, with its header. */
void perf_read_build_id(struct perf_data *data, struct cursor *c);

/* Gives a module the build id that the list has for it, unless it has one. */
void perf_apply_build_id(struct perf_data *data, struct perf_module *module);

/* data-records.c. The record starts with its header, and has the size that this gives. */

/* Returns the time of a record of the kernel's, or 0 if it has none. */
uint64_t perf_record_time(const struct perf_data *data, struct span record);

/* Takes such a record, in the order of time. */
void perf_take_record(struct perf_data *data, struct span record, uint64_t origin);

#endif
