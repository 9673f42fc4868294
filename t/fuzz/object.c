/* The input as an ELF file: its symbols, every DIE, and the inline stack where each one starts. */
#include "fuzz.h"
#include "object/symbolize.h"
#include "object/symbols.h"

struct subject {
	struct dwarf *dwarf;
	struct inline_stack stack;
	struct buf path;
};

static bool
examine(void *context, const struct die *die)
{
	struct subject *subject = context;
	uint64_t address = 0;

	die_static_address(die, &address);
	die_address(die, DW_AT_low_pc, &address);
	die_function_name(die);
	dwarf_function_at(subject->dwarf, address);
	dwarf_producer_at(subject->dwarf, address);
	subject->path.len = 0;
	source_file_path(&subject->path, die_declared_file(die));
	return symbolize(subject->dwarf, address, &subject->stack);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct subject subject = {0};
	struct error error = {0};
	symbol_list symbols = {0};
	struct elf elf;

	if (!elf_open(&elf, (struct span){(const char *)data, size}, &error))
		return 0;
	subject.dwarf = dwarf_open(&elf, &error);
	if (subject.dwarf)
		dwarf_walk(subject.dwarf, examine, &subject);
	elf_read_symbols(&elf, &symbols, &error);
	free(symbols.items);
	dwarf_close(subject.dwarf);
	free(subject.stack.frames.items);
	buf_free(&subject.path);
	elf_close(&elf);
	return 0;
}
