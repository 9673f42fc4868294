/*
 * The debugging information entries (DIEs) of a linked ELF file, in DWARF 2 to 5. Units are
 * decoded when first needed, so a struct dwarf belongs to one thread.
 *
 * As with a cursor, failures stick, in the error given to dwarf_open. A function that finds
 * nothing and one that fails give the same result: read what you need, then test the error once.
 * Spans stay valid until the ELF file is closed.
 */
#ifndef OBJECT_DWARF_H
#define OBJECT_DWARF_H

#include "base/options.h"
#include "object/elf.h"

enum dwarf_tag {
	DW_TAG_inlined_subroutine = 0x1d,
	DW_TAG_subprogram = 0x2e,
	DW_TAG_variable = 0x34,
	DW_TAG_LLVM_annotation = 0x6000,
};

enum dwarf_attribute {
	DW_AT_location = 0x02,
	DW_AT_name = 0x03,
	DW_AT_stmt_list = 0x10,
	DW_AT_low_pc = 0x11,
	DW_AT_high_pc = 0x12,
	DW_AT_language = 0x13,
	DW_AT_comp_dir = 0x1b,
	DW_AT_const_value = 0x1c,
	DW_AT_producer = 0x25,
	DW_AT_abstract_origin = 0x31,
	DW_AT_decl_file = 0x3a,
	DW_AT_decl_line = 0x3b,
	DW_AT_declaration = 0x3c,
	DW_AT_specification = 0x47,
	DW_AT_ranges = 0x55,
	DW_AT_call_column = 0x57,
	DW_AT_call_file = 0x58,
	DW_AT_call_line = 0x59,
	DW_AT_linkage_name = 0x6e,
	DW_AT_str_offsets_base = 0x72,
	DW_AT_addr_base = 0x73,
	DW_AT_rnglists_base = 0x74,
	DW_AT_dwo_name = 0x76,
	DW_AT_MIPS_linkage_name = 0x2007,
	DW_AT_GNU_dwo_name = 0x2130,
	DW_AT_GNU_dwo_id = 0x2131,
	DW_AT_GNU_ranges_base = 0x2132,
	DW_AT_GNU_addr_base = 0x2133,
	DW_AT_GNU_discriminator = 0x2136,
};

struct die {
	uint64_t tag;
	const struct die *parent; /* during a walk; NULL for the root of a unit */
	struct unit *unit;
	const struct abbrev *abbrev;
	size_t values; /* offset in .debug_info */
};

/* Any part may be empty. */
struct source_file {
	struct span root; /* where the compiler ran */
	struct span directory, name;
};

/* Returns NULL on failure, or if there is no debug information. elf and error must outlive it. */
struct dwarf *dwarf_open(const struct elf *elf, struct error *error);
void dwarf_close(struct dwarf *dwarf);

struct dwarf_places {
	const char *program, *debug_file; /* which may be the same */
	const string_list *directories, *packages;
};

/*
 * Says where to look for the files that debug information may refer to: the .dwo and .dwp files of
 * split DWARF, and the common file that dwz makes. The paths must outlive the struct dwarf.
 */
void dwarf_set_places(struct dwarf *dwarf, struct dwarf_places places);

/* Returns whether the file has debug information. If not, a separate debug file is needed. */
bool dwarf_is_present(const struct elf *elf);

/* A visitor returns false to end the walk. The walk then returns false, as after a failure. */
typedef bool die_visitor(void *context, const struct die *die);

/* These visit all DIEs, or all those below one, in file order, which puts parents first. */
bool dwarf_walk(struct dwarf *dwarf, die_visitor *visit, void *context);
bool die_walk_below(const struct die *die, die_visitor *visit, void *context);

/* These read an attribute. They return false if the DIE lacks it, or has it in another form. */
bool die_number(const struct die *die, enum dwarf_attribute name, uint64_t *number);
bool die_address(const struct die *die, enum dwarf_attribute name, uint64_t *address);
bool die_string(const struct die *die, enum dwarf_attribute name, struct span *string);

/* The address of a static variable, from DW_OP_addr or DW_OP_addrx. */
bool die_static_address(const struct die *die, uint64_t *address);

/* These also look in abstract origins and specifications. They return "" or 0 if unknown. */
struct span die_function_name(const struct die *die); /* the linkage name, else the name */
uint32_t die_declared_line(const struct die *die);
struct source_file die_declared_file(const struct die *die);

/* Appends the file's whole path. To get the path that the compiler was given, clear root first. */
void source_file_path(struct buf *path, struct source_file file);

#endif
