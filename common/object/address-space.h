/* The code that a profiled process had mapped: which binary an address is in, and where in it. */
#ifndef OBJECT_ADDRESS_SPACE_H
#define OBJECT_ADDRESS_SPACE_H

#include "base/map.h"
#include "object/binaries.h"
#include "object/range-map.h"
#include "object/symbolize.h"

struct mapped_code {
	uint64_t start, end;
	uint64_t offset; /* the load bias, or the offset in the file */
	struct span id;
	struct binary *binary; /* NULL if its frames are not wanted */
	uint64_t bias;
};

/* Start with it zeroed, set the first three members, and add the mappings. */
struct address_space {
	struct binaries *binaries; /* which the caller has claimed */
	struct arena *arena;
	struct error *error;
	ARRAY(struct mapped_code) mappings; /* the program's comes first */

	struct range_map code; /* the mappings that have a binary */
	struct map notes;
	struct inline_stack stack;
};

/* Finds each mapping's binary, and forgets the notes. Call it again if the mappings change. */
bool address_space_attach(struct address_space *space, bool has_file_offsets);

/*
 * Returns the caller's note on an address, which has size bytes. The first time, the note is zeroed
 * and is_new is set, so that each address need be looked up only once.
 */
void *address_space_note(struct address_space *space, uint64_t address, size_t size, bool *is_new);

/* Sets stack to the frames at an address. There are none if no binary has it. */
bool address_space_look_up(struct address_space *space, uint64_t address);

void address_space_free(struct address_space *space);

#endif
