/* Reads the symbol table of an ELF file. */
#include "object/symbols.h"

#include "base/sort.h"

enum { SECTION_SYMBOLS = 2, SECTION_DYNAMIC_SYMBOLS = 11, SECTION_LONG_INDEXES = 18 };
enum { TYPE_FUNCTION = 2, TYPE_SECTION = 3, TYPE_FILE = 4, TYPE_INDIRECT_FUNCTION = 10 };
enum { INDEX_UNDEFINED = 0, INDEX_FIRST_RESERVED = 0xff00, INDEX_ELSEWHERE = 0xffff };

struct entry {
	uint64_t value, size;
	uint32_t name;
	uint16_t index;
	uint8_t type;
};

static struct elf_section *
section_of_type(const struct elf *elf, uint32_t type)
{
	for (size_t i = 0; i < elf->section_count; i++)
		if (elf->sections[i].type == type)
			return &elf->sections[i];
	return NULL;
}

static struct entry
read_entry(struct cursor *c, unsigned word_size)
{
	struct entry entry = {.name = cur_u32(c)};

	if (word_size == 4) {
		entry.value = cur_u32(c);
		entry.size = cur_u32(c);
	}
	entry.type = cur_u8(c) & 0xf;
	cur_u8(c); /* visibility */
	entry.index = cur_u16(c);
	if (word_size == 8) {
		entry.value = cur_u64(c);
		entry.size = cur_u64(c);
	}
	return entry;
}

static int
by_address(const void *left, const void *right)
{
	const struct elf_symbol *a = left, *b = right;

	return COMPARE(a->address, b->address);
}

bool
elf_read_symbols(const struct elf *elf, symbol_list *symbols, struct error *error)
{
	struct elf_section *table = section_of_type(elf, SECTION_SYMBOLS);

	if (!table && !(table = section_of_type(elf, SECTION_DYNAMIC_SYMBOLS)))
		return true;

	struct cursor c = elf_read_section(elf, table, error);
	struct cursor names = elf_read_section(
	    elf, table->link < elf->section_count ? &elf->sections[table->link] : NULL, error);
	struct cursor indexes =
	    elf_read_section(elf, section_of_type(elf, SECTION_LONG_INDEXES), error);

	for (uint64_t i = 0; cur_more(&c); i++) {
		const struct entry entry = read_entry(&c, elf->word_size);
		uint32_t section = entry.index < INDEX_FIRST_RESERVED ? entry.index : 0;

		if (entry.index == INDEX_UNDEFINED || entry.type == TYPE_SECTION ||
		    entry.type == TYPE_FILE)
			continue;
		if (entry.index == INDEX_ELSEWHERE && cur_seek(&indexes, 4 * i))
			section = cur_u32(&indexes);
		*ARRAY_PUSH(*symbols) =
		    (struct elf_symbol){.name = span_of(elf_string(names, entry.name)),
					.address = entry.value,
					.size = entry.size,
					.section = section < elf->section_count ? section : 0,
					.is_function = entry.type == TYPE_FUNCTION ||
						       entry.type == TYPE_INDIRECT_FUNCTION};
	}
	sort_stable(symbols->items, symbols->len, sizeof *symbols->items, by_address);
	return !failed(error);
}
