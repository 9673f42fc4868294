/* The input as code for each machine. An instruction depends on no byte after its own. */
#include "object/instruction.h"

#include "fuzz.h"

static void
decode_all(uint16_t machine, struct span code)
{
	while (code.len) {
		const struct instruction found = instruction_decode(machine, code, code.len);

		if (found.length == 0 || found.length > code.len)
			abort();

		const struct instruction alone =
		    instruction_decode(machine, (struct span){code.ptr, found.length}, code.len);

		/* A lone prefix is known by the byte after it. */
		if (found.length > 1 && (alone.length != found.length || alone.kind != found.kind ||
					 alone.target != found.target))
			abort();
		code = span_after(code, found.length);
	}
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	decode_all(ELF_MACHINE_X86_64, (struct span){(const char *)data, size});
	decode_all(ELF_MACHINE_AARCH64, (struct span){(const char *)data, size});
	return 0;
}
