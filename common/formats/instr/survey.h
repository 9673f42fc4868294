/* What an indexed file must know of all its functions before the first: summaries and hashes. */
#ifndef FORMATS_INSTR_SURVEY_H
#define FORMATS_INSTR_SURVEY_H

#include "formats/instr/contents.h"

/* Starts zeroed. */
struct survey {
	struct summary summaries[2]; /* plain and CS */
	ARRAY(size_t) name_starts; /* where the functions of each name begin, and then their end */
	uint64_t *ids;		   /* of those names */
};

void survey_make(struct survey *survey, const struct contents *contents);
void survey_free(struct survey *survey);

#endif
