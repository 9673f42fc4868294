/* How much of profile A a compiler would lose if it were given A for the code that B came from. */
#ifndef PROF_DIFF_LOSSES_H
#define PROF_DIFF_LOSSES_H

#include "changes.h"

/* After changes_find, finds the moved and shifted functions, and sets what each function loses. */
void losses_find(struct changes *changes);

#endif
