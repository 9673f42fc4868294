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
		cur_take(&c, 8);
	unit->end = info->pos;
	unit->first_die = unit->end - cur_left(&c);
}

static struct cursor
load_section(struct dwarf *dwarf, const struct elf *elf, const char *name)
{
	struct cursor c = elf_read_section(elf, elf_find_section(elf, name), dwarf->error);

	/* Messages give offsets within the section, as dumps of DWARF do. */
	c.section = name;
	c.origin = 0;
	dwarf->budget += (uint64_t)c.len * BUDGET_PER_BYTE;
	return c;
}

static void
load_sections(struct dwarf *dwarf, const struct elf *elf)
{
	dwarf->info = load_section(dwarf, elf, ".debug_info");
	dwarf->abbrev = load_section(dwarf, elf, ".debug_abbrev");
	dwarf->str = load_section(dwarf, elf, ".debug_str");
	dwarf->str_offsets = load_section(dwarf, elf, ".debug_str_offsets");
	dwarf->line = load_section(dwarf, elf, ".debug_line");
	dwarf->line_str = load_section(dwarf, elf, ".debug_line_str");
	dwarf->addr = load_section(dwarf, elf, ".debug_addr");
	dwarf->aranges = load_section(dwarf, elf, ".debug_aranges");
	dwarf->ranges = load_section(dwarf, elf, ".debug_ranges");
	dwarf->rnglists = load_section(dwarf, elf, ".debug_rnglists");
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
		return fail(error,
			    "expected a linked program, found split DWARF, which is not supported");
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
	load_sections(dwarf, elf);
	for (struct cursor info = dwarf->info; cur_more(&info);) {
		struct unit *unit = ARRAY_PUSH(dwarf->units);

		*unit = (struct unit){.dwarf = dwarf, .start = info.pos};
		read_unit_header(unit, &info);
	}
	if (!failed(error))
		return dwarf;
	dwarf_close(dwarf);
	return NULL;
}

void
dwarf_close(struct dwarf *dwarf)
{
	if (!dwarf)
		return;
	free(dwarf->units.items);
	map_free(&dwarf->abbrev_tables);
	map_free(&dwarf->line_tables);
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

/* Decodes a unit's root DIE on first use. Returns false on failure, and for an empty unit. */
bool
unit_load(struct unit *unit)
{
	if (unit->abbrevs)
		return unit->root.abbrev != NULL;
	unit->abbrevs = abbrev_table_at(unit->dwarf, unit->abbrev_offset);
	if (unit->first_die == unit->end || !die_at(unit, unit->first_die, &unit->root))
		return false;
	die_number(&unit->root, DW_AT_str_offsets_base, &unit->str_offsets_base);
	die_number(&unit->root, DW_AT_addr_base, &unit->addr_base);
	die_number(&unit->root, DW_AT_rnglists_base, &unit->rnglists_base);
	die_address(&unit->root, DW_AT_low_pc, &unit->base_address);
	die_string(&unit->root, DW_AT_comp_dir, &unit->directory);
	return true;
}

bool
unit_walk(struct unit *unit, die_visitor *visit, void *context)
{
	struct span file;

	if (!unit_load(unit))
		return !failed(unit->dwarf->error);
	if (die_string(&unit->root, DW_AT_dwo_name, &file) ||
	    die_string(&unit->root, DW_AT_GNU_dwo_name, &file))
		return fail(unit->dwarf->error,
			    ".debug_info at offset %zu: expected a whole unit, found split DWARF "
			    "(%.*s), which is not supported",
			    unit->start, SPAN_BRIEF(file));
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
