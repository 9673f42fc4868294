/* Reads a raw profile's functions from its binary's debug information or sections. */
#include "formats/raw/correlate.h"

#include <inttypes.h>

#include "formats/raw/debug-counters.h"
#include "stream/name.h"

/* -profile-correlate=binary puts the records and names in these sections, which are not loaded. */
#define FUNCTIONS_SECTION "__llvm_covdata"
#define NAMES_SECTION "__llvm_covnames"

/*
 * Refuses a binary that did not write the profile. If either lacks a binary id, the only evidence
 * is the size of the counters section.
 */
static bool
check_counters(const struct raw_layout *layout, const struct binary *binary, struct error *error)
{
	const struct elf_section *counters = elf_find_section(&binary->elf, COUNTERS_SECTION);
	const uint64_t size = counters ? counters->size : 0;

	return size == layout->counter_bytes ||
	       (counters && binary->id.len && layout->binary_ids.len) ||
	       fail(error,
		    "wrong binary: the profile has %zu bytes of counters, but %s has %" PRIu64,
		    layout->counter_bytes, binary->path, size);
}

/*
 * Adds a function unless its counters were seen before. Every compilation unit that uses an inline
 * function describes its counters, but they must be counted once.
 */
static void
add_function(struct raw_layout *layout, struct map *offsets, struct raw_function function)
{
	if (!map_get_id(offsets, function.counters_at)) {
		map_put_id(offsets, function.counters_at, layout);
		*ARRAY_PUSH(layout->functions) = function;
	}
}

static bool
add_probe_points(struct raw_layout *layout, const struct probe_points *points, struct error *error)
{
	struct map offsets = {0};

	for (size_t i = 0; i < points->list.len; i++) {
		const struct probe_point *point = &points->list.items[i];
		struct raw_function function = {
		    .hash = point->hash,
		    .counters_at = point->offset,
		    .ncounters = (uint32_t)MIN(point->count, UINT32_MAX),
		    .bitmap_at = (uint32_t)MIN(point->bitmap_offset, UINT32_MAX),
		    .bitmap_size = (uint32_t)MIN(point->bitmap_size, UINT32_MAX)};

		if (!name_import(&layout->arena, arena_span(&layout->arena, point->name),
				 &function.name, error))
			break;
		function.id = name_id(function.name);
		add_function(layout, &offsets, function);
	}
	map_free(&offsets);
	return !failed(error);
}

static bool
has_any_bitmap(const struct raw_layout *layout)
{
	for (size_t i = 0; i < layout->functions.len; i++)
		if (layout->functions.items[i].bitmap_size)
			return true;
	return false;
}

static bool
correlate_by_debug_info(struct raw_layout *layout, struct binary *binary, struct error *error)
{
	struct probe_points points = {0};

	if (!(binary = binary_with_dwarf(binary, error)))
		return false;
	probe_points_read(&points, &binary->elf, binary->dwarf, binary->path, &binary->error);
	if (binary_check(binary, error))
		add_probe_points(layout, &points, error);
	if (!failed(error) && layout->bitmap_bytes && !has_any_bitmap(layout))
		warn(
		    "%s: its debug information does not describe its MC/DC bitmaps, which are left "
		    "out; clang does that since release 23",
		    binary->path);
	free(points.list.items);
	return !failed(error);
}

static uint64_t
section_address(const struct elf *elf, const char *name)
{
	const struct elf_section *section = elf_find_section(elf, name);

	return section ? section->address : 0;
}

/*
 * Adds the function records that the binary holds. They are laid out as in a raw profile, but their
 * pointers are absolute addresses.
 */
static void
add_records(struct raw_layout *layout, const struct raw_record_form *form, const struct elf *elf,
	    struct cursor *c)
{
	const uint64_t counters = section_address(elf, COUNTERS_SECTION);
	const uint64_t bitmaps = section_address(elf, BITMAPS_SECTION);
	const bool big = elf->big_endian;
	struct map offsets = {0};

	for (const uint8_t *r; cur_more(c) && (r = cur_take(c, form->size));) {
		struct raw_function f = {
		    .id = load64(r, big),
		    .hash = load64(r + 8, big),
		    .counters_at =
			raw_pointer(r + form->counters, form->pointer_size, big) - counters,
		    .ncounters = load32(r + form->ncounters, big)};

		if (form->bitmap && (f.bitmap_size = load32(r + form->bitmap_size, big))) {
			uint64_t at =
			    raw_pointer(r + form->bitmap, form->pointer_size, big) - bitmaps;

			f.bitmap_at = (uint32_t)MIN(at, UINT32_MAX);
		}
		f.name = name_list_take(layout->names, f.id);
		/* The linker may keep the record of a function that it discarded. */
		if (f.counters_at < layout->counter_bytes)
			add_function(layout, &offsets, f);
	}
	map_free(&offsets);
}

static bool
has_records(const struct binary *binary)
{
	const struct elf_section *section = elf_find_section(&binary->elf, FUNCTIONS_SECTION);

	return section && section->type != ELF_SECTION_NO_BITS;
}

static bool
correlate_by_sections(struct raw_layout *layout, const struct raw_header *header,
		      const struct binary *binary, struct error *error)
{
	while (binary->twin && !has_records(binary))
		binary = binary->twin;

	const struct elf *elf = &binary->elf;
	struct cursor names = elf_read_section(elf, elf_find_section(elf, NAMES_SECTION), error);
	struct cursor records =
	    elf_read_section(elf, elf_find_section(elf, FUNCTIONS_SECTION), error);

	if (!has_records(binary))
		error_set(error,
			  "no section " FUNCTIONS_SECTION ": it is stripped, or was not built "
			  "with -mllvm -profile-correlate=binary%s",
			  header->flags & FLAG_IR ? "" : "; nor has it debug information");
	else if (name_list_read(layout->names, &names))
		add_records(layout, &header->form, elf, &records);
	if (!layout->functions.len)
		error_set(error, FUNCTIONS_SECTION " describes none of the profile's counters");
	return !failed(error) || fail_at(error, "%s", binary->path);
}

/*
 * Chooses between the two kinds of correlation. An IR profile has a flag that says which it needs.
 * A front-end profile has none, so the binary's sections decide.
 */
static bool
needs_debug_info(const struct raw_header *header, const struct binary *binary)
{
	bool has_dwarf = false;

	if (header->flags & (FLAG_DEBUG_INFO | FLAG_IR))
		return header->flags & FLAG_DEBUG_INFO;
	for (; binary; binary = binary->twin) {
		if (elf_find_section(&binary->elf, FUNCTIONS_SECTION))
			return false;
		has_dwarf |= dwarf_is_present(&binary->elf);
	}
	return has_dwarf;
}

bool
raw_correlate(struct raw_layout *layout, const struct raw_profile *profile,
	      const struct import *import)
{
	struct binaries *set = import->options->binaries;
	struct error *error = import->error;
	struct binary *binary = NULL;

	if (binaries_claim(set, error))
		binary =
		    binaries_match(set, layout->binary_ids.items, layout->binary_ids.len, error);
	if (binary && check_counters(layout, binary, error)) {
		if (needs_debug_info(&profile->header, binary))
			correlate_by_debug_info(layout, binary, error);
		else
			correlate_by_sections(layout, &profile->header, binary, error);
	}
	error->is_elsewhere = failed(error);
	if (failed(error) && error->problem != PROBLEM_NOT_AN_OBJECT)
		error->problem = error->problem == PROBLEM_HEAP_NEEDS_BINARY
				     ? PROBLEM_NEEDS_CORRELATION
				     : PROBLEM_CORRELATION;
	return binaries_release(set, error);
}
