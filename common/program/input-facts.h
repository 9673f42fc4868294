/* What the records of one input say of it as a whole, for prof-parse --info and prof-check. */
#ifndef PROGRAM_INPUT_FACTS_H
#define PROGRAM_INPUT_FACTS_H

#include "profile/mix.h"

/* Starts zeroed. Its owner frees build_ids. */
struct input_facts {
	struct mix mix;
	struct buf build_ids; /* each once, with commas between */
};

/* Fails if the record's type does not mix with the earlier ones. */
static inline bool
input_facts_add(struct input_facts *facts, struct record *record, struct error *error)
{
	if (record->type.kind == KIND_BINARY_ID &&
	    span_find(buf_view(&facts->build_ids), record->key) == SPAN_ABSENT) {
		buf_puts(&facts->build_ids, facts->build_ids.len ? "," : "");
		buf_put(&facts->build_ids, record->key);
	}
	return mix_add(&facts->mix, record, error);
}

#endif
