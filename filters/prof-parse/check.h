/* Chooses how an input is to be checked, so that a thread can fold it out of turn. */
#ifndef PROF_PARSE_CHECK_H
#define PROF_PARSE_CHECK_H

#include "filter/inputs.h"
#include "formats/raw/fold.h"

/* Opens one of the inputs in the import's source. With FOLD_END, the folder has all its parts. */
enum fold_step check_input(struct folder *folder, const struct import *import,
			   const struct inputs *inputs, size_t index, bool may_refuse);

#endif
