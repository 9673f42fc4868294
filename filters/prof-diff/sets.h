/* Set operations on two profiles, count by count. */
#ifndef PROF_DIFF_SETS_H
#define PROF_DIFF_SETS_H

#include "profile/profile.h"

enum set_operation { SET_NONE, SET_SUBTRACT, SET_INTERSECT, SET_ONLY };

/* Sends the result to the sink, as a canonical stream. It changes the records of both. */
bool combine(enum set_operation operation, struct profile *a, struct profile *b, struct sink sink,
	     struct error *error);

#endif
