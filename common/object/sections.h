/*
 * Finds the named sections of an object of any format: ELF, Mach-O, COFF, PE or WebAssembly. An
 * archive or a universal Mach-O file holds several objects, which are visited one after another.
 */
#ifndef OBJECT_SECTIONS_H
#define OBJECT_SECTIONS_H

#include "base/alloc.h"
#include "base/cursor.h"

enum { LONGEST_SECTION_NAME = 64 };

/* A longer name may be cut short. A COFF name has lost its "$" suffix, as it does in linking. */
struct object_section {
	struct span name;
	uint64_t offset, size; /* within the object; object_read_section checks them */
	bool is_compressed;
};

struct object {
	struct span bytes;
	struct span member;   /* its name in an archive or a universal file, or else empty */
	struct span build_id; /* of an ELF file that has one */
	bool big_endian;
	ARRAY(struct object_section) sections; /* several may have one name */
};

struct object_visitor {
	/* The object is valid only during the call. Returning false ends the visit. */
	bool (*visit)(void *context, const struct object *object, struct error *error);
	void *context;
	const char *arch; /* the part of a universal file to visit, such as "arm64"; or NULL */
	bool needs_arch;  /* without arch, a universal file is an error and not visited whole */
	const char *path; /* of the file, or NULL. A thin archive names files relative to it. */
};

/* Whether a file starts like an object, an archive or a universal file. */
bool object_is_recognized(struct span file);

/* Members of an archive that are not objects are passed over. Errors do not name the file. */
bool object_visit(struct span file, const struct object_visitor *visitor, struct error *error);

/* A cursor over a section's contents, in the object's byte order. Messages call it "what". */
struct cursor object_read_section(const struct object *object, const struct object_section *section,
				  const char *what, struct error *error);

#endif
