/* Set operations on two profiles, count by count. */
#ifndef PROF_DIFF_SETS_H
#define PROF_DIFF_SETS_H

#include "profile/profile.h"

enum set_operation { SET_NONE, SET_SUBTRACT, SET_INTERSECT, SET_ONLY };

/* Emits the result of the operation as a canonical stream. It alters the records of a and b. */
bool combine(enum set_operation operation, struct profile *a, struct profile *b, struct sink sink,
	     struct error *error);

#endif
