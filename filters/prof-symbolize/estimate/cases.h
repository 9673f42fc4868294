/* Finds the cases of a function's switches, by reading their jump tables. */
#ifndef PROF_SYMBOLIZE_ESTIMATE_CASES_H
#define PROF_SYMBOLIZE_ESTIMATE_CASES_H

#include "../module.h"

/* What is known of an instruction while a function is divided into blocks. */
enum mark {
	STARTS_BLOCK = 1,
	IS_CASE = 2,
	IS_LANDING_PAD = 4,
	STOPS = 8, /* the next instruction does not follow it */
};

/* There is a mark for each instruction. The targets of direct branches must have theirs. */
void mark_cases(const struct module *module, const struct function *function, uint8_t *marks);

#endif
