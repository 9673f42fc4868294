/* Chooses how an input is to be checked, so that a thread can fold it out of turn. */
#ifndef PROF_PARSE_INTAKE_H
#define PROF_PARSE_INTAKE_H

#include "filter/inputs.h"
#include "presum/fold.h"

struct intake {
	struct folder *folder;
	const struct import *import;
	const struct inputs *inputs;
	pthread_mutex_t *newcomers; /* held while the first file of a binary is read */
	size_t index;
	bool may_refuse;

	bool was_newcomer; /* so the source has grown for a file whose like will not need that */
};

/* Opens the input in the import's source. With FOLD_END, the folder has all its parts. */
enum fold_step intake_check(struct intake *intake);

#endif
