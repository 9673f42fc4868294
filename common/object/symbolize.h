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

/*
 * Frees the inlined calls that symbolize has decoded, which take most of its memory. Frames stay
 * valid. Call it on leaving a function, and not in a loop that may return to it many times.
 */
void dwarf_forget_calls(struct dwarf *dwarf);

struct code_range {
	uint64_t start, end; /* end is not included */
};

/* A function that has code of its own. Code that the linker discarded is left out. */
struct dwarf_function {
	struct span name; /* the linkage name, else the name */
	const struct code_range *ranges;
	size_t range_count;
};

/*
 * Returns the function that holds an address, which is the outermost frame there; or NULL. The same
 * function is always the same pointer. Only the unit that covers the address is decoded.
 */
const struct dwarf_function *dwarf_function_at(struct dwarf *dwarf, uint64_t address);

/* Visits the functions of every unit, in file order. */
bool dwarf_list_functions(struct dwarf *dwarf,
			  void (*visit)(void *context, const struct dwarf_function *function),
			  void *context);

/*
 * Whether the code at an address is in a unit that has a line table, but does not say on which line
 * any function is declared. Clang's -gline-tables-only makes those. Assembly does not count.
 */
bool dwarf_has_only_lines_at(struct dwarf *dwarf, uint64_t address);

/* Returns how the compiler of the code at an address names itself, or "". */
struct span dwarf_producer_at(struct dwarf *dwarf, uint64_t address);

#endif
