/* The functions and data that an ELF file's symbol table names, by address. */
#ifndef OBJECT_SYMBOLS_H
#define OBJECT_SYMBOLS_H

#include "base/alloc.h"
#include "object/elf.h"

struct symbol {
	const char *name;
	uint64_t address, size;
};

struct symbols {
	ARRAY(struct symbol) sorted;
};

/* Takes the dynamic symbols if the file is stripped. Free the result even after a failure. */
bool symbols_read(struct symbols *symbols, const struct elf *elf, struct error *error);
void symbols_free(struct symbols *symbols);

/* The nearest at or below address, if it reaches that far or has no size; else NULL. */
const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address);

#endif
