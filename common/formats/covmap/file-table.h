/* The file table of a translation unit: the source files that its functions' maps refer to. */
#ifndef FORMATS_COVMAP_FILE_TABLE_H
#define FORMATS_COVMAP_FILE_TABLE_H

#include "base/cursor.h"
#include "coverage/function.h"
#include "coverage/limits.h"

/* The versions of coverage maps, as LLVM's documents number them. A map stores one less. */
enum {
	COVMAP_OLDEST = 4,		/* LLVM 11 */
	COVMAP_HAS_COMPILATION_DIR = 6, /* LLVM 13 */
	COVMAP_NEWEST = 7,		/* LLVM 18 and later */
};

struct file_table {
	const struct cov_source **sources;
	size_t count;
};

struct file_tables {
	struct cov_set names;	     /* it has only sources, and its arena has the tables */
	const char *compilation_dir; /* replaces the one that a table records, or NULL */
	struct map by_id;	     /* the ID is the MD5 of the table's stored bytes */
	struct map spellings; /* the paths that have been resolved, since that takes system calls */
};

/*
 * Moves to the next entry of a covmap or covfun section, and says whether there is one. Entries are
 * aligned to 8 bytes, and none starts with 8 zeros, which a linker may put between them.
 */
static inline bool
covmap_skip_padding(struct cursor *c)
{
	c->pos += MIN((size_t)padding8(c->pos), cur_left(c));
	while (cur_left(c) >= 8 && load_le64(c->base + c->pos) == 0)
		c->pos += 8;
	while (cur_left(c) < 8 && cur_left(c) && c->base[c->pos] == 0)
		c->pos++;
	return cur_more(c);
}

/* Reads a whole covmap section. A table that an earlier object had is not decoded again. */
bool file_tables_read(struct file_tables *tables, struct cursor *c);

void file_tables_free(struct file_tables *tables);

#endif
