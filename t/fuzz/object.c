/* The input as an ELF file: symbols, landing pads, and each DIE with the inline stack there. */
#include "fuzz.h"
#include "object/landing-pads.h"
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

static void
list_landing_pads(const struct elf *elf, const symbol_list *symbols)
{
	struct landing_pads pads = {.elf = elf};
	address_list found = {0};

	for (size_t i = 0; i < symbols->len; i++)
		landing_pads_list(&pads, symbols->items[i].address, &found);
	free(found.items);
	landing_pads_free(&pads);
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
	list_landing_pads(&elf, &symbols);
	free(symbols.items);
	dwarf_close(subject.dwarf);
	free(subject.stack.frames.items);
	buf_free(&subject.path);
	elf_close(&elf);
	return 0;
}
