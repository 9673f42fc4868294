/* What the files of the DWARF reader share. Their users need only dwarf.h and symbolize.h. */
#ifndef OBJECT_DWARF_PRIVATE_H
#define OBJECT_DWARF_PRIVATE_H

#include "base/arena.h"
#include "base/map.h"
#include "object/dwarf.h"
#include "object/range-map.h"

enum { DW_FORM_implicit_const = 0x21 };

struct dwarf {
	struct error *error;
	struct cursor info, abbrev, str, str_offsets, line, line_str, addr, aranges, ranges,
	    rnglists;
	struct arena arena;
	uint64_t budget; /* see dwarf_spend */
	ARRAY(struct unit) units;
	struct map abbrev_tables, line_tables; /* by offset */
	bool code_is_mapped;
	struct range_map code; /* maps addresses to units */
};

/* The properties of a unit or table that decide the sizes of its values. */
struct encoding {
	uint16_t version;
	uint8_t address_size, offset_size;
};

struct unit {
	struct dwarf *dwarf;
	struct encoding encoding;
	size_t start, first_die, end; /* offsets in .debug_info */
	uint64_t abbrev_offset;
	bool in_aranges;

	/* Set by unit_load. */
	const struct abbrev_table *abbrevs;
	struct die root;
	struct span directory;
	uint64_t base_address, str_offsets_base, addr_base, rnglists_base;

	/* Set when first needed. */
	const struct line_table *lines;
	bool functions_are_mapped;
	struct function *functions; /* a list, in file order */
	struct range_map code;	    /* maps addresses to functions */
};

struct attribute_spec {
	uint64_t name, form;
	int64_t implicit_value;
};

struct abbrev {
	uint64_t code, tag;
	bool has_children;
	size_t count;
	const struct attribute_spec *specs;
};

struct value {
	enum value_class {
		VALUE_NONE,
		VALUE_NUMBER, /* a constant, a flag or an offset in another section */
		VALUE_BLOCK,
		VALUE_ADDRESS,
		VALUE_ADDRESS_INDEX,
		VALUE_STRING,
		VALUE_STRING_OFFSET,
		VALUE_LINE_STRING_OFFSET,
		VALUE_STRING_INDEX,
		VALUE_LIST_INDEX,
		VALUE_UNIT_REFERENCE,
		VALUE_REFERENCE,
		VALUE_SUPPLEMENTARY, /* a string or a DIE in another file */
	} class;
	uint64_t number;
	uint32_t addend; /* added to the address that an index gives */
	struct span bytes;
};

struct line_row {
	uint64_t address;
	uint32_t file, line, column, discriminator;
};

/* dwarf-unit.c. Units and DIEs contain each other, so this and dwarf-die.c call each other. */
struct unit *unit_at(const struct dwarf *dwarf, uint64_t offset);
bool unit_load(struct unit *unit);
bool unit_walk(struct unit *unit, die_visitor *visit, void *context);

/* dwarf-abbrev.c */
const struct abbrev_table *abbrev_table_at(struct dwarf *dwarf, uint64_t offset);
const struct abbrev *abbrev_find(const struct abbrev_table *table, uint64_t code);

/* dwarf-form.c */
struct value value_read(struct cursor *c, uint64_t form, struct encoding encoding);
bool value_address(const struct unit *unit, struct value value, uint64_t *address);
bool value_string(const struct unit *unit, struct value value, struct span *string);
uint64_t table_entry(struct cursor section, uint64_t base, uint64_t index, unsigned size);
uint64_t unit_address(const struct unit *unit, uint64_t index);

/*
 * Charges the decoding of some bytes to a budget in proportion to the file's size, and fails when
 * that is spent. Tables are found by offset, so a crafted file could otherwise have the same bytes
 * decoded over and over.
 */
bool dwarf_spend(struct dwarf *dwarf, const struct cursor *place, uint64_t bytes);

/*
 * Reads a length, and returns a cursor over that many bytes. Sets offset_size to 4 or 8, according
 * to the form of the length.
 */
struct cursor dwarf_contribution(struct cursor *c, uint8_t *offset_size);
bool encoding_check(struct encoding encoding, const struct cursor *place);

/* dwarf-die.c */
bool die_at(struct unit *unit, uint64_t offset, struct die *die);
struct value die_value(const struct die *die, enum dwarf_attribute name);

/* dwarf-ranges.c */
void die_add_ranges(const struct die *die, struct range_map *map, void *item);
struct unit *unit_of_code(struct dwarf *dwarf, uint64_t address);

/* dwarf-line.c */
const struct line_row *unit_line(struct unit *unit, uint64_t address);
struct source_file unit_file(struct unit *unit, uint64_t index);

#endif
