/*
 * Recognises static functions whose source file has moved.
 *
 * A profile puts the file in the name of a static function: as "FILE;NAME", as "FILE:NAME", or,
 * with -funique-internal-linkage-names, as a hash in "NAME.__uniq.HASH". When the file moves, the
 * function looks gone under one name and new under another.
 */
#ifndef PROF_DIFF_MOVES_H
#define PROF_DIFF_MOVES_H

#include "changes.h"

/* Sets moved_to in each function that has moved, and is_move_target in what it became. */
void moves_find(struct changes *changes);

/*
 * Appends the prof-remap rules that repair the moves, a line for each: one for a file that moved
 * as a whole, and one for each other function.
 */
void moves_put_rules(struct buf *out, const struct changes *changes);

#endif
