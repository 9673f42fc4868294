/* Reads the headers, sections and build id of an ELF file. */
#include "object/elf.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "codec/inflate.h"
#include "codec/zstd.h"

enum {
	SEGMENT_EXECUTABLE = 1,
	COMPRESSED_ZLIB = 1,
	COMPRESSED_ZSTD = 2,
	NOTE_BUILD_ID = 3,
	INDEX_ELSEWHERE = 0xffff, /* the real value is in the first section header */
};

struct table {
	uint64_t offset, count;
	uint16_t entry_size;
};

static struct cursor
file_part(const struct elf *elf, uint64_t offset, uint64_t size, const char *what,
	  struct error *error)
{
	struct cursor file = cur_over(elf->file, what, error);

	file.big_endian = elf->big_endian;
	cur_seek(&file, offset);
	return cur_section(&file, size, what);
}

static const char *
other_format(struct span file)
{
	uint32_t magic = file.len >= 4 ? load_le32(file.ptr) : 0;

	if ((magic | 1) == 0xfeedfacf || (swap32(magic) | 1) == 0xfeedfacf ||
	    swap32(magic) == 0xcafebabe)
		return "a Mach-O file, which is not supported";
	switch (magic & 0xffff) {
	case 0x5a4d: /* "MZ"; an object file starts with its machine instead */
	case 0x014c:
	case 0x8664:
	case 0xaa64:
		return "a COFF file, which is not supported";
	default:
		return file.len ? "something else" : "an empty file";
	}
}

static bool
read_identity(struct elf *elf, struct cursor *c)
{
	if (!span_starts(elf->file, SPAN("\177ELF")))
		return fail_as(c->error, PROBLEM_NOT_AN_OBJECT, "expected an ELF file, found %s",
			       other_format(elf->file));
	cur_take(c, 4);

	unsigned class = cur_u8(c), order = cur_u8(c);

	if (class < 1 || class > 2 || order < 1 || order > 2)
		return cur_fail(c, "expected a class and a byte order of 1 or 2, found %u and %u",
				class, order);
	elf->word_size = 4 * class;
	elf->big_endian = c->big_endian = order == 2;
	return cur_seek(c, 16);
}

static struct cursor
table_cursor(const struct elf *elf, struct table table, unsigned least_size, const char *what,
	     struct error *error)
{
	struct cursor c = file_part(elf, table.offset,
				    saturating_mul(table.count, table.entry_size), what, error);

	if (table.count && table.entry_size < least_size)
		cur_error(&c, "expected entries of %u bytes, found %u", least_size,
			  table.entry_size);
	return c;
}

static struct elf_segment
read_segment(struct cursor c, unsigned word_size)
{
	struct elf_segment segment = {.type = cur_u32(&c)};

	if (word_size == 8)
		segment.executable = cur_u32(&c) & SEGMENT_EXECUTABLE;
	segment.offset = cur_uint(&c, word_size);
	segment.address = cur_uint(&c, word_size);
	cur_take(&c, word_size); /* physical address */
	segment.file_size = cur_uint(&c, word_size);
	segment.memory_size = cur_uint(&c, word_size);
	if (word_size == 4)
		segment.executable = cur_u32(&c) & SEGMENT_EXECUTABLE;
	segment.alignment = cur_uint(&c, word_size);
	return segment;
}

static bool
read_segments(struct elf *elf, struct table table, struct error *error)
{
	struct cursor c =
	    table_cursor(elf, table, 8 + 6 * elf->word_size, "program headers", error);

	if (!cur_ok(&c))
		return false;
	elf->segment_count = (size_t)table.count;
	elf->segments = xcalloc(elf->segment_count, sizeof *elf->segments);
	for (size_t i = 0; i < elf->segment_count; i++)
		elf->segments[i] =
		    read_segment(cur_section(&c, table.entry_size, c.section), elf->word_size);
	return true;
}

static struct elf_section
read_section_header(struct cursor c, unsigned word_size)
{
	struct elf_section section = {.name = ""};

	section.name_offset = cur_u32(&c);
	section.type = cur_u32(&c);
	section.flags = cur_uint(&c, word_size);
	section.address = cur_uint(&c, word_size);
	section.offset = cur_uint(&c, word_size);
	section.size = cur_uint(&c, word_size);
	section.link = cur_u32(&c);
	cur_u32(&c); /* info */
	section.alignment = cur_uint(&c, word_size);
	return section;
}

static bool
name_sections(struct elf *elf, uint32_t names_index, struct error *error)
{
	if (names_index >= elf->section_count)
		return fail(error,
			    "ELF header: expected the section names in one of %zu sections, found "
			    "index %" PRIu32,
			    elf->section_count, names_index);

	const struct elf_section *table = &elf->sections[names_index];
	struct cursor names = file_part(elf, table->offset, table->size, "section names", error);

	for (size_t i = 0; i < elf->section_count; i++)
		elf->sections[i].name = elf_string(names, elf->sections[i].name_offset);
	return cur_ok(&names);
}

static bool
read_sections(struct elf *elf, struct table table, uint32_t names_index, struct error *error)
{
	const char *what = "section headers";
	struct elf_section first = read_section_header(
	    file_part(elf, table.offset, table.entry_size, what, error), elf->word_size);

	if (table.count == 0)
		table.count = first.size;
	if (names_index == INDEX_ELSEWHERE)
		names_index = first.link;

	struct cursor c = table_cursor(elf, table, 16 + 6 * elf->word_size, what, error);

	if (!cur_ok(&c))
		return false;
	elf->section_count = (size_t)table.count;
	elf->sections = xcalloc(elf->section_count, sizeof *elf->sections);
	for (size_t i = 0; i < elf->section_count; i++)
		elf->sections[i] =
		    read_section_header(cur_section(&c, table.entry_size, what), elf->word_size);
	return names_index == 0 || name_sections(elf, names_index, error);
}

static struct span
note_field(struct cursor *c, uint32_t size, size_t alignment)
{
	struct span field = cur_span(c, size);

	cur_take(c, MIN(-c->pos % alignment, cur_left(c)));
	return field;
}

/*
 * Looks for the build id among some notes. Overlapping notes could take quadratic time, so budget
 * limits the bytes read in all to the size of the file.
 */
static void
scan_notes(struct elf *elf, struct cursor c, uint64_t alignment, size_t *budget)
{
	c.len = MIN(c.len, *budget);
	*budget -= c.len;
	while (cur_more(&c) && !elf->build_id.len) {
		uint32_t name_size = cur_u32(&c), size = cur_u32(&c), type = cur_u32(&c);
		struct span name = note_field(&c, name_size, alignment == 8 ? 8 : 4);
		struct span contents = note_field(&c, size, alignment == 8 ? 8 : 4);

		if (type == NOTE_BUILD_ID && span_equal(name, SPAN("GNU\0")))
			elf->build_id = contents;
	}
}

/*
 * Finds the build id. Segments are used only if there are no sections, because those of a separate
 * debug file may point at nothing.
 */
static bool
find_build_id(struct elf *elf, struct error *error)
{
	size_t budget = elf->file.len;

	for (size_t i = 0; i < elf->section_count; i++) {
		const struct elf_section *s = &elf->sections[i];

		if (s->type == ELF_SECTION_NOTE && !elf->build_id.len)
			scan_notes(elf, file_part(elf, s->offset, s->size, "notes", error),
				   s->alignment, &budget);
	}
	for (size_t i = 0; i < elf->segment_count && !elf->section_count; i++) {
		const struct elf_segment *s = &elf->segments[i];

		if (s->type == ELF_SEGMENT_NOTE && !elf->build_id.len)
			scan_notes(elf, file_part(elf, s->offset, s->file_size, "notes", error),
				   s->alignment, &budget);
	}
	return !failed(error);
}

static bool
read_headers(struct elf *elf, struct cursor *c)
{
	struct table segments, sections;

	elf->type = cur_u16(c);
	elf->machine = cur_u16(c);
	cur_take(c, 4 + elf->word_size); /* version and entry point */
	segments.offset = cur_uint(c, elf->word_size);
	sections.offset = cur_uint(c, elf->word_size);
	cur_take(c, 6); /* flags and the header's size */
	segments.entry_size = cur_u16(c);
	segments.count = cur_u16(c);
	sections.entry_size = cur_u16(c);
	sections.count = cur_u16(c);

	uint16_t names_index = cur_u16(c);

	return read_segments(elf, segments, c->error) &&
	       (sections.offset == 0 || read_sections(elf, sections, names_index, c->error));
}

bool
elf_open(struct elf *elf, struct span file, struct error *error)
{
	struct cursor c = cur_over(file, "ELF header", error);

	*elf = (struct elf){.file = file};
	if (read_identity(elf, &c) && read_headers(elf, &c) && find_build_id(elf, error))
		return true;
	elf_close(elf);
	return false;
}

void
elf_close(struct elf *elf)
{
	for (size_t i = 0; i < elf->section_count; i++)
		buf_free(&elf->sections[i].inflated);
	free(elf->sections);
	free(elf->segments);
	*elf = (struct elf){0};
}

static bool
is_zdebug(const char *name)
{
	return strncmp(name, ".zdebug", strlen(".zdebug")) == 0;
}

bool
elf_section_is(const struct elf_section *section, const char *name)
{
	return strcmp(section->name, name) == 0 || (is_zdebug(section->name) && name[0] == '.' &&
						    strcmp(section->name + 2, name + 1) == 0);
}

struct elf_section *
elf_find_section(const struct elf *elf, const char *name)
{
	for (size_t i = 0; i < elf->section_count; i++)
		if (elf_section_is(&elf->sections[i], name))
			return &elf->sections[i];
	return NULL;
}

/* What precedes the compressed bytes of a section. */
struct compression {
	uint32_t method;
	uint64_t size; /* once inflated */
};

static struct compression
read_compression_header(struct cursor *c, unsigned word_size)
{
	struct compression header = {.method = cur_u32(c)};

	if (header.method != COMPRESSED_ZLIB && header.method != COMPRESSED_ZSTD)
		cur_error(c, "expected zlib or zstd compression, found method %" PRIu32,
			  header.method);
	cur_take(c, word_size - 4);
	header.size = cur_uint(c, word_size);
	cur_take(c, word_size); /* alignment */
	return header;
}

static struct compression
read_zdebug_header(struct cursor *c)
{
	if (!span_is(cur_span(c, 4), "ZLIB"))
		cur_error(c, "expected the mark \"ZLIB\", found other bytes");
	c->big_endian = true;
	return (struct compression){COMPRESSED_ZLIB, cur_u64(c)};
}

static void
inflate_section(struct elf_section *section, struct cursor *c, unsigned word_size)
{
	const struct compression header = section->flags & ELF_SECTION_COMPRESSED
					      ? read_compression_header(c, word_size)
					      : read_zdebug_header(c);

	if (cur_ok(c) && !(header.method == COMPRESSED_ZSTD ? zstd_inflate : zlib_inflate)(
			     &section->inflated, cur_span(c, cur_left(c)), header.size, c->error))
		error_prefix(c->error, "%s", section->name);
}

struct cursor
elf_read_section(const struct elf *elf, struct elf_section *section, struct error *error)
{
	if (!section || section->type == ELF_SECTION_NO_BITS)
		return file_part(elf, 0, 0, section ? section->name : "missing section", error);

	struct cursor c = file_part(elf, section->offset, section->size, section->name, error);

	if (!(section->flags & ELF_SECTION_COMPRESSED) && !is_zdebug(section->name))
		return c;
	if (!section->inflated.len)
		inflate_section(section, &c, elf->word_size);
	c = cur_over(buf_view(&section->inflated), section->name, error);
	c.big_endian = elf->big_endian;
	return c;
}

const char *
elf_string(struct cursor table, uint64_t offset)
{
	if (table.len && table.base[table.len - 1] != '\0')
		cur_error(&table, "expected a table of strings, found no NUL at its end");
	cur_seek(&table, offset);

	const uint8_t *first = cur_take(&table, 1);

	return first ? (const char *)first : "";
}
