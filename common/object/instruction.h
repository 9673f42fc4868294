/* Decodes as much of a machine instruction as a profile needs: its length and where it leads. */
#ifndef OBJECT_INSTRUCTION_H
#define OBJECT_INSTRUCTION_H

#include "object/elf.h"

enum instruction_kind {
	INSTRUCTION_OTHER,
	INSTRUCTION_INVALID, /* these bytes are no instruction, or are cut short */
	INSTRUCTION_NOP,
	INSTRUCTION_TRAP, /* such as ud2, int3 and brk */
	INSTRUCTION_CALL,
	INSTRUCTION_INDIRECT_CALL,
	INSTRUCTION_RETURN,
	INSTRUCTION_JUMP,
	INSTRUCTION_INDIRECT_JUMP,
	INSTRUCTION_CONDITIONAL,
};

struct instruction {
	uint64_t address;
	/*
	 * Where a direct branch or call goes. For other instructions, the address of an operand in
	 * memory if the instruction itself holds it, as that of a jump table; or else 0.
	 */
	uint64_t target;
	uint8_t length; /* never 0, and no more than the code's, unless that is empty */
	uint8_t kind;
	bool touches_memory; /* it loads or stores, other than by a call or a return */
};

/*
 * Decodes the instruction that code starts with. machine is ELF_MACHINE_X86_64 or
 * ELF_MACHINE_AARCH64. An unassigned opcode among ordinary ones may pass as INSTRUCTION_OTHER.
 *
 * x86's lock, xacquire and xrelease prefixes are instructions of their own, as they are to LLVM.
 * Profiles then count the same instructions as llvm-profgen's, and code may jump over a lock.
 */
struct instruction instruction_decode(uint16_t machine, struct span code, uint64_t address);

/* The part of instruction_decode that is in instruction-x86.c. */
struct instruction x86_decode(struct span code, uint64_t address);

/* Returns the low bits of a value, with the highest of them copied upward. */
static inline uint64_t
sign_extend(uint64_t value, unsigned bits)
{
	const uint64_t sign = UINT64_C(1) << (bits - 1);

	return ((value & (2 * sign - 1)) ^ sign) - sign;
}

#endif
