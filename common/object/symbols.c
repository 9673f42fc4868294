#include "object/symbols.h"

#include <inttypes.h>

#include "base/sort.h"

enum { TYPE_FUNCTION = 2, TYPE_INDIRECT_FUNCTION = 10 }; /* below 2 are untyped and data */
enum { SECTION_UNDEFINED = 0, SECTION_ABSOLUTE = 0xfff1 };

static struct elf_section *
section_of_type(const struct elf *elf, uint32_t type)
{
	for (size_t i = 0; i < elf->section_count; i++)
		if (elf->sections[i].type == type)
			return &elf->sections[i];
	return NULL;
}

static void
read_extent(struct symbol *symbol, struct cursor *c, unsigned word_size)
{
	symbol->address = cur_uint(c, word_size);
	symbol->size = cur_uint(c, word_size);
}

/* Says whether the symbol names a place in the program. */
static bool
read_symbol(struct symbol *symbol, struct cursor *c, const struct elf *elf, struct cursor names)
{
	symbol->name = elf_string(names, cur_u32(c));
	if (elf->word_size == 4)
		read_extent(symbol, c, 4);

	unsigned type = cur_u8(c) & 15;

	cur_u8(c); /* visibility */

	uint16_t section = cur_u16(c);

	if (elf->word_size != 4)
		read_extent(symbol, c, 8);
	if (elf->machine == ELF_MACHINE_ARM && type == TYPE_FUNCTION)
		symbol->address &= ~UINT64_C(1); /* the mark of Thumb code */
	if (type == 0 && symbol->name[0] == '$') /* tells code from data on ARM and RISC-V */
		return false;
	return section != SECTION_UNDEFINED && section != SECTION_ABSOLUTE &&
	       (type <= TYPE_FUNCTION || type == TYPE_INDIRECT_FUNCTION);
}

static int
by_address_and_size(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return a->address != b->address ? COMPARE(a->address, b->address)
					: COMPARE(a->size, b->size);
}

bool
symbols_read(struct symbols *symbols, const struct elf *elf, struct error *error)
{
	struct elf_section *table = section_of_type(elf, ELF_SECTION_SYMBOLS);

	*symbols = (struct symbols){0};
	if (!table)
		table = section_of_type(elf, ELF_SECTION_DYNAMIC_SYMBOLS);
	if (!table)
		return true;

	struct cursor c = elf_read_section(elf, table, error);

	if (table->link >= elf->section_count)
		return cur_fail(&c,
				"expected the names in one of %zu sections, found index %" PRIu32,
				elf->section_count, table->link);

	struct cursor names = elf_read_section(elf, &elf->sections[table->link], error);

	for (struct symbol symbol; cur_more(&c);)
		if (read_symbol(&symbol, &c, elf, names))
			*ARRAY_PUSH(symbols->sorted) = symbol;
	sort_stable(symbols->sorted.items, symbols->sorted.len, sizeof(struct symbol),
		    by_address_and_size);
	return cur_ok(&c);
}

void
symbols_free(struct symbols *symbols)
{
	free(symbols->sorted.items);
	*symbols = (struct symbols){0};
}

const struct symbol *
symbols_find(const struct symbols *symbols, uint64_t address)
{
	size_t low = 0;

	for (size_t high = symbols->sorted.len; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (symbols->sorted.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == 0)
		return NULL;

	const struct symbol *symbol = &symbols->sorted.items[low - 1];

	return symbol->size == 0 || address - symbol->address < symbol->size ? symbol : NULL;
}
