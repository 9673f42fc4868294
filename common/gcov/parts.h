/*
 * Scales GCC's records by a factor that is no whole number, and lets old runs fade. fraction.h
 * explains why the counts are left alone, and what the parts of a function are.
 */
#ifndef GCOV_PARTS_H
#define GCOV_PARTS_H

#include "base/alloc.h"
#include "base/error.h"
#include "stream/record.h"

/* Starts zeroed, except for the first three members. */
struct gcov_scaler {
	bool decays;
	/* Takes each scaled part. One that has faded is to be written without its counts. */
	void (*emit)(void *context, struct record *part, bool has_faded);
	void *context;

	ARRAY(struct record *) parts; /* of one function or file, not yet emitted */
	struct arena arena;
};

/* Takes the records of a sum in their order, in which the parts of a function are neighbours. */
void gcov_scaler_add(struct gcov_scaler *scaler, const struct record *record, struct ratio factor,
		     struct error *error);

/* Emits the last parts, and frees the scaler. */
void gcov_scaler_finish(struct gcov_scaler *scaler);

#endif
