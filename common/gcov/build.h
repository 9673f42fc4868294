/*
 * What tells one compilation of a source file from another in GCC's profiles. Every gcov record
 * carries its build in a field. Builds of one version add, and a stamp or a checksum that differs
 * then becomes 0, which belongs to no compilation. Coverage needs to know the very build.
 */
#ifndef GCOV_BUILD_H
#define GCOV_BUILD_H

#include "stream/record.h"

enum { GCC_OLDEST = 8, GCC_NEWEST = 16 };

/* The header of a .gcda or .gcno file. */
struct gcov_build {
	uint32_t version;  /* four characters, such as B22* for GCC 12.2 */
	uint32_t stamp;	   /* the same in a .gcda and its .gcno */
	uint32_t checksum; /* of all the functions; only in a .gcda, and only from GCC 12 */
};

/* Returns the major release of GCC that a version word names, or 0 if it is no version word. */
unsigned gcov_release(uint32_t version);

static inline bool
gcov_build_equal(struct gcov_build a, struct gcov_build b)
{
	return a.version == b.version && a.stamp == b.stamp && a.checksum == b.checksum;
}

/* The text of a build field, VERSION,STAMP,CHECKSUM, as a string. */
struct gcov_build_name {
	char text[sizeof "B22*,01234567,01234567"];
} gcov_build_name(struct gcov_build build);

/* Reads a record's build field. Returns false if it is missing or malformed. */
bool gcov_record_build(const struct record *record, struct gcov_build *build);

/* The part of a gcov record's key that stays when the function merely moves: its control flow. */
static inline uint32_t
gcov_flow_checksum(uint64_t key)
{
	return (uint32_t)key;
}

/* Splits the name of a gcov record, PATH:NUMBER. Returns false if it has another form. */
bool gcov_split_name(struct span name, struct span *path, uint32_t *ident);

#endif
