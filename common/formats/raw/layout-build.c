/* Builds a layout: decodes the function records of a raw profile, and checks each of them. */
#include "formats/raw/layout.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "formats/instr/hashes.h"
#include "formats/raw/correlate.h"
#include "formats/raw/sharing.h"

/*
 * Turns a pointer in a record into an offset in its section. Since LLVM 14 the pointer is relative
 * to its own record and delta to the first record, so from_first gives the distance between the
 * two. For older, absolute pointers it is 0.
 */
static uint64_t
offset_in_section(const struct raw_header *h, const char *record, unsigned pointer, uint64_t delta,
		  uint64_t from_first)
{
	const unsigned size = h->form.pointer_size;

	return raw_wrap(raw_pointer(record + pointer, size, h->big_endian) - delta + from_first,
			size);
}

/*
 * Returns whether the records hold relative pointers. Version 7 was written both ways, so both
 * readings are tried, to see which one ends exactly at the end of the counters.
 */
static bool
has_relative_pointers(const struct raw_profile *profile)
{
	const struct raw_header *h = &profile->header;
	const struct span records = raw_bytes(profile, RAW_FUNCTIONS);
	uint64_t ends[2] = {0, 0};

	if (h->version != 7)
		return h->version > 7;
	for (size_t at = 0; at < records.len; at += h->form.size) {
		const char *record = records.ptr + at;
		uint64_t size = load32(record + h->form.ncounters, h->big_endian) * (uint64_t)8;

		for (size_t relative = 0; relative < 2; relative++) {
			uint64_t start = offset_in_section(h, record, h->form.counters,
							   h->counters_delta, relative * at);

			ends[relative] = MAX(ends[relative], saturating_add(start, size));
		}
	}
	return ends[0] != h->sections[RAW_COUNTERS].size &&
	       ends[1] == h->sections[RAW_COUNTERS].size;
}

static void
decode_function(struct raw_function *f, const struct raw_header *h, const char *record,
		uint64_t from_first)
{
	const struct raw_record_form *form = &h->form;

	memset(f, 0, sizeof *f);
	f->id = load64(record, h->big_endian);
	f->hash = load64(record + 8, h->big_endian);
	f->counters_at =
	    offset_in_section(h, record, form->counters, h->counters_delta, from_first);
	f->ncounters = load32(record + form->ncounters, h->big_endian);
	f->bitmap_size = form->bitmap ? load32(record + form->bitmap_size, h->big_endian) : 0;
	for (size_t kind = 0; kind < form->value_kinds; kind++)
		f->sites[kind] = load16(record + form->sites + 2 * kind, h->big_endian);
	if (f->bitmap_size) {
		uint64_t at =
		    offset_in_section(h, record, form->bitmap, h->bitmap_delta, from_first);

		f->bitmap_at = (uint32_t)MIN(at, UINT32_MAX);
	}
}

static bool
read_names(struct name_list *list, const struct raw_profile *profile, enum raw_section section,
	   const struct import *import)
{
	struct error cut = {0}; /* dropped: only a salvage gets here, and it has reported the cut */
	struct cursor c = raw_section(profile, section, &cut);

	c.error = import->error;
	return name_list_read(list, &c) || import_salvage(import);
}

static bool
read_functions(struct raw_layout *layout, const struct raw_profile *profile,
	       const struct import *import)
{
	const struct raw_header *h = &profile->header;
	const struct span records = raw_bytes(profile, RAW_FUNCTIONS);
	const bool relative = has_relative_pointers(profile);

	if (!read_names(layout->names, profile, RAW_NAMES, import) ||
	    !read_names(&layout->vtable_names, profile, RAW_VTABLE_NAMES, import))
		return false;
	ARRAY_RESERVE(layout->functions, records.len / h->form.size);
	for (size_t at = 0; at < records.len; at += h->form.size) {
		struct raw_function *f = ARRAY_PUSH(layout->functions);

		decode_function(f, h, records.ptr + at, relative ? at : 0);
		f->name = name_list_take(layout->names, f->id);
	}
	return true;
}

/*
 * Reports counters that lie outside their section. LLVM has a message for each way in which that
 * can happen, so the error records which one applies.
 */
static bool
refuse_counters(const struct raw_layout *layout, const struct raw_function *f, struct error *error)
{
	const int64_t at = (int64_t)f->counters_at, bytes = (int64_t)layout->counter_bytes;

	if (at < 0)
		error_expect_details(error, PROBLEM_COUNTERS_START_BEFORE, "%" PRId64, at);
	else if (at >= bytes)
		error_expect_details(error, PROBLEM_COUNTERS_START_AFTER, "%" PRId64 " %" PRId64,
				     at, bytes - 1);
	else if (f->ncounters > (bytes - at) / (int64_t)layout->counter_size)
		error_expect_details(error, PROBLEM_COUNTERS_END_AFTER, "%" PRIu32 " %" PRId64,
				     f->ncounters, (bytes - at) / (int64_t)layout->counter_size);
	return fail(error,
		    "%.*s: expected counters within their section of %zu bytes, found %" PRIu32
		    " at offset %" PRId64,
		    SPAN_BRIEF(f->name), layout->counter_bytes, f->ncounters, at);
}

static bool
check_function(const struct raw_layout *layout, const struct raw_function *f, struct error *error)
{
	const uint32_t least = raw_timestamp_counters(layout->flags) + 1;
	const uint64_t size = (uint64_t)f->ncounters * layout->counter_size;

	if (f->name.len == 0)
		return fail(error, "expected a name whose MD5 is %016" PRIx64 ", found none",
			    f->id);
	if (f->ncounters < least || f->ncounters > LIMIT_COUNTERS)
		return fail_as(error, f->ncounters ? PROBLEM_MALFORMED : PROBLEM_NO_COUNTERS,
			       "%.*s: expected from %" PRIu32 " to %" PRIu32
			       " counters, found %" PRIu32,
			       SPAN_BRIEF(f->name), least, LIMIT_COUNTERS, f->ncounters);
	if (saturating_add(f->counters_at, size) > layout->counter_bytes ||
	    f->counters_at % layout->counter_size != layout->counter_lead)
		return refuse_counters(layout, f, error);
	return (uint64_t)f->bitmap_at + f->bitmap_size <= layout->bitmap_bytes ||
	       fail(error,
		    "%.*s: expected a bitmap within its section of %zu bytes, found %" PRIu32
		    " bytes at offset %" PRIu32,
		    SPAN_BRIEF(f->name), layout->bitmap_bytes, f->bitmap_size, f->bitmap_at);
}

/*
 * Returns whether to leave out records whose names are missing, and warns if so. llvm-profdata
 * accepts such records, so prof-llvm must not fail unless all the names are missing.
 */
static bool
may_skip_nameless(const struct raw_layout *layout, const struct import *import)
{
	size_t nameless = 0;

	for (size_t i = 0; i < layout->functions.len; i++)
		nameless += layout->functions.items[i].name.len == 0;
	if (!like_llvm.skips_unusable_functions || nameless == 0 ||
	    nameless == layout->functions.len)
		return false;
	warn("%s: %zu of its %zu function records have no name, and are left out",
	     import->source->name, nameless, layout->functions.len);
	return true;
}

static bool
check_functions(struct raw_layout *layout, const struct raw_profile *profile,
		const struct import *import)
{
	const struct raw_header *h = &profile->header;

	layout->lacks_names = may_skip_nameless(layout, import);
	if (layout->functions.len && layout->counter_bytes)
		layout->counter_lead =
		    (size_t)(layout->functions.items->counters_at % h->counter_size);
	for (size_t i = 0; i < layout->functions.len; i++) {
		struct raw_function *f = &layout->functions.items[i];

		if (f->sites[0] || f->sites[1] || f->sites[2])
			*ARRAY_PUSH(layout->with_values) = (struct raw_sites){
			    (uint32_t)i, {f->sites[0], f->sites[1], f->sites[2]}};
		if ((layout->lacks_names && !f->name.len) ||
		    check_function(layout, f, import->error))
			continue;
		if (h->sections[RAW_FUNCTIONS].size)
			error_prefix(import->error, "function records at offset %" PRIu64,
				     profile->origin + h->sections[RAW_FUNCTIONS].start +
					 i * h->form.size);
		if (!import_salvage(import))
			return false;
		f->name.len = 0;
	}
	return true;
}

/*
 * Whether the functions have short hashes. Looking at all their names is slow, so they are taken in
 * rounds, each spread evenly over the program, until there is ample evidence.
 */
static bool
layout_proves_short_hashes(const struct raw_layout *layout)
{
	enum { ROUNDS = 31, AMPLE = 1000 };
	const struct raw_function *functions = layout->functions.items;
	struct hash_evidence found = {0};

	for (size_t round = 0; round < ROUNDS && found.short_hashes + found.full_hashes < AMPLE;
	     round++)
		for (size_t i = round; i < layout->functions.len; i += ROUNDS)
			hash_evidence_add(&found, functions[i].name, functions[i].hash);
	return proves_short_hashes(found);
}

/*
 * Returns the oldest LLVM release that could have written the profile. Output meant for that
 * release can be read by whichever release really did.
 */
static unsigned
oldest_toolchain(const struct raw_layout *layout, unsigned version)
{
	const unsigned first = llvm_first_of_raw(version);
	const unsigned first_with_traces = llvm_of_indexed(INDEXED_TRACES);

	if (layout->flags & FLAG_TEMPORAL && first < first_with_traces)
		return first_with_traces;
	if (layout->flags & FLAG_IR || llvm_has(first, LLVM_SHORT_HASHES) ||
	    !llvm_has(llvm_last_of_raw(version), LLVM_SHORT_HASHES))
		return first;
	return layout_proves_short_hashes(layout) ? llvm_first_with(LLVM_SHORT_HASHES) : first;
}

bool
raw_layout_build(struct raw_layout *layout, const struct raw_profile *profile,
		 const struct import *import)
{
	const struct raw_header *h = &profile->header;
	const bool needs_binary =
	    h->sections[RAW_FUNCTIONS].size == 0 && h->sections[RAW_COUNTERS].size;
	struct cursor ids = raw_section(profile, RAW_BINARY_IDS, import->error);

	layout->flags = h->flags;
	layout->counter_size = h->counter_size;
	layout->counter_bytes = (size_t)h->sections[RAW_COUNTERS].size;
	layout->bitmap_bytes = (size_t)h->sections[RAW_BITMAPS].size;
	if (!(raw_layout_read_ids(layout, &ids, ids.len % 8 == 0) || import_salvage(import)) ||
	    !(needs_binary ? raw_correlate : read_functions)(layout, profile, import) ||
	    !check_functions(layout, profile, import))
		return false;
	if (!raw_resolve_sharing(layout, import->error))
		return fail_at(import->error, "function records at offset %" PRIu64,
			       profile->origin + h->sections[RAW_FUNCTIONS].start);
	if (needs_binary)
		layout->with_values.len = 0;
	if (h->sections[RAW_UNIFORM_COUNTERS].size)
		warn("%s: its GPU uniform counters are left out", import->source->name);
	layout->origin = (struct origin){oldest_toolchain(layout, h->version), h->version};
	name_list_index(&layout->vtable_names);
	return true;
}
