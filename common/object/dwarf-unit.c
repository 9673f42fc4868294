/* The debug sections, and the units that .debug_info is divided into. */
#include <inttypes.h>

#include "object/dwarf-private.h"

enum unit_type { DW_UT_type = 2, DW_UT_skeleton = 4, DW_UT_split_compile, DW_UT_split_type };

/* Real files spend less than one unit of the budget for each of their bytes. */
enum { BUDGET_PER_BYTE = 8 };

static void
read_unit_header(struct unit *unit, struct cursor *info)
{
	struct encoding *encoding = &unit->encoding;
	struct cursor c = dwarf_contribution(info, &encoding->offset_size);
	uint8_t type = 0;

	encoding->version = cur_u16(&c);
	if (encoding->version >= 5) {
		type = cur_u8(&c);
		encoding->address_size = cur_u8(&c);
	}
	unit->abbrev_offset = cur_uint(&c, encoding->offset_size);
	if (encoding->version < 5)
		encoding->address_size = cur_u8(&c);
	encoding_check(*encoding, &c);
	if (type == DW_UT_type || type == DW_UT_split_type)
		cur_take(&c, 8U + encoding->offset_size);
	else if (type == DW_UT_skeleton || type == DW_UT_split_compile)
		unit->split_id = cur_u64(&c);
	unit->end = info->pos;
	unit->first_die = unit->end - cur_left(&c);
}

struct cursor
dwarf_section(struct dwarf *dwarf, struct elf_section *section, const char *name)
{
	struct cursor c = elf_read_section(dwarf->elf, section, dwarf->error);

	/* Messages give offsets within the section, as dumps of DWARF do. */
	c.section = name;
	c.origin = 0;
	dwarf->budget += (uint64_t)c.len * BUDGET_PER_BYTE;
	return c;
}

struct cursor
dwarf_named_section(struct dwarf *dwarf, const char *name)
{
	return dwarf_section(dwarf, elf_find_section(dwarf->elf, name), name);
}

void
dwarf_load_sections(struct dwarf *dwarf)
{
	dwarf->info = dwarf_named_section(dwarf, ".debug_info");
	dwarf->abbrev = dwarf_named_section(dwarf, ".debug_abbrev");
	dwarf->str = dwarf_named_section(dwarf, ".debug_str");
	dwarf->str_offsets = dwarf_named_section(dwarf, ".debug_str_offsets");
	dwarf->line = dwarf_named_section(dwarf, ".debug_line");
	dwarf->line_str = dwarf_named_section(dwarf, ".debug_line_str");
	dwarf->addr = dwarf_named_section(dwarf, ".debug_addr");
	dwarf->aranges = dwarf_named_section(dwarf, ".debug_aranges");
	dwarf->ranges = dwarf_named_section(dwarf, ".debug_ranges");
	dwarf->rnglists = dwarf_named_section(dwarf, ".debug_rnglists");
}

void
dwarf_list_units(struct dwarf *dwarf)
{
	for (struct cursor info = dwarf->info; cur_more(&info);) {
		struct unit *unit = ARRAY_PUSH(dwarf->units);

		*unit = (struct unit){.dwarf = dwarf, .start = info.pos};
		read_unit_header(unit, &info);
	}
}

bool
dwarf_is_present(const struct elf *elf)
{
	const struct elf_section *info = elf_find_section(elf, ".debug_info");

	return info && info->type != ELF_SECTION_NO_BITS && info->size;
}

static bool
check_usable(const struct elf *elf, struct error *error)
{
	if (!dwarf_is_present(elf) && elf_find_section(elf, ".debug_info.dwo"))
		return fail(error, "expected a linked program, found only its split DWARF");
	if (elf->type == ELF_RELOCATABLE)
		return fail(error, "expected a linked program, found a relocatable object file");
	if (!dwarf_is_present(elf))
		return fail(error, "expected debug information, found no .debug_info section");
	return true;
}

struct dwarf *
dwarf_open(const struct elf *elf, struct error *error)
{
	if (!check_usable(elf, error))
		return NULL;

	struct dwarf *dwarf = xcalloc(1, sizeof *dwarf);

	dwarf->error = error;
	dwarf->elf = elf;
	dwarf_load_sections(dwarf);
	dwarf_list_units(dwarf);
	if (!failed(error))
		return dwarf;
	dwarf_close(dwarf);
	return NULL;
}

void
dwarf_close(struct dwarf *dwarf) /* NOLINT(misc-no-recursion): parts have no parts */
{
	if (!dwarf)
		return;
	dwarf_close_files(dwarf);
	free(dwarf->units.items);
	map_free(&dwarf->abbrev_tables);
	map_free(&dwarf->line_tables);
	free(dwarf->functions_with_calls.items);
	arena_free(&dwarf->calls);
	arena_free(&dwarf->arena);
	free(dwarf);
}

struct unit *
unit_at(const struct dwarf *dwarf, uint64_t offset)
{
	for (size_t low = 0, high = dwarf->units.len; low < high;) {
		size_t middle = low + (high - low) / 2;
		struct unit *unit = &dwarf->units.items[middle];

		if (offset < unit->start)
			high = middle;
		else if (offset >= unit->end)
			low = middle + 1;
		else
			return unit;
	}
	error_set(dwarf->error,
		  ".debug_info: expected a unit at offset %" PRIu64 ", found the end at %zu",
		  offset, dwarf->info.len);
	return NULL;
}

/*
 * A split unit's tables of strings and ranges start right after their headers, which hold a length
 * and 4 or 8 more bytes. Before DWARF 5 there were no headers.
 */
static void
set_split_bases(struct unit *unit)
{
	const unsigned length_size = unit->encoding.offset_size == 8 ? 12 : 4;

	if (unit->encoding.version >= 5) {
		unit->str_offsets_base = length_size + 4;
		unit->rnglists_base = length_size + 8;
	}
}

/* Decodes a unit's root DIE on first use. Returns false on failure, and for an empty unit. */
bool
unit_load(struct unit *unit)
{
	if (unit->abbrevs)
		return unit->root.abbrev != NULL;
	unit->abbrevs = abbrev_table_of(unit);
	if (unit->first_die == unit->end || !die_at(unit, unit->first_die, &unit->root))
		return false;
	die_number(&unit->root, DW_AT_GNU_dwo_id, &unit->split_id);
	if (unit->dwarf->is_split) {
		set_split_bases(unit);
		return true;
	}
	die_number(&unit->root, DW_AT_GNU_addr_base, &unit->addr_base);
	die_number(&unit->root, DW_AT_str_offsets_base, &unit->str_offsets_base);
	die_number(&unit->root, DW_AT_addr_base, &unit->addr_base);
	die_number(&unit->root, DW_AT_rnglists_base, &unit->rnglists_base);
	die_address(&unit->root, DW_AT_low_pc, &unit->base_address);
	die_string(&unit->root, DW_AT_comp_dir, &unit->directory);
	return true;
}

/* Returns the unit, or a skeleton's split unit; or NULL on failure, and for an empty unit. */
struct unit *
unit_with_dies(struct unit *unit)
{
	struct span file;

	if (unit->split)
		return unit->split;
	if (!unit_load(unit))
		return NULL;
	if (!die_string(&unit->root, DW_AT_dwo_name, &file) &&
	    !die_string(&unit->root, DW_AT_GNU_dwo_name, &file))
		return unit;

	struct unit *split = unit->split = find_split_unit(unit, file);

	if (split) {
		split->skeleton = unit;
		split->base_address = unit->base_address;
		split->addr_base = unit->addr_base;
		die_number(&unit->root, DW_AT_GNU_ranges_base, &split->ranges_base);
	}
	return split;
}

bool
unit_walk(struct unit *unit, die_visitor *visit, void *context)
{
	const struct error *error = unit->dwarf->error;

	if (!(unit = unit_with_dies(unit)))
		return !failed(error);
	return visit(context, &unit->root) && die_walk_below(&unit->root, visit, context);
}

bool
dwarf_walk(struct dwarf *dwarf, die_visitor *visit, void *context)
{
	for (size_t i = 0; i < dwarf->units.len; i++)
		if (!unit_walk(&dwarf->units.items[i], visit, context))
			return false;
	return true;
}
