/* Chooses a machine's decoder, and holds that of AArch64, after Arm's Reference Manual. */
#include "object/instruction.h"

enum { AARCH64_LENGTH = 4, AARCH64_PAGE_BITS = 12 };

/* adr and adrp differ in bit 31. Their offset is bits 5 to 23, followed by bits 29 and 30. */
enum { ADR_MASK = 0x1f000000, ADR_VALUE = 0x10000000 };

enum { LOAD_STORE_MASK = 0x0a000000, LOAD_STORE_VALUE = 0x08000000 };

/* An instruction matches if its bits under the mask have the value. Offsets count words. */
static const struct pattern {
	uint32_t mask, value;
	uint8_t kind;
	uint8_t offset_start, offset_bits;
} patterns[] = {
    {0xfc000000, 0x14000000, INSTRUCTION_JUMP, 0, 26},	       /* b */
    {0xfc000000, 0x94000000, INSTRUCTION_CALL, 0, 26},	       /* bl */
    {0xff000000, 0x54000000, INSTRUCTION_CONDITIONAL, 5, 19},  /* b.cond, bc.cond */
    {0x7e000000, 0x34000000, INSTRUCTION_CONDITIONAL, 5, 19},  /* cbz, cbnz */
    {0x7e000000, 0x36000000, INSTRUCTION_CONDITIONAL, 5, 14},  /* tbz, tbnz */
    {0x7e000000, 0x74000000, INSTRUCTION_CONDITIONAL, 5, 9},   /* cb, cbb, cbh */
    {0xfefff000, 0xd61f0000, INSTRUCTION_INDIRECT_JUMP, 0, 0}, /* br, braa, brab */
    {0xfefff000, 0xd63f0000, INSTRUCTION_INDIRECT_CALL, 0, 0}, /* blr, blraa, blrab */
    {0xfffff000, 0xd65f0000, INSTRUCTION_RETURN, 0, 0},	       /* ret, retaa, retab */
    {0xfffff000, 0xd69f0000, INSTRUCTION_RETURN, 0, 0},	       /* eret, eretaa, eretab */
    {0xffc0001f, 0x5500001f, INSTRUCTION_RETURN, 0, 0},	       /* retaasppc, retabsppc */
    {0xffffffff, 0xd503201f, INSTRUCTION_NOP, 0, 0},	       /* nop */
    {0xffe0001f, 0xd4200000, INSTRUCTION_TRAP, 0, 0},	       /* brk */
    {0xffe0001f, 0xd4400000, INSTRUCTION_TRAP, 0, 0},	       /* hlt */
    {0xffff0000, 0x00000000, INSTRUCTION_TRAP, 0, 0},	       /* udf */
    {0x3b000000, 0x18000000, INSTRUCTION_OTHER, 5, 19},	       /* ldr of a literal */
};

static uint64_t
adr_target(uint32_t word, uint64_t address)
{
	const uint64_t offset = sign_extend((word >> 5) << 2 | (word >> 29 & 3), 21);

	return word >> 31 ? ((address >> AARCH64_PAGE_BITS) + offset) << AARCH64_PAGE_BITS
			  : address + offset;
}

static struct instruction
aarch64_decode(uint32_t word, uint64_t address)
{
	struct instruction instruction = {.address = address, .length = AARCH64_LENGTH};

	instruction.touches_memory = (word & LOAD_STORE_MASK) == LOAD_STORE_VALUE;
	if ((word & ADR_MASK) == ADR_VALUE)
		instruction.target = adr_target(word, address);
	for (const struct pattern *p = patterns; p < patterns + COUNT_OF(patterns); p++) {
		if ((word & p->mask) != p->value)
			continue;
		instruction.kind = p->kind;
		if (p->offset_bits)
			instruction.target =
			    address +
			    AARCH64_LENGTH * sign_extend(word >> p->offset_start, p->offset_bits);
		break;
	}
	return instruction;
}

struct instruction
instruction_decode(uint16_t machine, struct span code, uint64_t address)
{
	if (machine == ELF_MACHINE_X86_64)
		return x86_decode(code, address);
	if (machine == ELF_MACHINE_AARCH64 && code.len >= AARCH64_LENGTH)
		return aarch64_decode(load_le32(code.ptr), address);
	return (struct instruction){.address = address, .length = 1, .kind = INSTRUCTION_INVALID};
}
