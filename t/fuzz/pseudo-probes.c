/* The input as an ELF file: its pseudo-probes, and the scopes around each. */
#include "object/pseudo-probes.h"
#include "fuzz.h"

static void
examine(const struct pseudo_probes *probes, const struct pseudo_probe *probe)
{
	if (probe->is_call && !call_probe_at(probes, probe->address))
		abort();
	for (const struct probe_scope *scope = probe->scope; scope; scope = scope->caller)
		if (scope->function->number >= probes->function_count)
			abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pseudo_probes probes = {0};
	symbol_list symbols = {0};
	struct error error = {0};
	struct elf elf;

	if (!elf_open(&elf, (struct span){(const char *)data, size}, &error))
		return 0;
	if (elf_read_symbols(&elf, &symbols, &error))
		pseudo_probes_read(&probes, &elf, &symbols, &error);
	for (size_t i = 0; i < probes.by_address.len; i++)
		examine(&probes, probes.by_address.items[i]);
	pseudo_probes_free(&probes);
	free(symbols.items);
	elf_close(&elf);
	return 0;
}
