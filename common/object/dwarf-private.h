/* What the files of the DWARF reader share. Their users need only dwarf.h and symbolize.h. */
#ifndef OBJECT_DWARF_PRIVATE_H
#define OBJECT_DWARF_PRIVATE_H

#include "base/arena.h"
#include "base/map.h"
#include "io/mapping.h"
#include "object/dwarf.h"
#include "object/range-map.h"

enum { DW_FORM_implicit_const = 0x21 };
enum { SIZE_VARIES = UINT8_MAX };

/* A file that debug information refers to. */
struct dwarf_file {
	char *path;
	struct mapping mapping;
	struct elf elf;
};

/* One file's debug sections, or one split unit's share of them. */
struct dwarf {
	struct error *error;
	const struct elf *elf;
	struct cursor info, abbrev, str, str_offsets, line, line_str, addr, aranges, ranges,
	    rnglists;
	struct arena arena;
	uint64_t budget; /* see dwarf_spend */
	ARRAY(struct unit) units;
	struct map abbrev_tables, line_tables; /* by offset, and the first by encoding too */
	bool code_is_mapped;
	struct range_map code; /* maps addresses to units */

	/* What dwarf_forget_calls frees, and the functions whose inlined calls are in it. */
	struct arena calls;
	ARRAY(struct function *) functions_with_calls;

	struct dwarf_places places; /* zeroed until they are set */

	/* The other files, and their sections, which are closed with this. */
	ARRAY(struct dwarf_file *) files;
	ARRAY(struct dwarf *) parts;
	bool packages_were_sought;
	ARRAY(const struct dwarf_file *) packages;
	struct dwarf *supplement; /* dwz's common file, once it has been needed */
	bool is_split;		  /* these are .dwo sections */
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
	uint64_t split_id; /* which a skeleton shares with its split unit */
	bool in_aranges;

	/* Set by unit_load. */
	const struct abbrev_table *abbrevs;
	struct die root;
	struct span directory;
	uint64_t base_address, str_offsets_base, addr_base, rnglists_base;

	/*
	 * With split DWARF, the program holds only a skeleton of each unit, with its addresses and
	 * lines. The DIEs are in a split unit in another file. Each points to the other.
	 */
	struct unit *skeleton, *split;
	uint64_t ranges_base; /* of a split unit before DWARF 5 */

	/* Set when first needed. */
	struct line_table *lines;
	const struct source_file **files; /* by index; each is NULL until it is asked for */
	bool functions_are_mapped;
	bool declarations_were_sought, has_declarations; /* see dwarf_has_only_lines_at */
	struct function *functions;			 /* a list, in file order */
	struct range_map code;				 /* maps addresses to functions */
};

struct attribute_spec {
	uint64_t name, form;
	int64_t implicit_value;
	uint8_t size; /* of the value in a DIE, or SIZE_VARIES */
};

struct abbrev {
	uint64_t code, tag;
	bool has_children;
	size_t count;
	size_t size; /* of all the values, or SIZE_MAX if that varies */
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
		VALUE_SUPPLEMENT_STRING,
		VALUE_SUPPLEMENT_REFERENCE,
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
struct cursor dwarf_section(struct dwarf *dwarf, struct elf_section *section, const char *name);
struct cursor dwarf_named_section(struct dwarf *dwarf, const char *name);
void dwarf_load_sections(struct dwarf *dwarf);
void dwarf_list_units(struct dwarf *dwarf);
struct unit *unit_at(const struct dwarf *dwarf, uint64_t offset);
bool unit_load(struct unit *unit);
struct unit *unit_with_dies(struct unit *unit);
bool unit_walk(struct unit *unit, die_visitor *visit, void *context);

/* dwarf-files.c. These fail with NULL. */
struct unit *find_split_unit(struct unit *skeleton, struct span file_name);
struct dwarf *dwarf_supplement(struct dwarf *dwarf);
void dwarf_close_files(struct dwarf *dwarf);

/* dwarf-abbrev.c */
const struct abbrev_table *abbrev_table_of(const struct unit *unit);
const struct abbrev *abbrev_find(const struct abbrev_table *table, uint64_t code);

/* dwarf-form.c */
uint8_t form_size(uint64_t form, struct encoding encoding);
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
const struct source_file *unit_file(struct unit *unit, uint64_t index);

#endif
