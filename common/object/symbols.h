/* The symbol table of an ELF file. */
#ifndef OBJECT_SYMBOLS_H
#define OBJECT_SYMBOLS_H

#include "base/alloc.h"
#include "object/elf.h"

struct elf_symbol {
	struct span name; /* a NUL follows it; valid until the ELF file is closed */
	uint64_t address, size;
	uint32_t section; /* an index in elf.sections, or 0 for an absolute symbol */
	bool is_function;
};

typedef ARRAY(struct elf_symbol) symbol_list;

/*
 * Appends the defined symbols of .symtab, or else those of .dynsym, but not those that name
 * sections and files. The list is then sorted by address, stably. Free its items even after a
 * failure.
 */
bool elf_read_symbols(const struct elf *elf, symbol_list *symbols, struct error *error);

#endif
