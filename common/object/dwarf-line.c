/* .debug_line: a unit's source files, and the program that gives each address its line. */
#include "object/dwarf-private.h"

enum standard_opcode {
	DW_LNS_extended,
	DW_LNS_copy,
	DW_LNS_advance_pc,
	DW_LNS_advance_line,
	DW_LNS_set_file,
	DW_LNS_set_column,
	DW_LNS_const_add_pc = 8,
	DW_LNS_fixed_advance_pc,
};

enum { DW_LNE_end_sequence = 1, DW_LNE_set_address = 2, DW_LNE_set_discriminator = 4 };
enum { DW_LNCT_path = 1, DW_LNCT_directory_index = 2 };

/* A directory or a file. Its name is looked up only when it is asked for. */
struct path_entry {
	struct value name;
	uint64_t directory;
};

struct path_list {
	const struct path_entry *entries;
	size_t count;
};

/* The rows for one contiguous range of code, sorted by address. */
struct sequence {
	size_t count;
	const struct line_row *rows;
};

struct line_table {
	struct path_list directories, files; /* both from index 0, in every version */
	struct range_map sequences;
};

struct line_reader {
	struct line_table *table;
	struct arena *arena;
	struct encoding encoding;
	uint8_t instruction_size, line_range, opcode_base;
	int8_t line_base;
	struct span operand_counts;
	struct line_row row;
	ARRAY(struct line_row) rows;
	ARRAY(struct path_entry) paths;
};

static const struct line_row first_row = {.file = 1, .line = 1};

static struct path_list
keep_paths(struct line_reader *r)
{
	struct path_list list = {
	    arena_copy(r->arena, r->paths.items, r->paths.len * sizeof *r->paths.items),
	    r->paths.len};

	r->paths.len = 0;
	return list;
}

/* Reads a list of paths from before DWARF 5. It ends with an empty name, and omits entry 0. */
static struct path_list
read_plain_paths(struct line_reader *r, struct cursor *c, bool are_files)
{
	*ARRAY_PUSH(r->paths) = (struct path_entry){0};
	for (struct span name; (name = cur_string(c)).len;) {
		struct path_entry entry = {.name = {.class = VALUE_STRING, .bytes = name}};

		if (are_files) {
			entry.directory = cur_uleb(c);
			cur_uleb(c); /* time */
			cur_uleb(c); /* size */
		}
		*ARRAY_PUSH(r->paths) = entry;
	}
	return keep_paths(r);
}

static struct path_list
read_described_paths(struct line_reader *r, struct cursor *c)
{
	struct attribute_spec fields[UINT8_MAX];
	uint8_t field_count = cur_u8(c);

	for (size_t i = 0; i < field_count; i++) {
		fields[i].name = cur_uleb(c);
		fields[i].form = cur_uleb(c);
	}
	for (size_t left = cur_backed(c, cur_uleb(c), 1, "paths"); left && cur_ok(c); left--) {
		struct path_entry entry = {0};

		for (size_t i = 0; i < field_count; i++) {
			struct value value = value_read(c, fields[i].form, r->encoding);

			if (fields[i].name == DW_LNCT_path)
				entry.name = value;
			else if (fields[i].name == DW_LNCT_directory_index)
				entry.directory = value.number;
		}
		*ARRAY_PUSH(r->paths) = entry;
	}
	return keep_paths(r);
}

static bool
read_parameters(struct line_reader *r, struct cursor *c)
{
	r->instruction_size = cur_u8(c);
	if (r->encoding.version >= 4)
		cur_u8(c); /* operations in an instruction, for VLIW machines */
	cur_u8(c);	   /* whether rows start statements */
	r->line_base = (int8_t)cur_u8(c);
	r->line_range = cur_u8(c);
	r->opcode_base = cur_u8(c);
	if (r->line_range == 0 || r->opcode_base == 0)
		return cur_fail(c, "expected a line range and an opcode base, found 0");
	r->operand_counts = cur_span(c, r->opcode_base - 1U);
	return cur_ok(c);
}

/* Reads the header of a line table, and leaves the cursor at its program. */
static bool
read_header(struct line_reader *r, struct cursor *c)
{
	r->encoding.version = cur_u16(c);

	bool modern = r->encoding.version >= 5;

	if (modern) {
		r->encoding.address_size = cur_u8(c);
		cur_u8(c); /* the size of a segment selector */
	}
	if (!encoding_check(r->encoding, c))
		return false;

	struct cursor header = cur_section(c, cur_uint(c, r->encoding.offset_size), c->section);

	if (!read_parameters(r, &header))
		return false;
	r->table->directories =
	    modern ? read_described_paths(r, &header) : read_plain_paths(r, &header, false);
	r->table->files =
	    modern ? read_described_paths(r, &header) : read_plain_paths(r, &header, true);
	return cur_ok(c);
}

static void
add_row(struct line_reader *r)
{
	/* Of several rows for one address, the last is the one that counts. */
	if (r->rows.len && r->rows.items[r->rows.len - 1].address == r->row.address)
		r->rows.len--;
	*ARRAY_PUSH(r->rows) = r->row;
	r->row.discriminator = 0;
}

static void
end_sequence(struct line_reader *r)
{
	if (r->rows.len) {
		struct sequence *sequence = arena_alloc(r->arena, sizeof *sequence);

		sequence->count = r->rows.len;
		sequence->rows = arena_copy(r->arena, r->rows.items, r->rows.len * sizeof r->row);
		range_map_add(&r->table->sequences, sequence->rows[0].address, r->row.address,
			      sequence);
	}
	r->rows.len = 0;
	r->row = first_row;
}

static void
advance(struct line_reader *r, uint64_t instructions)
{
	r->row.address += instructions * r->instruction_size;
}

static void
run_extended(struct line_reader *r, struct cursor c)
{
	switch (c.len ? cur_u8(&c) : 0) {
	case DW_LNE_end_sequence:
		end_sequence(r);
		break;
	case DW_LNE_set_address:
		r->row.address = cur_uint(&c, (unsigned)MIN(cur_left(&c), 8));
		break;
	case DW_LNE_set_discriminator:
		r->row.discriminator = (uint32_t)cur_uleb(&c);
		break;
	default:
		break;
	}
}

static void
run_standard(struct line_reader *r, struct cursor *c, uint8_t opcode)
{
	switch (opcode) {
	case DW_LNS_extended:
		run_extended(r, cur_section(c, cur_uleb(c), c->section));
		break;
	case DW_LNS_copy:
		add_row(r);
		break;
	case DW_LNS_advance_pc:
		advance(r, cur_uleb(c));
		break;
	case DW_LNS_advance_line:
		r->row.line += (uint32_t)cur_sleb(c);
		break;
	case DW_LNS_set_file:
		r->row.file = (uint32_t)cur_uleb(c);
		break;
	case DW_LNS_set_column:
		r->row.column = (uint32_t)cur_uleb(c);
		break;
	case DW_LNS_const_add_pc:
		advance(r, (255U - r->opcode_base) / r->line_range);
		break;
	case DW_LNS_fixed_advance_pc:
		r->row.address += cur_u16(c);
		break;
	default:
		for (unsigned i = 0; i < span_bytes(r->operand_counts)[opcode - 1]; i++)
			cur_uleb(c);
	}
}

static void
run_program(struct line_reader *r, struct cursor *c)
{
	while (cur_more(c)) {
		uint8_t opcode = cur_u8(c);

		if (opcode < r->opcode_base) {
			run_standard(r, c, opcode);
			continue;
		}

		unsigned special = (unsigned)opcode - r->opcode_base;

		advance(r, special / r->line_range);
		r->row.line += (uint32_t)r->line_base + special % r->line_range;
		add_row(r);
	}
}

static struct line_table *
read_table(const struct unit *unit, uint64_t offset)
{
	struct dwarf *dwarf = unit->dwarf;
	struct line_reader r = {.table = arena_array(&dwarf->arena, 1, sizeof *r.table),
				.arena = &dwarf->arena,
				.encoding = unit->encoding,
				.row = first_row};
	struct cursor c = dwarf->line;

	cur_seek(&c, offset);
	c = dwarf_contribution(&c, &r.encoding.offset_size);
	if (dwarf_spend(dwarf, &c, c.len) && read_header(&r, &c))
		run_program(&r, &c);
	range_map_finish(&r.table->sequences, FIRST_ADDED_WINS, r.arena);
	free(r.rows.items);
	free(r.paths.items);
	return r.table;
}

static struct line_table *
unit_lines(struct unit *unit)
{
	static struct line_table empty;
	struct map *tables = &unit->dwarf->line_tables;
	uint64_t offset;

	if (unit->lines)
		return unit->lines;
	if (!unit_load(unit) || !die_number(&unit->root, DW_AT_stmt_list, &offset))
		return &empty;
	if (!map_get_id(tables, offset))
		map_put_id(tables, offset, read_table(unit, offset));
	unit->lines = map_get_id(tables, offset);
	return unit->lines;
}

const struct line_row *
unit_line(struct unit *unit, uint64_t address)
{
	const struct sequence *sequence = range_map_find(&unit_lines(unit)->sequences, address);
	size_t low = 1;

	if (!sequence)
		return NULL;
	for (size_t high = sequence->count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (sequence->rows[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return &sequence->rows[low - 1];
}

static struct source_file
read_file(const struct unit *unit, const struct path_entry *entry)
{
	const struct path_list directories = unit->lines->directories;
	struct source_file file = {0};

	if (!value_string(unit, entry->name, &file.name))
		return file;
	file.root = unit->directory;
	if (entry->directory < directories.count) /* directory 0 is the root */
		value_string(unit, directories.entries[entry->directory].name,
			     entry->directory ? &file.directory : &file.root);
	return file;
}

const struct source_file *
unit_file(struct unit *unit, uint64_t index)
{
	static const struct source_file unknown;

	if (unit->skeleton)
		unit = unit->skeleton;

	const struct path_list files = unit_lines(unit)->files;
	struct dwarf *dwarf = unit->dwarf;

	if (index >= files.count)
		return &unknown;
	if (!unit->files) {
		if (!dwarf_spend(dwarf, &dwarf->line, files.count))
			return &unknown;
		unit->files = arena_array(&dwarf->arena, files.count, sizeof(void *));
	}
	if (!unit->files[index]) {
		const struct source_file file = read_file(unit, &files.entries[index]);

		unit->files[index] = arena_copy(&dwarf->arena, &file, sizeof file);
	}
	return unit->files[index];
}

void
source_file_path(struct buf *path, struct source_file file)
{
	const struct span parts[] = {file.root, file.directory, file.name};
	size_t start = path->len;

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		if (span_starts(parts[i], SPAN("/")))
			path->len = start;
		else if (parts[i].len && path->len > start && path->data[path->len - 1] != '/')
			buf_putc(path, '/');
		buf_put(path, parts[i]);
	}
}
