/* The sections that raw and indexed files have in common: lists of names, and binary ids. */
#ifndef FORMATS_INSTR_SECTIONS_H
#define FORMATS_INSTR_SECTIONS_H

#include "base/map.h"
#include "formats/import.h"

/* Starts zeroed. */
struct name_list {
	ARRAY(struct span) names; /* as the stream spells them */
	uint64_t *ids;

	struct buf text;
	struct arena arena;
	struct map by_id; /* made when it is first needed */
};

/*
 * Reads blocks of names, compressed or not, to the end of the cursor. After an error the list
 * still holds those of the sound blocks before it.
 */
bool name_list_read(struct name_list *list, struct cursor *c);

/* The name with this MD5, or an empty span. Quickest if it is the one at index guess. */
struct span name_list_find(struct name_list *list, uint64_t id, size_t guess);

size_t name_list_size(const struct name_list *list);
void name_list_free(struct name_list *list);

/* Puts a vtable record for each name. */
void import_vtable_names(const struct import *import, const struct name_list *list);

/* Appends one block, of raw names with \1 between them. */
void put_name_block(struct buf *out, struct span joined);

/* Takes the next id from a section of them. LLVM 13.0.0 did not pad them. */
struct span read_binary_id(struct cursor *c, bool padded);

void import_binary_id(const struct import *import, struct span id);

#endif
