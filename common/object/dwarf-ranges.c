/* Which addresses a DIE covers, and which unit covers an address. */
#include "object/dwarf-private.h"

enum range_entry {
	DW_RLE_end_of_list,
	DW_RLE_base_addressx,
	DW_RLE_startx_endx,
	DW_RLE_startx_length,
	DW_RLE_offset_pair,
	DW_RLE_base_address,
	DW_RLE_start_end,
	DW_RLE_start_length,
};

struct range_list {
	const struct unit *unit;
	struct cursor cursor;
	uint64_t base;
	struct range_map *map;
	void *item;
};

/* Linkers give this address to code that they discard. */
static uint64_t
highest_address(const struct unit *unit)
{
	return UINT64_MAX >> (64 - 8 * unit->encoding.address_size);
}

static uint64_t
read_address(struct range_list *list)
{
	return cur_uint(&list->cursor, list->unit->encoding.address_size);
}

static uint64_t
read_indexed_address(struct range_list *list)
{
	return unit_address(list->unit, cur_uleb(&list->cursor));
}

static void
add_from_base(struct range_list *list, uint64_t start, uint64_t end)
{
	if (list->base != highest_address(list->unit))
		range_map_add(list->map, list->base + start, list->base + end, list->item);
}

/*
 * read_pair reads an entry from before DWARF 5, and read_entry a later one. Both return whether
 * more follow.
 */
static bool
read_pair(struct range_list *list)
{
	uint64_t start = read_address(list), end = read_address(list);

	if (start == highest_address(list->unit))
		list->base = end;
	else
		add_from_base(list, start, end);
	return start || end;
}

static bool
read_entry(struct range_list *list)
{
	struct cursor *c = &list->cursor;
	uint8_t kind = cur_u8(c);
	uint64_t start, end;

	switch (kind) {
	case DW_RLE_end_of_list:
		return false;
	case DW_RLE_base_addressx:
		list->base = read_indexed_address(list);
		return true;
	case DW_RLE_base_address:
		list->base = read_address(list);
		return true;
	case DW_RLE_offset_pair:
		start = cur_uleb(c);
		add_from_base(list, start, cur_uleb(c));
		return true;
	case DW_RLE_startx_endx:
	case DW_RLE_startx_length:
		start = read_indexed_address(list);
		end = kind == DW_RLE_startx_endx ? read_indexed_address(list) : start + cur_uleb(c);
		break;
	case DW_RLE_start_end:
	case DW_RLE_start_length:
		start = read_address(list);
		end = kind == DW_RLE_start_end ? read_address(list) : start + cur_uleb(c);
		break;
	default:
		return cur_fail(c, "expected a kind of range from 0 to 7, found %u", kind);
	}
	range_map_add(list->map, start, end, list->item);
	return true;
}

static void
add_list(const struct unit *unit, struct value where, struct range_map *map, void *item)
{
	struct dwarf *dwarf = unit->dwarf;
	bool modern = unit->encoding.version >= 5;
	struct range_list list = {unit, modern ? dwarf->rnglists : dwarf->ranges,
				  unit->base_address, map, item};
	uint64_t offset = unit->ranges_base + where.number;

	if (where.class == VALUE_LIST_INDEX)
		offset =
		    unit->rnglists_base + table_entry(list.cursor, unit->rnglists_base,
						      where.number, unit->encoding.offset_size);
	cur_seek(&list.cursor, offset);
	while (dwarf_spend(dwarf, &list.cursor, 1) &&
	       (modern ? read_entry(&list) : read_pair(&list)))
		continue;
}

void
die_add_ranges(const struct die *die, struct range_map *map, void *item)
{
	struct value high = die_value(die, DW_AT_high_pc);
	uint64_t start, end;

	if (high.class != VALUE_NONE && die_address(die, DW_AT_low_pc, &start)) {
		if (!value_address(die->unit, high, &end))
			end = start + high.number;
		range_map_add(map, start, end, item);
		return;
	}

	struct value list = die_value(die, DW_AT_ranges);

	if (list.class == VALUE_NUMBER || list.class == VALUE_LIST_INDEX)
		add_list(die->unit, list, map, item);
}

static void
read_arange_set(struct dwarf *dwarf, struct cursor *section)
{
	struct encoding encoding;
	size_t set_start = section->pos;
	struct cursor c = dwarf_contribution(section, &encoding.offset_size);

	encoding.version = cur_u16(&c);

	struct unit *unit = unit_at(dwarf, cur_uint(&c, encoding.offset_size));

	encoding.address_size = cur_u8(&c);
	cur_u8(&c); /* the size of a segment selector */
	if (!unit || !encoding_check(encoding, &c))
		return;
	unit->in_aranges = true;

	size_t pair = (size_t)2 * encoding.address_size;
	size_t header = section->pos - cur_left(&c) - set_start;

	cur_take(&c, -header & (pair - 1)); /* pairs are aligned to their size */
	while (cur_more(&c)) {
		uint64_t start = cur_uint(&c, encoding.address_size);

		range_map_add(&dwarf->code, start, start + cur_uint(&c, encoding.address_size),
			      unit);
	}
}

/*
 * Maps addresses to units. .debug_aranges may be absent or cover only one compiler's units, so the
 * other units are asked for their own ranges.
 */
static void
map_code(struct dwarf *dwarf)
{
	for (struct cursor c = dwarf->aranges; cur_more(&c);)
		read_arange_set(dwarf, &c);
	for (size_t i = 0; i < dwarf->units.len; i++) {
		struct unit *unit = &dwarf->units.items[i];

		if (!unit->in_aranges && unit_load(unit))
			die_add_ranges(&unit->root, &dwarf->code, unit);
	}
	/* Several units may claim an inline function; the linker kept the first one's code. */
	range_map_finish(&dwarf->code, FIRST_ADDED_WINS, &dwarf->arena);
	dwarf->code_is_mapped = true;
}

struct unit *
unit_of_code(struct dwarf *dwarf, uint64_t address)
{
	if (!dwarf->code_is_mapped)
		map_code(dwarf);
	return range_map_find(&dwarf->code, address);
}
