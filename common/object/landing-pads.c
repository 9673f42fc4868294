/*
 * .eh_frame has a frame description (FDE) for each piece of code. If that handles exceptions, the
 * FDE points to a table of its call sites in .gcc_except_table, which gives their landing pads. The
 * Linux Standard Base describes the first section, and the Itanium C++ ABI the second.
 */
#include "object/landing-pads.h"

#include "object/instruction.h"

/* The byte that says how a number is encoded. Its low three bits give the width. */
enum {
	ENCODED_WIDTH = 0x07,
	ENCODED_SIGNED = 0x08,
	ENCODED_RELATIVE = 0x10, /* to the number's own address */
	ENCODED_ABSENT = 0xff,
};

/* Sets *bias to what turns the cursor's offsets in the file into addresses. */
static struct cursor
read_section(struct landing_pads *pads, const char *name, uint64_t *bias)
{
	struct elf_section *section = elf_find_section(pads->elf, name);
	const struct cursor c = elf_read_section(pads->elf, section, &pads->error);

	*bias = section ? section->address - c.origin : 0;
	return c;
}

static uint64_t
read_encoded(struct cursor *c, uint8_t encoding, uint64_t bias)
{
	static const uint8_t sizes[ENCODED_WIDTH + 1] = {[0] = 8, [2] = 2, [3] = 4, [4] = 8};
	const uint64_t base = encoding & ENCODED_RELATIVE ? bias + c->origin + c->pos : 0;
	const unsigned size = sizes[encoding & ENCODED_WIDTH];

	if (!size)
		return base + (encoding & ENCODED_SIGNED ? (uint64_t)cur_sleb(c) : cur_uleb(c));

	const uint64_t value = cur_uint(c, size);

	return base + (encoding & ENCODED_SIGNED ? sign_extend(value, 8 * size) : value);
}

/* How the FDEs of one common information entry (CIE) encode two addresses. */
struct encodings {
	uint8_t table, code;
};

/* Returns false unless the CIE's letters announce a personality routine and both encodings. */
static bool
read_cie(struct cursor c, uint64_t position, struct encodings *encodings)
{
	cur_seek(&c, position);
	cur_take(&c, 4 + 4 + 1); /* the length, the id and the version */
	if (!span_starts(cur_string(&c), SPAN("zPLR")))
		return false;

	/* Two alignments, the register for returns, and the size of what the letters announce. */
	for (int i = 0; i < 4; i++)
		cur_uleb(&c);
	read_encoded(&c, cur_u8(&c), 0); /* the personality routine */
	encodings->table = cur_u8(&c);
	encodings->code = cur_u8(&c);
	return cur_ok(&c) && encodings->table != ENCODED_ABSENT;
}

static void
index_fde(struct landing_pads *pads, struct cursor *fde, struct encodings encodings, uint64_t bias)
{
	const uint64_t start = read_encoded(fde, encodings.code, bias);

	read_encoded(fde, encodings.code, 0); /* the size of the code */
	cur_uleb(fde);			      /* the size of what follows */

	const uint64_t table = read_encoded(fde, encodings.table, bias);
	const uint64_t position = table - pads->tables_bias - pads->tables.origin;

	if (position >= pads->tables.len)
		return;

	void *first_byte = (void *)(pads->tables.base + position);

	map_set_id(&pads->tables_by_start, start, first_byte);
	map_set_id(&pads->all_tables, (uintptr_t)first_byte, first_byte);
}

static void
index_tables(struct landing_pads *pads)
{
	uint64_t bias;
	struct cursor frames = read_section(pads, ".eh_frame", &bias);

	pads->tables = read_section(pads, ".gcc_except_table", &pads->tables_bias);
	pads->is_indexed = true;
	while (pads->tables.len && cur_more(&frames)) {
		const uint32_t length = cur_u32(&frames);
		const size_t position = frames.pos;
		struct cursor entry = cur_section(&frames, length, frames.section);
		const uint32_t back_to_cie = length ? cur_u32(&entry) : 0;
		struct encodings encodings;

		if (back_to_cie && read_cie(frames, position - back_to_cie, &encodings))
			index_fde(pads, &entry, encodings, bias);
	}
}

/*
 * If clang has split a function, the stated size of each piece's list of calls reaches over the
 * tables of the later pieces. So a list also ends if another table follows, after its padding.
 */
static bool
is_before_table(const struct landing_pads *pads, const struct cursor *c)
{
	enum { TABLE_ALIGNMENT = 4 };

	for (size_t i = 0; i < TABLE_ALIGNMENT; i++)
		if (map_get_id(&pads->all_tables, (uintptr_t)(c->base + c->pos) + i))
			return true;
	return false;
}

void
landing_pads_list(struct landing_pads *pads, uint64_t start, address_list *found)
{
	if (!pads->is_indexed)
		index_tables(pads);

	const uint8_t *table = map_get_id(&pads->tables_by_start, start);
	struct cursor c = pads->tables;

	if (!table)
		return;
	c.pos = (size_t)(table - c.base);

	uint8_t encoding = cur_u8(&c);
	const uint64_t base =
	    encoding == ENCODED_ABSENT ? start : read_encoded(&c, encoding, pads->tables_bias);

	if (cur_u8(&c) != ENCODED_ABSENT)
		cur_uleb(&c); /* the way to the types that are caught */
	encoding = cur_u8(&c);
	c = cur_section(&c, cur_uleb(&c), c.section);
	while (cur_more(&c) && !is_before_table(pads, &c)) {
		read_encoded(&c, encoding, 0); /* where the calls start */
		read_encoded(&c, encoding, 0); /* their size */

		const uint64_t offset = read_encoded(&c, encoding, 0);

		if (offset)
			*ARRAY_PUSH(*found) = base + offset;
		cur_uleb(&c); /* the action */
	}
}

void
landing_pads_free(struct landing_pads *pads)
{
	map_free(&pads->tables_by_start);
	map_free(&pads->all_tables);
}
