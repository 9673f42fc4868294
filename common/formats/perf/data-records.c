/* The kernel's records in perf.data: samples, and what changes the mappings of processes. */
#include <inttypes.h>

#include "formats/perf/data.h"

/* Bit 13 of misc has a meaning for each type of record. */
enum {
	MISC_MAPS_DATA = 1 << 13,
	MISC_IS_EXEC = 1 << 13,
	MISC_WAS_RUNNING = 1 << 13, /* perf made up this fork for a running process */
	MISC_HAS_BUILD_ID = 1 << 14,
	MISC_WERE_FILTERED = 1 << 15, /* the user's own filter dropped these samples */
};

/* Returns the field at that distance from the record's start, or 0 if the record is too short. */
static uint64_t
field_at(const struct perf_data *data, struct span record, size_t at)
{
	return at >= PERF_HEADER_BYTES && at <= record.len - 8
		   ? load64(record.ptr + at, data->big_endian)
		   : 0;
}

/*
 * All events have their id at the same place, since a reader must find it before it knows the
 * layout. Returns NULL for an id that no event has. Records that perf made up have the id 0.
 */
static const struct event_layout *
layout_of(const struct perf_data *data, struct span record, bool is_sample)
{
	if (data->layouts.len < 2)
		return data->layouts.len ? data->layouts.items[0] : NULL;

	const uint64_t fields = data->layouts.items[0]->fields;
	const uint64_t before = HAS_IP | HAS_TID | HAS_TIME | HAS_ADDR;
	const uint64_t after = HAS_STREAM_ID | HAS_CPU;
	uint64_t id = 0;

	if (fields & (HAS_IDENTIFIER | HAS_ID)) {
		const uint64_t between = fields & HAS_IDENTIFIER ? 0 : fields;

		id = field_at(data, record,
			      is_sample ? PERF_HEADER_BYTES + field_bytes(between & before)
					: record.len - 8 - field_bytes(between & after));
	}
	return id ? map_get_id(&data->layouts_by_id, id) : data->layouts.items[0];
}

uint64_t
perf_record_time(const struct perf_data *data, struct span record)
{
	const bool is_sample = perf_header_at(record.ptr, data->big_endian).type == PERF_SAMPLE;
	const struct event_layout *layout = layout_of(data, record, is_sample);
	const uint64_t before = HAS_IDENTIFIER | HAS_IP | HAS_TID;
	const uint64_t after = HAS_ID | HAS_STREAM_ID | HAS_CPU | HAS_IDENTIFIER;

	if (!layout || !(layout->fields & HAS_TIME) || !(is_sample || layout->has_trailer))
		return 0;
	return field_at(data, record,
			is_sample ? PERF_HEADER_BYTES + field_bytes(layout->fields & before)
				  : record.len - 8 - field_bytes(layout->fields & after));
}

enum { READ_TIMES = 3, READ_ID = 1 << 2, READ_GROUP = 1 << 3, READ_LOST = 1 << 4 };

/* Passes over the values of counters, which perf record -e EVENT:S adds. */
static void
skip_counters(struct cursor *c, uint64_t format)
{
	const uint64_t count = format & READ_GROUP ? cur_u64(c) : 1;

	cur_take(c, field_bytes(format & READ_TIMES));
	cur_take(c, saturating_mul(count, 8 + field_bytes(format & (READ_ID | READ_LOST))));
}

static void
read_call_chain(struct perf_data *data, struct cursor *c, struct locator *locator)
{
	/* Values from here up say that the kernel's or the user's part of the chain follows. */
	const uint64_t first_marker = (uint64_t)-4095;
	const size_t count = cur_backed(c, cur_u64(c), 8, "frames");

	for (size_t i = 0; i < count; i++) {
		const uint64_t address = cur_u64(c);

		if (address && address < first_marker)
			*ARRAY_PUSH(data->stack) = locate(locator, address);
	}
}

static void
read_branches(struct perf_data *data, struct cursor *c, uint64_t type, struct locator *locator)
{
	enum { ENTRY_BYTES = 24, WRONG_PATH = 1 };
	const bool big_endian = data->big_endian;
	const unsigned speculation_at = big_endian ? 38 : 24; /* a bit field of two bits */
	const uint64_t stated = cur_u64(c);

	if (type & BRANCHES_HW_INDEX)
		cur_u64(c);

	const size_t count = cur_backed(c, stated, ENTRY_BYTES, "branches");
	const uint8_t *entry = cur_take(c, count * ENTRY_BYTES);

	ARRAY_RESERVE(data->branches, count);

	struct perf_branch *branch = data->branches.items;

	for (size_t i = 0; i < count; i++, entry += ENTRY_BYTES) {
		const uint64_t from = load64(entry, big_endian), to = load64(entry + 8, big_endian);

		if ((from || to) &&
		    (load64(entry + 16, big_endian) >> speculation_at & 3) != WRONG_PATH) {
			branch->from = locate(locator, from);
			branch->to = locate(locator, to);
			branch++;
		}
	}
	data->branches.len = (size_t)(branch - data->branches.items);
}

/*
 * With --call-graph lbr, the branch stack holds the calls that have not returned. A frame is a
 * return address, and one byte past the start of the call serves as well, since it is still in the
 * call.
 */
static void
turn_calls_into_frames(struct perf_data *data, struct perf_address ip)
{
	if (!data->stack.len)
		*ARRAY_PUSH(data->stack) = ip;
	for (size_t i = 0; i < data->branches.len; i++) {
		const struct perf_address call = data->branches.items[i].from;

		*ARRAY_PUSH(data->stack) = (struct perf_address){call.module, call.offset + 1};
	}
	data->branches.len = 0;
}

static void
take_sample(struct perf_data *data, struct perf_header header, struct cursor *c)
{
	const struct event_layout *layout =
	    layout_of(data, (struct span){(const char *)c->base, c->len}, true);

	if (!layout) {
		cur_error(c, "it belongs to no event of the recording");
		return;
	}

	const uint64_t fields = layout->fields;
	struct locator locator = {.unknown = data->unknown};

	cur_take(c, field_bytes(fields & HAS_IDENTIFIER));

	const uint64_t ip = fields & HAS_IP ? cur_u64(c) : 0;
	const uint32_t pid = fields & HAS_TID ? cur_u32(c) : KERNEL_PID;

	cur_take(c, (fields & HAS_TID ? 4 : 0) +
			field_bytes(fields & (HAS_TIME | HAS_ADDR | HAS_ID | HAS_STREAM_ID |
					      HAS_CPU | HAS_PERIOD)));
	if (!is_of_guest(header)) {
		locator.own = map_get_id(&data->processes.by_pid, pid);
		locator.shared = &data->processes.kernel;
	}

	struct perf_sample sample = {
	    .event = layout->event, .ip = locate(&locator, ip), .repeats = 1};

	data->stack.len = data->branches.len = 0;
	if (fields & HAS_READ)
		skip_counters(c, layout->read_format);
	if (fields & HAS_CALLCHAIN)
		read_call_chain(data, c, &locator);
	if (fields & HAS_RAW)
		cur_take(c, cur_u32(c));
	if (fields & HAS_BRANCHES)
		read_branches(data, c, layout->branch_type, &locator);
	if (fields & HAS_BRANCHES && layout->branch_type & BRANCHES_CALL_STACK)
		turn_calls_into_frames(data, sample.ip);
	sample.stack = data->stack.items;
	sample.depth = data->stack.len;
	sample.branches = data->branches.items;
	sample.nbranches = data->branches.len;
	if (cur_ok(c))
		data->recording->visit(data->recording->context, &sample);
}

static struct task
read_task(struct cursor *c)
{
	const uint32_t pid = cur_u32(c);

	return (struct task){pid, cur_u32(c)};
}

static void
take_mapping(struct perf_data *data, struct perf_header header, struct cursor *c)
{
	/* MMAP2 has the device and the inode, or else a size, 3 spare bytes and a build id. */
	enum { IDENTITY_BYTES = 24, ID_AT = 4, PROTECTION_BYTES = 8 };
	struct recording *recording = data->recording;
	const struct task task = read_task(c);
	struct segment segment = {.start = cur_u64(c)};
	struct buf build_id = {0};

	segment.size = cur_u64(c);
	segment.offset = cur_u64(c);

	const uint8_t *identity =
	    header.type == PERF_MMAP2 ? cur_take(c, IDENTITY_BYTES + PROTECTION_BYTES) : NULL;
	const struct span path = cur_string(c);

	if (!cur_ok(c) || header.misc & MISC_MAPS_DATA || is_of_guest(header))
		return;
	if (identity && header.misc & MISC_HAS_BUILD_ID)
		buf_hex(&build_id, (struct span){(const char *)identity + ID_AT,
						 MIN(identity[0], IDENTITY_BYTES - ID_AT)});
	segment = segment_of_mapping(recording, segment, path, buf_view(&build_id));
	perf_apply_build_id(data, recording->modules.items[segment.module->number]);
	process_map(process_of(&data->processes,
			       (header.misc & MISC_MODE) == MODE_KERNEL ? KERNEL_PID : task.pid),
		    segment);
	buf_free(&build_id);
}

static void
take_fork_or_exit(struct perf_data *data, struct perf_header header, struct cursor *c)
{
	const uint32_t pid = cur_u32(c), parent_pid = cur_u32(c);
	const struct task task = {pid, cur_u32(c)};

	if (!cur_ok(c) || pid == KERNEL_PID || parent_pid == KERNEL_PID)
		return;
	if (header.type == PERF_EXIT)
		processes_exit(&data->processes, task);
	else if (!(header.misc & MISC_WAS_RUNNING) &&
		 !processes_fork(&data->processes, task, parent_pid, c->error))
		error_prefix(c->error, "record at offset %" PRIu64, c->origin);
}

static void
take_exec(struct perf_data *data, struct cursor *c)
{
	const struct task task = read_task(c);

	if (cur_ok(c) && task.pid != KERNEL_PID)
		process_of(&data->processes, task.pid)->segments.len = 0;
}

static void
take_loss(struct perf_data *data, struct perf_header header, struct cursor *c)
{
	if (header.type == PERF_LOST && cur_take(c, 8))
		data->lost_records = saturating_add(data->lost_records, cur_u64(c));
	else if (!(header.misc & MISC_WERE_FILTERED))
		data->lost_samples = saturating_add(data->lost_samples, cur_u64(c));

	/* If the kernel counts each event's losses, perf reports them a second time at the end. */
	const bool are_repeated =
	    data->layouts.len && data->layouts.items[0]->read_format & READ_LOST;

	data->recording->lost_samples =
	    are_repeated ? MAX(data->lost_records, data->lost_samples)
			 : saturating_add(data->lost_records, data->lost_samples);
}

void
perf_take_record(struct perf_data *data, struct span record, uint64_t origin)
{
	const struct perf_header header = perf_header_at(record.ptr, data->big_endian);
	struct cursor c =
	    perf_cursor(data, record, origin, header.type == PERF_SAMPLE ? "sample" : "record");

	cur_take(&c, PERF_HEADER_BYTES);
	switch (header.type) {
	case PERF_SAMPLE:
		take_sample(data, header, &c);
		break;
	case PERF_MMAP:
	case PERF_MMAP2:
		take_mapping(data, header, &c);
		break;
	case PERF_FORK:
	case PERF_EXIT:
		take_fork_or_exit(data, header, &c);
		break;
	case PERF_COMM:
		if (header.misc & MISC_IS_EXEC)
			take_exec(data, &c);
		break;
	case PERF_LOST:
	case PERF_LOST_SAMPLES:
		take_loss(data, header, &c);
		break;
	default:
		break;
	}
}
