/* Chooses how an input is to be checked, so that a thread can fold it out of turn. */
#ifndef PROF_PARSE_CHECK_H
#define PROF_PARSE_CHECK_H

#include "filter/inputs.h"
#include "formats/raw/fold.h"

struct check {
	struct folder *folder;
	const struct import *import;
	const struct inputs *inputs;
	size_t index;
	bool may_refuse;

	bool was_newcomer; /* so the source has grown for a file whose like will not need that */
};

/* Opens the input in the import's source. With FOLD_END, the folder has all its parts. */
enum fold_step check_input(struct check *check);

#endif
