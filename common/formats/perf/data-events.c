/* What describes a recording: its events, their names, and the build ids of its modules. */
#include <inttypes.h>

#include "base/diag.h"
#include "formats/perf/data.h"
#include "stream/address.h"
#include "stream/name.h"

/* Where a perf_event_attr that is new enough has its branch_sample_type. */
enum { BRANCH_TYPE_AT = 72 };

/* Positions among the flags of the attributes. */
enum { EXCLUDE_USER = 4, EXCLUDE_KERNEL = 5, SAMPLE_ID_ALL = 18 };

/* The flags are C's bit fields, which a big-endian compiler allots from the top. */
static bool
has_flag(const struct perf_data *data, uint64_t flags, unsigned position)
{
	return flags >> (data->big_endian ? 63 - position : position) & 1;
}

/* Names an event as perf would, for a recording that has lost its names or never had any. */
static struct span
default_name(struct perf_data *data, uint32_t type, uint64_t config, uint64_t flags)
{
	enum { HARDWARE, SOFTWARE, RAW = 4 };
	static const char *const names[][6] = {
	    [HARDWARE] = {"cycles", "instructions", "cache-references", "cache-misses", "branches",
			  "branch-misses"},
	    [SOFTWARE] = {"cpu-clock", "task-clock", "page-faults", "context-switches",
			  "cpu-migrations", "minor-faults"}};
	struct buf *name = &data->recording->scratch;

	name->len = 0;
	if (type < COUNT_OF(names) && config < COUNT_OF(names[0]))
		buf_puts(name, names[type][config]);
	else if (type == RAW)
		buf_printf(name, "r%" PRIx64, config);
	else
		buf_printf(name, "type%" PRIu32 "-%" PRIx64, type, config);
	if (has_flag(data, flags, EXCLUDE_USER) != has_flag(data, flags, EXCLUDE_KERNEL))
		buf_puts(name, has_flag(data, flags, EXCLUDE_KERNEL) ? ":u" : ":k");
	return arena_span(&data->recording->arena, buf_view(name));
}

void
perf_read_event(struct perf_data *data, struct cursor attributes, struct cursor ids)
{
	struct event_layout layout = {0};
	const uint32_t type = cur_u32(&attributes), size = cur_u32(&attributes);
	const uint64_t config = cur_u64(&attributes);

	cur_u64(&attributes); /* the period */
	layout.fields = cur_u64(&attributes);
	layout.read_format = cur_u64(&attributes);

	const uint64_t flags = cur_u64(&attributes);

	if (size > BRANCH_TYPE_AT && cur_seek(&attributes, BRANCH_TYPE_AT))
		layout.branch_type = cur_u64(&attributes);
	if (cur_ok(&attributes))
		layout.event = recording_add_event(data->recording, data->error);
	if (!layout.event)
		return;
	if (layout.fields & HAS_USER_STACK && !data->layouts.len)
		warn("the call stacks of --call-graph dwarf are left out; perf script "
		     "--show-mmap-events unwinds them, and its text can be read");
	layout.has_trailer = has_flag(data, flags, SAMPLE_ID_ALL);
	layout.event->name = default_name(data, type, config, flags);

	/* The low three bits are levels of privilege, and the others up to 13 select branches. */
	const uint64_t selection = layout.branch_type & 0x3ff8;

	layout.event->skips_branches = selection && !(selection & BRANCHES_ANY);

	struct event_layout *kept = arena_copy(&data->recording->arena, &layout, sizeof layout);

	*ARRAY_PUSH(data->layouts) = kept;
	while (cur_more(&ids))
		map_set_id(&data->layouts_by_id, cur_u64(&ids), kept);
}

static void
name_event(struct perf_data *data, const struct event_layout *layout, struct span padded)
{
	const struct span name = event_name(&data->recording->arena, span_cut(&padded, '\0'));

	if (layout && name.len)
		layout->event->name = name;
}

/* The list has the events in the order of the file's attributes. */
void
perf_read_event_names(struct perf_data *data, struct cursor *c)
{
	const uint32_t count = cur_u32(c), attribute_bytes = cur_u32(c);

	for (uint32_t i = 0; i < count && cur_ok(c); i++) {
		cur_take(c, attribute_bytes);

		const uint32_t ids = cur_u32(c);
		const struct span name = cur_span(c, cur_u32(c));

		if (cur_take(c, (uint64_t)ids * 8) && count == data->layouts.len)
			name_event(data, data->layouts.items[i], name);
	}
}

void
perf_read_event_update(struct perf_data *data, struct cursor *c)
{
	enum { UPDATE_NAME = 2 };
	const uint64_t what = cur_u64(c), id = cur_u64(c);

	if (what == UPDATE_NAME)
		name_event(data, map_get_id(&data->layouts_by_id, id), cur_span(c, cur_left(c)));
}

struct listed_id {
	struct span name, digits;
	bool is_ambiguous; /* the list has several builds under this name */
};

/* The list may name the kernel by the path of its vmlinux. Its modules are files.ko, or [names]. */
static bool
names_kernel(struct perf_header header, struct span path)
{
	return span_starts(path, SPAN(MODULE_KERNEL)) ||
	       ((header.misc & MISC_MODE) == MODE_KERNEL &&
		span_find(path, SPAN("vmlinux")) != SPAN_ABSENT &&
		span_find(path, SPAN(".ko")) == SPAN_ABSENT);
}

void
perf_read_build_id(struct perf_data *data, struct cursor *c)
{
	enum { ID_BYTES = 20, MISC_HAS_SIZE = 1 << 15 };
	struct arena *arena = &data->recording->arena;
	struct buf *hex = &data->recording->scratch;
	const uint8_t *start = cur_take(c, PERF_HEADER_BYTES);

	if (!start)
		return;

	const struct perf_header header = perf_header_at(start, c->big_endian);
	struct cursor entry =
	    cur_section(c, saturating_sub(header.size, PERF_HEADER_BYTES), "build id");

	cur_u32(&entry); /* the pid */

	const struct span id = cur_span(&entry, ID_BYTES + 4);
	struct span path = cur_span(&entry, cur_left(&entry));

	path = span_cut(&path, '\0');
	if (!cur_ok(c) || is_of_guest(header))
		return;

	const bool has_size = header.misc & MISC_HAS_SIZE;

	hex->len = 0;
	buf_hex(hex, (struct span){id.ptr,
				   has_size ? MIN(span_bytes(id)[ID_BYTES], ID_BYTES) : ID_BYTES});

	struct listed_id new = {
	    .name = names_kernel(header, path) ? SPAN(MODULE_KERNEL)
					       : name_spell(arena, arena_span(arena, path)),
	    .digits =
		arena_span(arena, has_size ? buf_view(hex) : build_id_unpadded(buf_view(hex)))};
	struct listed_id *old = map_get_text(&data->build_ids, new.name);

	if (new.digits.len && old)
		old->is_ambiguous |= !span_equal(old->digits, new.digits);
	else if (new.digits.len)
		map_put_text(&data->build_ids, arena_copy(arena, &new, sizeof new));
}

void
perf_apply_build_id(struct perf_data *data, struct perf_module *module)
{
	const bool is_kernel = span_starts(module->name, SPAN(MODULE_KERNEL));
	const struct listed_id *listed =
	    map_get_text(&data->build_ids, is_kernel ? SPAN(MODULE_KERNEL) : module->name);

	if (!listed || module->build_id.len || module->id_came_later)
		return;
	module->id_came_later = true;
	if (!listed->is_ambiguous) {
		module->build_id = listed->digits;
		return;
	}

	/*
	 * The list does not say which mapping had which build. An id that no binary has keeps these
	 * samples out of the profile of either.
	 */
	module->build_id = SPAN("00");
	warn("%.*s: several builds ran under this name, and their samples cannot be told apart; "
	     "use perf record --buildid-mmap",
	     SPAN_BRIEF(module->name));
}
