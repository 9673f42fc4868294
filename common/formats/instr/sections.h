/* The sections that raw and indexed files have in common: lists of names, and binary ids. */
#ifndef FORMATS_INSTR_SECTIONS_H
#define FORMATS_INSTR_SECTIONS_H

#include "base/map.h"
#include "formats/shared/import.h"

/* The memory that holds some of a list's names. */
struct name_store {
	struct buf text;
	struct arena arena;
};

/* A list of names, each with its MD5 (its id). Start with it zeroed. */
struct name_list {
	ARRAY(struct span) names; /* escaped as in the stream */
	ARRAY(uint64_t) ids;
	ARRAY(const struct known_block *) homes; /* the block that each name came from */

	bool may_use_threads;
	ARRAY(struct name_store) stores;
	size_t store_bytes;
	struct map blocks; /* those already read, by fingerprint */
	struct arena block_arena;
	uint64_t reads; /* counts the calls of name_list_read */
	struct map by_id;
	ARRAY(struct indexed_name *) index_parts; /* the arrays that hold its items */
	/* How many names are in by_id, and the position that name_list_take tries first. */
	size_t indexed, expected;
};

/*
 * Reads blocks of names up to the end of the cursor, and adds the names to the list. It skips a
 * block that the list has already read, which is common because programs that link the same object
 * file have the same block. After an error the list still holds the names of the earlier blocks.
 */
bool name_list_read(struct name_list *list, struct cursor *c);

/* name_list_find returns the name with an MD5, or an empty span. Call name_list_index first. */
void name_list_index(struct name_list *list);
struct span name_list_find(const struct name_list *list, uint64_t id);

/*
 * Like name_list_find, but only among the blocks of the last name_list_read, so that a file that
 * lacks a name cannot borrow it from whichever file came before. It builds the index only if it
 * must, and is fastest when names are asked for in the order of the list.
 */
struct span name_list_take(struct name_list *list, uint64_t id);

/* Frees the index. name_list_take builds it again if it is needed. */
void name_list_drop_index(struct name_list *list);

size_t name_list_size(const struct name_list *list);
void name_list_free(struct name_list *list);

/* Frees the names, but still passes over the blocks that they came from. */
void name_list_drop_names(struct name_list *list);

/* Emits a vtable record for each name. */
void import_vtable_names(const struct import *import, const struct name_list *names, bool sorted);

/* Reads one binary id. Ids are padded to 8 bytes, except by LLVM 13.0.0. */
struct span read_binary_id(struct cursor *c, bool padded);

/* Emits a record for a binary id. */
void import_binary_id(const struct import *import, struct span id);

#endif
