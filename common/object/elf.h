/* ELF files of either width and byte order, read from memory that must outlive the struct elf. */
#ifndef OBJECT_ELF_H
#define OBJECT_ELF_H

#include "base/buf.h"
#include "base/cursor.h"

enum elf_type { ELF_RELOCATABLE = 1, ELF_EXECUTABLE = 2, ELF_SHARED = 3 /* or a PIE */ };
enum { ELF_MACHINE_X86_64 = 62, ELF_MACHINE_AARCH64 = 183 };
enum { ELF_SEGMENT_LOAD = 1, ELF_SEGMENT_NOTE = 4 };
enum { ELF_SECTION_NOTE = 7, ELF_SECTION_NO_BITS = 8 };
enum { ELF_SECTION_EXECUTABLE = 4, ELF_SECTION_COMPRESSED = 0x800 }; /* flags */

struct elf_segment {
	uint32_t type;
	bool executable;
	uint64_t offset, address, file_size, memory_size, alignment;
};

struct elf_section {
	const char *name;
	uint32_t name_offset, type, link;
	uint64_t flags, address, offset, size, alignment;
	struct buf inflated;
};

struct elf {
	struct span file;
	bool big_endian;
	unsigned word_size; /* 4 or 8 */
	uint16_t type, machine;
	struct span build_id; /* empty if there is none */
	struct elf_segment *segments;
	struct elf_section *sections;
	size_t segment_count, section_count;
};

/*
 * Reads the headers. The error for a Mach-O or COFF file says which it is. After a failure there is
 * nothing to close.
 */
bool elf_open(struct elf *elf, struct span file, struct error *error);
void elf_close(struct elf *elf);

/* Whether a section has that name. ".debug_x" matches ".zdebug_x" too. */
bool elf_section_is(const struct elf_section *section, const char *name);

/* The first section of that name, or NULL. */
struct elf_section *elf_find_section(const struct elf *elf, const char *name);

/*
 * A cursor over a section's contents, inflated if need be, in the file's byte order. It is empty
 * if section is NULL or has no bytes in the file, and after a failure.
 */
struct cursor elf_read_section(const struct elf *elf, struct elf_section *section,
			       struct error *error);

/* The string at offset in a string table, in constant time; "" after a failure. */
const char *elf_string(struct cursor table, uint64_t offset);

#endif
