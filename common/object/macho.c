/* The sections of Mach-O files, and the parts of universal files, one for each architecture. */
#include <inttypes.h>

#include "object/sections-private.h"

#define MAGIC_32 UINT32_C(0xfeedface)
#define MAGIC_64 UINT32_C(0xfeedfacf)
#define MAGIC_UNIVERSAL_32 UINT32_C(0xcafebabe)
#define MAGIC_UNIVERSAL_64 UINT32_C(0xcafebabf)

enum {
	COMMAND_SEGMENT_32 = 0x1,
	COMMAND_SEGMENT_64 = 0x19,
	NAME_BYTES = 16,
	SECTION_ZERO_FILL = 1,
	/* A Java class has a universal file's magic, and then a version of 45 or more. */
	MOST_ARCHITECTURES = 44,
	CPU_X86 = 7,
	CPU_ARM = 12,
	CPU_POWERPC = 18,
	CPU_64 = 1 << 24,
	CPU_64_32 = 2 << 24,
	SUBTYPE_MASK = 0xffffff, /* the bits above it are capabilities */
	ANY_SUBTYPE = SUBTYPE_MASK,
};

static bool
is_magic(uint32_t word)
{
	return word == MAGIC_32 || word == MAGIC_64;
}

bool
macho_is_recognized(struct span file)
{
	return file.len >= 4 &&
	       (is_magic(load32(file.ptr, false)) || is_magic(load32(file.ptr, true)));
}

static void
read_segment(struct object *object, struct cursor *c, unsigned word_size)
{
	/* Its name, its address and offset with their sizes, and two words of protection. */
	cur_take(c, NAME_BYTES + 4 * word_size + 8);

	const uint32_t count = cur_u32(c);

	cur_u32(c); /* flags */
	for (uint32_t i = 0; i < count && cur_ok(c); i++) {
		struct object_section section = {.name = before_nul(cur_span(c, NAME_BYTES))};

		cur_take(c, NAME_BYTES + word_size); /* the segment's name, and the address */
		section.size = cur_uint(c, word_size);
		section.offset = cur_u32(c);
		cur_take(c, 12); /* the alignment and the relocations */

		/* In a .dSYM bundle, the sections that stayed in the program have the offset 0. */
		if ((cur_u32(c) & 0xff) == SECTION_ZERO_FILL || section.offset == 0)
			section.size = 0;
		cur_take(c, 4 + word_size); /* reserved */
		*ARRAY_PUSH(object->sections) = section;
	}
}

bool
macho_list_sections(struct object *object, struct error *error)
{
	struct cursor c = cur_over(object->bytes, "Mach-O header", error);

	object->big_endian = c.big_endian = is_magic(load32(object->bytes.ptr, true));

	const bool is_wide = cur_u32(&c) == MAGIC_64;

	cur_take(&c, 12); /* the processor's type and subtype, and the file's type */

	const uint32_t ncommands = cur_u32(&c);

	cur_take(&c, is_wide ? 12 : 8); /* the size of the commands, flags, and padding */
	c.section = "load commands";
	for (uint32_t i = 0; i < ncommands && cur_ok(&c); i++) {
		const uint32_t type = cur_u32(&c), size = cur_u32(&c);

		if (size < 8)
			return cur_fail(&c, "expected a size of 8 or more, found %" PRIu32, size);

		struct cursor command = cur_section(&c, size - 8, c.section);

		if (type == COMMAND_SEGMENT_32 || type == COMMAND_SEGMENT_64)
			read_segment(object, &command, type == COMMAND_SEGMENT_64 ? 8 : 4);
	}
	return cur_ok(&c);
}

bool
universal_is_recognized(struct span file)
{
	return file.len >= 8 &&
	       (load32(file.ptr, true) == MAGIC_UNIVERSAL_32 ||
		load32(file.ptr, true) == MAGIC_UNIVERSAL_64) &&
	       load32(file.ptr + 4, true) <= MOST_ARCHITECTURES;
}

/* The word that -arch takes. */
static const char *
architecture_name(uint32_t type, uint32_t subtype)
{
	static const struct {
		uint32_t type, subtype;
		const char *name;
	} names[] = {
	    {CPU_X86, ANY_SUBTYPE, "i386"},
	    {CPU_X86 | CPU_64, 8, "x86_64h"},
	    {CPU_X86 | CPU_64, ANY_SUBTYPE, "x86_64"},
	    {CPU_ARM, 6, "armv6"},
	    {CPU_ARM, 9, "armv7"},
	    {CPU_ARM, 11, "armv7s"},
	    {CPU_ARM, 12, "armv7k"},
	    {CPU_ARM, ANY_SUBTYPE, "arm"},
	    {CPU_ARM | CPU_64, 2, "arm64e"},
	    {CPU_ARM | CPU_64, ANY_SUBTYPE, "arm64"},
	    {CPU_ARM | CPU_64_32, ANY_SUBTYPE, "arm64_32"},
	    {CPU_POWERPC, ANY_SUBTYPE, "ppc"},
	    {CPU_POWERPC | CPU_64, ANY_SUBTYPE, "ppc64"},
	};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (names[i].type == type && (names[i].subtype == ANY_SUBTYPE ||
					      names[i].subtype == (subtype & SUBTYPE_MASK)))
			return names[i].name;
	return "unknown";
}

static bool
visit_architecture(struct span bytes, const char *name, const struct object_visitor *visitor,
		   struct error *error)
{
	if (archive_is_recognized(bytes))
		return archive_visit(bytes, visitor, error) || fail_at(error, "%s", name);
	return object_visit_member(bytes, span_of(name), visitor, error);
}

bool
universal_visit(struct span file, const struct object_visitor *visitor, struct error *error)
{
	struct cursor c = cur_over(file, "universal header", error);
	bool found = false;

	c.big_endian = true;

	const unsigned word_size = cur_u32(&c) == MAGIC_UNIVERSAL_64 ? 8 : 4;
	const uint32_t count = cur_u32(&c);

	if (!visitor->arch && visitor->needs_arch)
		return fail(error, "`-arch` specifier is invalid or missing for universal binary");
	for (uint32_t i = 0; i < count && cur_ok(&c); i++) {
		const uint32_t type = cur_u32(&c), subtype = cur_u32(&c);
		const uint64_t offset = cur_uint(&c, word_size), size = cur_uint(&c, word_size);
		const char *name = architecture_name(type, subtype);
		struct cursor part = cur_over(file, name, error);

		cur_take(&c, word_size); /* the alignment */
		if (visitor->arch && strcmp(visitor->arch, name) != 0)
			continue;
		found = true;
		cur_seek(&part, offset);

		const struct span bytes = cur_span(&part, size);

		if (cur_ok(&part))
			visit_architecture(bytes, name, visitor, error);
	}
	if (!found && visitor->arch)
		error_set(error, "the universal binary has no architecture %s", visitor->arch);
	return !failed(error);
}
