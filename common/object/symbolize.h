/* Turns an address in a program into source locations, one for each inlined call. */
#ifndef OBJECT_SYMBOLIZE_H
#define OBJECT_SYMBOLIZE_H

#include "base/alloc.h"
#include "object/dwarf.h"

/* One source location. A member that is unknown is empty or 0. */
struct source_frame {
	struct span function; /* the linkage name, else the name */
	struct source_file file;
	uint32_t line, column, discriminator;
	uint32_t start_line; /* where the function is declared */
};

/* Frames, innermost first. Start with it zeroed, reuse it freely, and free frames.items. */
struct inline_stack {
	ARRAY(struct source_frame) frames;
};

/*
 * Sets the stack for an address as linked. An unknown address has no frames; one that only a line
 * table knows has one, without a function. The symbol table is not consulted: llvm-symbolizer
 * renames the outermost frame from it, but LLVM's reader of heap profiles does not.
 */
bool symbolize(struct dwarf *dwarf, uint64_t address, struct inline_stack *stack);

#endif
