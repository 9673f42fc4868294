/*
 * Checks a file that repeats a known layout without ever holding it: each piece is dealt with
 * while it is in the processor's cache, which halves the time. Only the usual kinds of file are
 * taken. After any result but FOLD_END, abandon the parts and read the file again from its start;
 * the error is not worth reporting.
 */
#ifndef PRESUM_SKIM_H
#define PRESUM_SKIM_H

#include "presum/fold.h"

/* It makes no group: a profile whose outline none has is FOLD_UNEXPECTED. */
enum fold_step skim_raw(struct folder *folder, const struct import *import);

/* Is equal for indexed files that probably share a layout; 0 for what cannot be skimmed. */
uint64_t indexed_outline(struct span head);

/*
 * Takes an indexed file as if it were a raw profile. It makes a group if none has the outline or if
 * expects_new is set; otherwise a new layout is FOLD_UNEXPECTED.
 */
enum fold_step skim_indexed(struct folder *folder, const struct import *import, bool expects_new,
			    bool may_refuse);

#endif
