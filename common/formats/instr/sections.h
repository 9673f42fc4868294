/* The sections that raw and indexed files have in common: lists of names, and binary ids. */
#ifndef FORMATS_INSTR_SECTIONS_H
#define FORMATS_INSTR_SECTIONS_H

#include "base/map.h"
#include "formats/shared/import.h"

/* What some of the names point into. */
struct name_store {
	struct buf text;
	struct arena arena;
};

/* Starts zeroed. */
struct name_list {
	ARRAY(struct span) names; /* as the stream spells them */
	ARRAY(uint64_t) ids;

	bool may_use_threads;
	ARRAY(struct name_store) stores;
	size_t store_bytes;
	struct arena arena;
	struct map blocks; /* those read, by a hash of their bytes */
	struct map by_id;
	size_t indexed, expected;
};

/*
 * Adds blocks of names, compressed or not, to the end of the cursor. A block that the list has
 * had before is passed over: programs that link one object file share its block. After an error
 * the list still holds the names of the sound blocks before it.
 */
bool name_list_read(struct name_list *list, struct cursor *c);

/* These give the name with an MD5, or an empty span. find needs name_list_index first. */
void name_list_index(struct name_list *list);
struct span name_list_find(const struct name_list *list, uint64_t id);

/* Quickest when names are asked for in the order of the list. */
struct span name_list_take(struct name_list *list, uint64_t id);

size_t name_list_size(const struct name_list *list);
void name_list_free(struct name_list *list);

/* Frees the names, but still passes over the blocks that they came from. */
void name_list_drop_names(struct name_list *list);

/* Puts a vtable record for each name. */
void import_vtable_names(const struct import *import, const struct name_list *names, bool sorted);

/* Takes the next id from a section of them. LLVM 13.0.0 did not pad them. */
struct span read_binary_id(struct cursor *c, bool padded);

void import_binary_id(const struct import *import, struct span id);

#endif
