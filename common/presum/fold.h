/*
 * Adds raw profiles to their groups, in two steps: first every profile of a file is checked, and
 * then all are added, which cannot fail. So a bad file contributes nothing. Indexed files of one
 * build are added the same way: see skim.h.
 */
#ifndef PRESUM_FOLD_H
#define PRESUM_FOLD_H

#include "base/sort.h"
#include "presum/group.h"

/* No process loads more modules, and the bound keeps the search for a call's target short. */
enum { MOST_MODULES = 4096 };

struct vtable {
	uint64_t id, address, size;
};

/* A call target or a vtable that is not in the module that met it. */
struct stray {
	uint64_t address;
	size_t value; /* its index among the folder's values */
};

/* A profile that has been checked. Unless it was skimmed, it is still in the source's window. */
struct part {
	struct raw_profile profile;
	size_t start; /* in the window */
	struct group *group;
	struct fingerprint print;
	uint64_t counter_bits;
	bool is_skimmed, ends_before_values;
	size_t values_end, patches_end, bitmaps_end; /* in the folder's lists */

	const struct map *functions;   /* by their addresses in this run, less the print's base */
	struct address_range code;     /* of those functions */
	size_t first_vtable, nvtables; /* in the folder's list, sorted by address */
};

/* One thread's work. Starts zeroed, but for the first three. */
struct folder {
	struct groups *groups;
	unsigned lane;
	bool is_continuous; /* the profiles are known to be of continuous mode */

	size_t end; /* of the parts, in the window */
	ARRAY(struct part) parts;
	ARRAY(struct raw_value) values;
	patch_list patches;
	struct buf bitmaps;
	value_list block;
	struct map have_values; /* the functions of the current part, if its records repeat */
	ARRAY(struct vtable) vtables;
	ARRAY(struct stray) strays;
	ARRAY(struct map *) moved_targets;
	uint64_t search;		 /* counts the runs that were searched for strays */
	struct fingerprint refused;	 /* of the last profile that there was no room for */
	ARRAY(struct keyed) first_calls; /* of the current process: names, by time */
	struct arena
	    called_names; /* copies, since a salvage of the next run may clear a function's */
	uint64_t run;
};

enum fold_step {
	FOLD_CHECKED,	 /* there is one more part */
	FOLD_END,	 /* of the input */
	FOLD_FULL,	 /* put and drop the groups, then try again */
	FOLD_UNEXPECTED, /* a skim has met a new layout */
	FOLD_DECLINED,	 /* the input may be sound, but is to be read another way */
	FOLD_FAILED,
};

enum fold_step fold_check_next(struct folder *folder, const struct import *import, bool may_refuse);

/* The same in two steps: the first finds the profile's group, and the second checks its data. */
enum fold_step fold_open_next(struct folder *folder, const struct import *import, bool may_refuse,
			      struct part *part);
bool fold_check_part(struct folder *folder, const struct import *import, struct part *part);

/* Whether one of the parts is of this group. */
bool fold_holds(const struct folder *folder, const struct group *group);

/* Whether the part can call or be called through a pointer, as far as profiles tell. */
static inline bool
part_has_addresses(const struct part *part)
{
	return part->print.base || part->nvtables || part->group->layout.with_values.len;
}

enum { FOLD_MOST_HELD = 64 << 20 };

/* Whether the input is past that size and holds many runs, which are better added one at a time. */
bool fold_repeats_itself(const struct folder *folder, const struct import *import);

/* Adds the parts, and consumes them. input is the file's place among all inputs. */
void fold_commit(struct folder *folder, const struct import *import, uint64_t weight,
		 uint64_t input);

/* The same in two steps. */
void fold_add_parts(struct folder *folder, const struct import *import, uint64_t weight,
		    uint64_t input);
void fold_consume(struct folder *folder, const struct import *import);

/* Forgets the parts instead. */
void fold_abandon(struct folder *folder);

/* Puts the temporal trace of the last process, if it has one: before its groups are dropped. */
void fold_end_run(struct folder *folder, const struct import *import, uint64_t weight);

void folder_free(struct folder *folder);

/* The rest are for the checks themselves. */

/* Passes the zeros between profiles, and returns whether another follows. */
bool fold_find_next(struct folder *folder, const struct import *import);

/* Reads until the window has size bytes of the part, or all that there is. */
static inline bool
part_extend(struct part *part, uint64_t size, const struct import *import)
{
	if (size <= part->profile.bytes.len)
		return true;

	const bool ok =
	    source_fill(import->source, saturating_add(part->start, size), import->error);

	part->profile.bytes = span_after(import->source->bytes, part->start);
	return ok;
}

/* Gives a part all that has been appended to the folder's lists since the last. */
void fold_push_skimmed(struct folder *folder, struct part part);

#endif
