/*
 * From the addresses in value data to the functions and vtables that they stand for. An address
 * means something only in its own run, where it may lie in any module of the process.
 */
#ifndef PRESUM_TARGETS_H
#define PRESUM_TARGETS_H

#include "presum/fold.h"

/* Functions that another module overrides do not move together with the rest. */
static inline bool
targets_have_moved(const struct group *group, struct fingerprint print)
{
	return print.addresses != group->print.addresses;
}

/*
 * Notes where the part's functions and vtables lay in its run. It needs the function records only
 * if the targets have moved.
 */
void targets_locate(struct folder *folder, struct part *part);

/*
 * Replaces the address of a call target or a vtable by its MD5 and its name. If the part has
 * nothing at that address, the MD5 is 0 and the result is false.
 */
bool targets_name(const struct folder *folder, const struct part *part, struct value *value);

/* Names each of the folder's strays that lies in another part of the same run. */
void targets_name_strays(struct folder *folder);

#endif
