/* Finds jump tables from the instructions that use them, and marks where their entries lead. */
#include "cases.h"

#include "base/bytes.h"

/* An entry leads to base + (entry << shift). */
struct table {
	uint64_t address, base;
	uint8_t entry_size, shift;
	bool is_signed;
	uint32_t length; /* in entries; 0 if the code does not tell */
};

struct finder {
	const struct module *module;
	const struct function *function;
	uint8_t *marks;
	ARRAY(struct table) tables;
	struct map operands; /* the addresses of data that the function uses */
};

/*
 * A table's address may be loaded long before the jump, so any operand may be one: of addresses, or
 * of offsets from its start.
 */
static void
add_operand(struct finder *f, uint64_t address)
{
	if (map_get_id(&f->operands, address))
		return;
	map_put_id(&f->operands, address, f);
	*ARRAY_PUSH(f->tables) = (struct table){address, .entry_size = 8};
	*ARRAY_PUSH(f->tables) = (struct table){address, address, 4, .is_signed = true};
}

/*
 * AArch64's compilers make tables of small offsets from a label, and use them like this:
 *
 *	cmp  w0, #16
 *	b.hi default			or b.ls to the rest
 *	adrp x1, table			these two may be far away, outside a loop
 *	add  x1, x1, :lo12:table
 *	ldrb w2, [x1, w0, uxtw]		or ldrh, ldr or ldrsw
 *	adr  x3, label
 *	add  x2, x3, w2, sxtb #2	or x2, lsl #2
 *	br   x2
 *
 * This is what the instructions so far, in the order of their addresses, have put in a register.
 */
struct contents {
	uint64_t address;
	bool is_page;	    /* adrp gave the address, so an add may complete it */
	struct table table; /* whose entry it holds, or with a base, where that entry leads */
};

enum { REGISTERS = 32, STACK_POINTER = 31, IMMEDIATES = 1 << 12 };

struct scan {
	struct contents registers[REGISTERS];
	uint64_t spilled[IMMEDIATES]; /* the addresses that were put in each word of the stack */
	uint32_t values;   /* how many are at most the number that this block compared with */
	uint32_t length;   /* of a table in this block, by the check that leads here */
	uint32_t *lengths; /* the same, for each instruction that a b.ls leads to */
};

static void
scan_branch(const struct finder *f, struct scan *s, const struct instruction *at, uint32_t word)
{
	enum { CONDITION_MASK = 0xf00001f, IF_HIGHER = 0x4000008, IF_LOWER_OR_SAME = 0x4000009 };
	const uint32_t condition = at->kind == INSTRUCTION_CONDITIONAL ? word & CONDITION_MASK : 0;

	if (condition == IF_LOWER_OR_SAME)
		s->lengths[function_index_of(f->function, at->target)] = s->values;
	s->length = condition == IF_HIGHER ? s->values : 0;
	s->values = 0;
	for (size_t i = 0; i < REGISTERS; i++)
		s->registers[i].table = (struct table){0};
}

static void
scan_other(struct finder *f, struct scan *s, const struct instruction *at, uint32_t word)
{
	struct contents *result = &s->registers[word & 31];
	const struct contents first = s->registers[word >> 5 & 31];
	const struct contents second = s->registers[word >> 16 & 31];
	const uint32_t immediate = word >> 10 & (IMMEDIATES - 1);
	const bool is_on_stack = (word >> 5 & 31) == STACK_POINTER;

	if ((word & 0x1f000000) == 0x10000000) { /* adr, adrp */
		*result = (struct contents){at->target, .is_page = word >> 31};
	} else if ((word & 0xffc00000) == 0x91000000 && first.is_page) { /* add of a number */
		*result = (struct contents){.address = first.address + immediate};
		add_operand(f, result->address);
	} else if ((word & 0xffc00000) == 0xf9000000 && is_on_stack) { /* str */
		s->spilled[immediate] = result->address;
	} else if ((word & 0xffc00000) == 0xa9000000 && is_on_stack) { /* stp */
		s->spilled[word >> 15 & 0x7f] = result->address;
		s->spilled[(word >> 15 & 0x7f) + 1] = s->registers[word >> 10 & 31].address;
	} else if ((word & 0xffc00000) == 0xf9400000 && is_on_stack) { /* ldr */
		if (s->spilled[immediate])
			*result = (struct contents){.address = s->spilled[immediate]};
	} else if ((word & 0x7fc00000) == 0x71000000) { /* cmp or subs with a number */
		s->values = immediate + 1;
	} else if ((word & 0x3f200c00) == 0x38200800 && word >> 22 & 3) { /* a load with an index */
		result->table =
		    (struct table){first.address, .entry_size = (uint8_t)(1U << (word >> 30)),
				   .is_signed = word >> 23 & 1, .length = s->length};
	} else if ((word & 0xffc00000) == 0x8b000000) { /* add of a shifted or extended register */
		const bool is_extended = word >> 21 & 1;

		result->table = second.table;
		result->table.base = first.address;
		result->table.shift = word >> 10 & 7;
		result->table.is_signed |= is_extended && word >> 15 & 1;
	}
}

/* The first pass is for what the later instructions load or check before they branch back. */
static void
find_aarch64_tables(struct finder *f)
{
	const size_t count = f->function->instruction_count;
	struct scan s = {.lengths = xcalloc(count, sizeof *s.lengths)};

	for (size_t i = 0; i < 2 * count; i++) {
		const struct instruction *at = &f->function->instructions[i % count];
		const struct span code = module_bytes_at(f->module, at->address);
		const uint32_t word = code.len >= sizeof word ? load_le32(code.ptr) : 0;
		const struct table *table = &s.registers[word >> 5 & 31].table;

		s.length = MAX(s.length, s.lengths[i % count]);
		if (i >= count && at->kind == INSTRUCTION_INDIRECT_JUMP && table->address &&
		    table->base)
			*ARRAY_PUSH(f->tables) = *table;
		if (at->kind == INSTRUCTION_OTHER)
			scan_other(f, &s, at, word);
		else if (at->kind != INSTRUCTION_NOP)
			scan_branch(f, &s, at, word);
	}
	free(s.lengths);
}

/*
 * Nearly any small number leads to some instruction. So if such a table's length is not known, it
 * is taken to end at the first entry that leads into the middle of plain code.
 */
static bool
may_be_case(const struct finder *f, const struct table *table, size_t index)
{
	return index != NO_INSTRUCTION &&
	       (table->length || table->entry_size >= 4 || f->marks[index] & STARTS_BLOCK ||
		(index && f->function->instructions[index - 1].kind != INSTRUCTION_OTHER));
}

/* A table also ends where another operand starts. */
static void
read_table(struct finder *f, const struct table *table)
{
	struct error cut = {0};
	struct cursor c = cur_over(module_bytes_at(f->module, table->address), "table", &cut);

	for (uint32_t i = 0; !table->length || i < table->length; i++) {
		const uint64_t address = table->address + c.pos;
		uint64_t entry = cur_uint(&c, table->entry_size);

		if (table->is_signed)
			entry = sign_extend(entry, 8U * table->entry_size);

		const size_t index =
		    function_index_at(f->function, table->base + (entry << table->shift));

		if (failed(&cut) || !may_be_case(f, table, index) ||
		    (i && map_get_id(&f->operands, address)))
			return;
		f->marks[index] |= STARTS_BLOCK | IS_CASE;
	}
}

void
mark_cases(const struct module *module, const struct function *function, uint8_t *marks)
{
	struct finder f = {.module = module, .function = function};

	f.marks = marks;
	for (size_t i = 0; i < function->instruction_count; i++) {
		const struct instruction *at = &function->instructions[i];

		if ((at->kind == INSTRUCTION_OTHER || at->kind == INSTRUCTION_INDIRECT_JUMP) &&
		    at->target)
			add_operand(&f, at->target);
	}
	if (module->code->elf.machine == ELF_MACHINE_AARCH64)
		find_aarch64_tables(&f);
	for (size_t i = 0; i < f.tables.len; i++)
		read_table(&f, &f.tables.items[i]);
	free(f.tables.items);
	map_free(&f.operands);
}
