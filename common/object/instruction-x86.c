/*
 * Decodes x86-64, after the opcode maps in Intel's and AMD's manuals. An instruction is prefixes,
 * an opcode in one of several maps, perhaps a ModRM byte with the SIB byte and displacement that it
 * calls for, and perhaps an immediate operand.
 */
#include "object/instruction.h"

enum { LONGEST = 15 };

/* The longest instruction's worth of prefixes, and the longest instruction after them, fit. */
enum { WINDOW = 32 };

enum prefix {
	PREFIX_FS = 0x64,
	PREFIX_GS = 0x65,
	PREFIX_OPERAND_SIZE = 0x66,
	PREFIX_ADDRESS_SIZE = 0x67,
	PREFIX_LOCK = 0xf0,
	PREFIX_REPNE = 0xf2,
	PREFIX_REP = 0xf3,
};

enum escape {
	ESCAPE_LEGACY = 0x0f,
	ESCAPE_EVEX = 0x62,
	ESCAPE_XOP = 0x8f,
	ESCAPE_VEX3 = 0xc4,
	ESCAPE_VEX2 = 0xc5,
	ESCAPE_REX2 = 0xd5,
};

enum { REX_B = 1, REX_W = 8, REX2_B4 = 0x10, REX2_MAP = 0x80 };

/*
 * What follows each opcode, in rows of 16 as the manuals print them:
 *
 *	.  nothing                          m  ModRM
 *	b  an immediate byte                B  ModRM and an immediate byte
 *	w  an immediate of 2 bytes          W  ModRM and an immediate of 2 bytes
 *	z  2 or 4 bytes, by operand size    Z  ModRM, and 2 or 4 bytes
 *	v  2, 4 or 8 bytes, by the same     D  ModRM and an immediate of 4 bytes
 *	e  3 bytes, for enter               R  ModRM that names registers whatever its mode
 *	j  a branch's offset of one byte    t  as B for test, and as m for the rest of its group
 *	J  a branch's offset, sized as z    T  as Z for test, and as m for the rest of its group
 *	a  an address
 *
 * An opcode marked p is a prefix, r a REX prefix, * an escape to another map, and x invalid.
 */
/* clang-format off */
static const char one_byte_map[256 + 1] =
	"mmmmbzxxmmmmbzx*" /* 00 */
	"mmmmbzxxmmmmbzxx" /* 10 */
	"mmmmbzpxmmmmbzpx" /* 20 */
	"mmmmbzpxmmmmbzpx" /* 30 */
	"rrrrrrrrrrrrrrrr" /* 40 */
	"................" /* 50 */
	"xx*mppppzZbB...." /* 60 */
	"jjjjjjjjjjjjjjjj" /* 70 */
	"BZxBmmmmmmmmmmm*" /* 80 */
	"..........x....." /* 90 */
	"aaaa....bz......" /* a0 */
	"bbbbbbbbvvvvvvvv" /* b0 */
	"BBw.**BZe.w..bx." /* c0 */
	"mmmmx*x.mmmmmmmm" /* d0 */
	"jjjjbbbbJJxj...." /* e0 */
	"p.pp..tT......mm" /* f0 */;

/* The opcodes after 0f. */
static const char two_byte_map[256 + 1] =
	"mmmmx.....x.xm.B" /* 00 */
	"mmmmmmmmmmmmmmmm" /* 10 */
	"RRRRxxxxmmmmmmmm" /* 20 */
	"......x.*x*xxxxx" /* 30 */
	"mmmmmmmmmmmmmmmm" /* 40 */
	"mmmmmmmmmmmmmmmm" /* 50 */
	"mmmmmmmmmmmmmmmm" /* 60 */
	"BBBBmmm.mmxxmmmm" /* 70 */
	"JJJJJJJJJJJJJJJJ" /* 80 */
	"mmmmmmmmmmmmmmmm" /* 90 */
	"...mBmmm...mBmmm" /* a0 */
	"mmmmmmmmmmBmmmmm" /* b0 */
	"mmBmBBBm........" /* c0 */
	"mmmmmmmmmmmmmmmm" /* d0 */
	"mmmmmmmmmmmmmmmm" /* e0 */
	"mmmmmmmmmmmmmmmm" /* f0 */;

/* All opcodes of most other maps are alike. The maps are by number, and * marks the exceptions. */
static const char vector_maps[32 + 1] = "x*mB*mmDBmDxxxxxxxxxxxxxxxxxxxxx";
/* clang-format on */

enum { MAP_0F = 1, MAP_0F38, MAP_0F3A, MAP_PROMOTED, MAP_FIRST_XOP = 8 };

struct decoder {
	const uint8_t *at;
	bool has_size_prefix, has_address_prefix, has_segment;
	uint8_t repeat; /* the last of PREFIX_REP and PREFIX_REPNE, or 0 */
	uint8_t rex;
	unsigned opcode; /* with 0x100 times its map's number; 0 for VEX, XOP and EVEX */
	uint8_t modrm;
	bool has_memory_operand;
	bool is_relative; /* target counts from the end of the instruction */
	uint64_t target;
};

/* Whether the first byte is a lock, or a hint to elide one before a lock, an xchg or a store. */
static bool
is_lone_prefix(uint8_t first, uint8_t next)
{
	if (first != PREFIX_REP && first != PREFIX_REPNE)
		return first == PREFIX_LOCK;
	return next == PREFIX_LOCK || (next | 1) == 0x87 ||
	       (first == PREFIX_REP && ((next | 1) == 0x89 || (next | 1) == 0xc7));
}

static void
read_prefixes(struct decoder *d)
{
	for (const uint8_t *end = d->at + LONGEST; d->at < end; d->at++) {
		const uint8_t byte = *d->at;

		if (one_byte_map[byte] != 'p' && one_byte_map[byte] != 'r')
			return;
		/* REX counts only as the last prefix. */
		d->rex = one_byte_map[byte] == 'r' ? byte & 0xf : 0;
		d->has_size_prefix |= byte == PREFIX_OPERAND_SIZE;
		d->has_address_prefix |= byte == PREFIX_ADDRESS_SIZE;
		d->has_segment |= byte == PREFIX_FS || byte == PREFIX_GS;
		if (byte == PREFIX_REP || byte == PREFIX_REPNE)
			d->repeat = byte;
	}
}

/* This and the next four functions read an opcode, and return its letter, as in the tables. */
static char
read_two_byte_opcode(struct decoder *d)
{
	const uint8_t opcode = *d->at++;

	if (two_byte_map[opcode] == '*') {
		const unsigned map = opcode == 0x38 ? MAP_0F38 : MAP_0F3A;

		d->opcode = map << 8 | *d->at++;
		return vector_maps[map];
	}
	d->opcode = MAP_0F << 8 | opcode;
	if (opcode == 0x78 && (d->has_size_prefix || d->repeat == PREFIX_REPNE))
		return 'W'; /* AMD's extrq and insertq */
	return two_byte_map[opcode];
}

/* APX gives EVEX forms to integer instructions, mostly under the opcodes that they had. */
static char
read_promoted_opcode(struct decoder *d)
{
	const uint8_t opcode = *d->at++;

	if (opcode == 0x24 || opcode == 0x2c)
		return 'B'; /* shld and shrd */
	if (strchr("BZtT", one_byte_map[opcode]))
		return one_byte_map[opcode];
	return 'm';
}

/* The payload is the rest of the VEX, XOP or EVEX prefix. */
static char
read_vector_opcode(struct decoder *d, unsigned payload, unsigned map)
{
	d->at += payload;
	if (map == MAP_PROMOTED)
		return read_promoted_opcode(d);

	const uint8_t opcode = *d->at++;

	if (map != MAP_0F)
		return vector_maps[map];
	if (opcode == 0x77)
		return '.'; /* vzeroupper and vzeroall */
	return two_byte_map[opcode] == 'B' ? 'B' : 'm';
}

static char
read_rex2_opcode(struct decoder *d)
{
	d->rex = *d->at++;
	if (d->rex & REX2_MAP)
		return read_two_byte_opcode(d);
	d->opcode = *d->at++;
	/* jmpabs is a jump, with the operand of the mov that it replaces. */
	if (d->opcode == 0xa1 && !(d->rex & REX_W))
		d->opcode = 0xe9;
	if (d->opcode == ESCAPE_XOP)
		return 'm'; /* pop */
	return one_byte_map[d->at[-1]];
}

static char
read_opcode(struct decoder *d)
{
	const uint8_t first = *d->at++, *payload = d->at;

	switch (first) {
	case ESCAPE_LEGACY:
		return read_two_byte_opcode(d);
	case ESCAPE_REX2:
		return read_rex2_opcode(d);
	case ESCAPE_VEX2:
		return read_vector_opcode(d, 1, MAP_0F);
	case ESCAPE_VEX3:
		return read_vector_opcode(d, 2, payload[0] & 0x1f);
	case ESCAPE_EVEX:
		d->rex = payload[1] & 0x80 ? REX_W : 0;
		d->has_size_prefix = (payload[1] & 3) == 1;
		return read_vector_opcode(d, 3, payload[0] & 7);
	case ESCAPE_XOP:
		if ((payload[0] & 0x1f) >= MAP_FIRST_XOP)
			return read_vector_opcode(d, 2, payload[0] & 0x1f);
		return 'm'; /* pop */
	default:
		d->opcode = first;
		return one_byte_map[first];
	}
}

/* The three bits of ModRM that choose an instruction within a group. */
static unsigned
group_member(const struct decoder *d)
{
	return d->modrm >> 3 & 7;
}

static void
read_modrm(struct decoder *d)
{
	enum { MODE_REGISTER = 3, HAS_SIB = 4, NO_BASE = 5 };

	d->modrm = *d->at++;

	const unsigned mode = d->modrm >> 6, rm = d->modrm & 7;

	if (mode == MODE_REGISTER)
		return;

	d->has_memory_operand = true;

	const unsigned base = rm == HAS_SIB ? *d->at++ & 7 : rm;

	if (mode == 0 && base == NO_BASE) {
		d->is_relative = rm != HAS_SIB;
		d->target = sign_extend(load_le32(d->at), 32);
		d->at += 4;
	} else if (mode) {
		d->at += mode == 1 ? 1 : 4;
	}
}

static void
read_target(struct decoder *d, unsigned size, bool is_relative)
{
	d->target = sign_extend(load_le64(d->at), 8 * size);
	d->is_relative = is_relative;
	d->at += size;
}

/* Returns false if the letter is not that of an instruction. */
static bool
read_operands(struct decoder *d, char letter)
{
	const unsigned sized = d->has_size_prefix && !(d->rex & REX_W) ? 2 : 4;

	if (letter == 'm' || letter == 'B' || letter == 'W' || letter == 'Z' || letter == 'D' ||
	    letter == 't' || letter == 'T')
		read_modrm(d);
	switch (letter) {
	case '.':
	case 'm':
		return true;
	case 'b':
	case 'B':
	case 'R':
		d->at += 1;
		return true;
	case 'w':
	case 'W':
		d->at += 2;
		return true;
	case 'e':
		d->at += 3;
		return true;
	case 'D':
		d->at += 4;
		return true;
	case 'z':
	case 'Z':
		d->at += sized;
		return true;
	case 'v':
		d->at += d->rex & REX_W ? 8 : sized;
		return true;
	case 't':
	case 'T':
		if (group_member(d) <= 1)
			d->at += letter == 't' ? 1 : sized;
		return true;
	case 'j':
	case 'J':
		read_target(d, letter == 'j' ? 1 : sized, true);
		return true;
	case 'a':
		read_target(d, d->has_address_prefix ? 4 : 8, false);
		return true;
	default:
		return false;
	}
}

static enum instruction_kind
kind_of(const struct decoder *d, char letter)
{
	static const enum instruction_kind group_ff[8] = {
	    INSTRUCTION_OTHER,	       INSTRUCTION_OTHER,	  INSTRUCTION_INDIRECT_CALL,
	    INSTRUCTION_INDIRECT_CALL, INSTRUCTION_INDIRECT_JUMP, INSTRUCTION_INDIRECT_JUMP,
	    INSTRUCTION_OTHER,	       INSTRUCTION_INVALID};

	switch (d->opcode) {
	case 0xe8:
		return INSTRUCTION_CALL;
	case 0xe9:
	case 0xeb:
		return INSTRUCTION_JUMP;
	case 0xc2:
	case 0xc3:
	case 0xca: /* far returns */
	case 0xcb:
	case 0xcf: /* iret */
		return INSTRUCTION_RETURN;
	case 0xff:
		return group_ff[group_member(d)];
	case 0xcc:  /* int3 */
	case 0xf4:  /* hlt */
	case 0x10b: /* ud2 */
	case 0x1b9: /* ud1 */
	case 0x1ff: /* ud0 */
		return INSTRUCTION_TRAP;
	case 0x90: /* which may also be pause, or an xchg */
		return d->repeat || d->rex & (REX_B | REX2_B4) ? INSTRUCTION_OTHER
							       : INSTRUCTION_NOP;
	case 0x11f:
		return INSTRUCTION_NOP;
	default:
		return letter == 'j' || letter == 'J' ? INSTRUCTION_CONDITIONAL : INSTRUCTION_OTHER;
	}
}

static bool
touches_memory(const struct decoder *d)
{
	const unsigned op = d->opcode;

	if (d->has_memory_operand)
		return op != 0x8d && op != 0x11f; /* lea and nop only compute the address */

	const bool uses_stack =
	    (op >= 0x50 && op <= 0x5f) || op == 0x68 || op == 0x6a || op == 0xc9;

	/* Row a holds the moves to fixed addresses and the string instructions, but also test. */
	return uses_stack || (op >> 4 == 0xa && (op | 1) != 0xa9);
}

struct instruction
x86_decode(struct span code, uint64_t address)
{
	struct instruction instruction = {.address = address, .length = 1};
	const uint8_t *start = span_bytes(code);
	uint8_t padded[WINDOW];

	/* With a whole window to read from, the bounds need be checked only once, at the end. */
	if (code.len < WINDOW) {
		memset(padded, 0, sizeof padded);
		start = code.len ? memcpy(padded, code.ptr, code.len) : padded;
	}
	if (is_lone_prefix(start[0], start[1]))
		return instruction;

	struct decoder d = {.at = start};

	read_prefixes(&d);

	char letter = read_opcode(&d);

	if (d.opcode == 0xc7 && *d.at == 0xf8) { /* xbegin, which branches if it is aborted */
		letter = 'J';
		d.at++;
	}
	if (!read_operands(&d, letter) || (size_t)(d.at - start) > MIN(code.len, LONGEST)) {
		instruction.kind = INSTRUCTION_INVALID;
		return instruction;
	}
	instruction.length = (uint8_t)(d.at - start);
	instruction.kind = (uint8_t)kind_of(&d, letter);
	instruction.touches_memory = touches_memory(&d);
	if (d.is_relative)
		instruction.target = address + instruction.length + d.target;
	else if (!d.has_segment)
		instruction.target = d.target;
	return instruction;
}
