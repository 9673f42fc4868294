/* The sections of Windows files: COFF objects, their "big" variant, and linked PE images. */
#include "base/number.h"
#include "object/sections-private.h"

enum {
	HEADER_BYTES = 20,
	BIG_HEADER_BYTES = 56,
	SYMBOL_BYTES = 18,
	BIG_SYMBOL_BYTES = 20,
	SECTION_HEADER_BYTES = 40,
	PE_OFFSET_AT = 0x3c, /* where the DOS header says where the PE signature is */
	BIG_CLASS_AT = 12,
};

/* The GUID that tells a big object from the other files that start with 0 and 0xffff. */
#define BIG_CLASS "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8"

struct coff_header {
	uint32_t nsections;
	uint64_t strings_offset;
	bool is_image;
};

/* The offset of the COFF header in a PE image, or 0 for any other file. */
static size_t
image_header_offset(struct span file)
{
	if (file.len < PE_OFFSET_AT + 4 || !span_starts(file, SPAN("MZ")))
		return 0;

	const size_t offset = load_le32(file.ptr + PE_OFFSET_AT);

	return offset < file.len && span_starts(span_after(file, offset), SPAN("PE\0\0"))
		   ? offset + 4
		   : 0;
}

static bool
is_big_object(struct span file)
{
	return file.len >= BIG_HEADER_BYTES && span_starts(file, SPAN("\0\0\xff\xff")) &&
	       span_starts(span_after(file, BIG_CLASS_AT), SPAN(BIG_CLASS));
}

/* A plain object has no magic. It starts with its machine, and has no optional header. */
static bool
is_plain_object(struct span file)
{
	/* x86, Thumb, x86-64, and three kinds of ARM64. */
	static const uint16_t machines[] = {0x14c, 0x1c4, 0x8664, 0xaa64, 0xa641, 0xa64e};

	if (file.len < HEADER_BYTES || load16(file.ptr + 16, false) != 0)
		return false;
	for (size_t i = 0; i < COUNT_OF(machines); i++)
		if (load16(file.ptr, false) == machines[i])
			return true;
	return false;
}

bool
coff_is_recognized(struct span file)
{
	return image_header_offset(file) || is_big_object(file) || is_plain_object(file);
}

/* Leaves the cursor at the section headers. The table of strings follows that of symbols. */
static struct coff_header
read_header(struct cursor *c, struct span file)
{
	const bool is_big = is_big_object(file);
	struct coff_header header = {.is_image = image_header_offset(file) != 0};

	if (is_big) {
		cur_take(c, BIG_HEADER_BYTES - 12);
		header.nsections = cur_u32(c);
	} else {
		cur_seek(c, image_header_offset(file));
		cur_u16(c); /* the machine */
		header.nsections = cur_u16(c);
		cur_u32(c); /* the time */
	}
	header.strings_offset = cur_u32(c);
	header.strings_offset += (uint64_t)cur_u32(c) * (is_big ? BIG_SYMBOL_BYTES : SYMBOL_BYTES);
	if (!is_big) {
		const uint16_t optional_header_size = cur_u16(c);

		cur_take(c, 2U + optional_header_size); /* flags come first */
	}
	return header;
}

static bool
parse_base64(struct span digits, uint64_t *value)
{
	const struct span alphabet =
	    SPAN("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");

	*value = 0;
	for (size_t i = 0; i < digits.len; i++) {
		const size_t digit = span_find(alphabet, (struct span){digits.ptr + i, 1});

		if (digit == SPAN_ABSENT)
			return false;
		*value = *value * 64 + digit;
	}
	return true;
}

/* A name of over 8 bytes is among the strings. The field then holds /DECIMAL or //BASE64. */
static struct span
section_name(struct span field, struct span file, uint64_t strings_offset, struct error *error)
{
	struct span name = before_nul(field), digits = name;
	uint64_t offset = 0;

	if (span_skip(&digits, SPAN("//"))
		? parse_base64(digits, &offset)
		: span_skip(&digits, SPAN("/")) && parse_decimal(digits, &offset)) {
		struct cursor strings = cur_over(file, "section names", error);

		cur_seek(&strings, strings_offset + offset);
		name =
		    before_nul(cur_span(&strings, MIN(cur_left(&strings), LONGEST_SECTION_NAME)));
	}
	return span_cut(&name, '$');
}

bool
coff_list_sections(struct object *object, struct error *error)
{
	struct cursor c = cur_over(object->bytes, "COFF header", error);
	const struct coff_header header = read_header(&c, object->bytes);

	c.section = "section headers";
	for (uint32_t i = 0; i < header.nsections && cur_ok(&c); i++) {
		struct cursor entry = cur_section(&c, SECTION_HEADER_BYTES, c.section);
		struct object_section section = {
		    .name = section_name(cur_span(&entry, 8), object->bytes, header.strings_offset,
					 error)};
		const uint32_t size_in_memory = cur_u32(&entry);

		cur_u32(&entry); /* the address */
		section.size = cur_u32(&entry);
		section.offset = cur_u32(&entry);
		/* An image pads its sections in the file. A section at offset 0 is all zeros. */
		if (header.is_image)
			section.size = MIN(section.size, size_in_memory);
		if (section.offset == 0)
			section.size = 0;
		*ARRAY_PUSH(object->sections) = section;
	}
	return cur_ok(&c);
}
