/* .debug_abbrev: the tag, attributes and forms that a DIE's code stands for. */
#include "base/sort.h"
#include "object/dwarf-private.h"

/* An attribute may take no bytes, so this limit is what bounds the work for each byte of a unit. */
enum { ATTRIBUTES_MAX = 128 };

struct abbrev_table {
	const struct abbrev *by_code;
	size_t count;
};

static void
read_specs(struct abbrev *abbrev, struct cursor *c, const struct unit *unit)
{
	struct attribute_spec specs[ATTRIBUTES_MAX];

	for (;;) {
		uint64_t name = cur_uleb(c), form = cur_uleb(c);

		if (name == 0 && form == 0)
			break;
		if (abbrev->count == ATTRIBUTES_MAX) {
			cur_error(c, "expected at most %d attributes, found more", ATTRIBUTES_MAX);
			break;
		}

		const uint8_t size = form_size(form, unit->encoding);

		specs[abbrev->count++] = (struct attribute_spec){
		    name, form, form == DW_FORM_implicit_const ? cur_sleb(c) : 0, size};
		if (abbrev->size != SIZE_MAX)
			abbrev->size = size == SIZE_VARIES ? SIZE_MAX : abbrev->size + size;
	}
	abbrev->specs = arena_copy(&unit->dwarf->arena, specs, abbrev->count * sizeof *specs);
}

static int
by_code(const void *left, const void *right)
{
	const struct abbrev *a = left, *b = right;

	return COMPARE(a->code, b->code);
}

static void
read_table(struct abbrev_table *table, struct cursor *c, const struct unit *unit)
{
	struct arena *arena = &unit->dwarf->arena;
	ARRAY(struct abbrev) abbrevs = {0};

	for (uint64_t code; cur_more(c) && (code = cur_uleb(c)) != 0;) {
		struct abbrev abbrev = {.code = code, .tag = cur_uleb(c)};

		abbrev.has_children = cur_u8(c);
		read_specs(&abbrev, c, unit);
		*ARRAY_PUSH(abbrevs) = abbrev;
	}
	sort_stable(abbrevs.items, abbrevs.len, sizeof *abbrevs.items, by_code);
	table->by_code = arena_copy(arena, abbrevs.items, abbrevs.len * sizeof *abbrevs.items);
	table->count = abbrevs.len;
	free(abbrevs.items);
}

const struct abbrev_table *
abbrev_table_of(const struct unit *unit)
{
	/* Units share a table only if their values have the same sizes. */
	const struct encoding e = unit->encoding;
	const uint64_t offset = unit->abbrev_offset;
	const uint64_t key =
	    offset << 12 | (unsigned)(e.version << 8 | e.address_size << 4 | e.offset_size);
	struct dwarf *dwarf = unit->dwarf;
	struct abbrev_table *table = map_get_id(&dwarf->abbrev_tables, key);
	struct cursor c = dwarf->abbrev;

	if (table)
		return table;
	table = arena_array(&dwarf->arena, 1, sizeof *table);
	map_put_id(&dwarf->abbrev_tables, key, table);
	if (cur_seek(&c, offset)) {
		read_table(table, &c, unit);
		dwarf_spend(dwarf, &c, c.pos - offset);
	}
	return table;
}

const struct abbrev *
abbrev_find(const struct abbrev_table *table, uint64_t code)
{
	struct abbrev key = {.code = code};

	/* Compilers number abbreviations from 1 without gaps, so try that before searching. */
	if (code - 1 < table->count && table->by_code[code - 1].code == code)
		return &table->by_code[code - 1];
	return table->count ? bsearch(&key, table->by_code, table->count, sizeof key, by_code)
			    : NULL;
}
