/*
 * Where records leave prof-parse. When several inputs or binaries are likely to repeat each
 * other's functions, those are added up here, which costs far less than printing them each time.
 */
#ifndef PROF_PARSE_RECORD_OUTPUT_H
#define PROF_PARSE_RECORD_OUTPUT_H

#include "base/diag.h"
#include "profile/table.h"
#include "stream/writer.h"

/* Starts zeroed, but for out. */
struct record_output {
	struct output *out;
	uint64_t records; /* written so far */
	struct recurring overflows;

	enum { OUTLET_DIRECT, OUTLET_FOLDING, OUTLET_DONE_FOLDING } state;
	bool folds_samples;
	const char *source; /* of the records now coming */
	struct buf label;   /* what a #source comment says of them */
	struct table table;
	size_t budget;
};

void record_output_start_folding(struct record_output *record_output, size_t inputs);

/*
 * Says whose records come next: those of one file, or of a sum in which it is the first. The name
 * must last until the next call.
 */
void record_output_begin(struct record_output *record_output, const char *source, bool is_sum);

/* As a sink, its context is the record_output. */
void record_output_emit(void *context, struct record *record);

/* Writes what it holds, in order of arrival, and folds no more. */
void record_output_finish(struct record_output *record_output);

void record_output_free(struct record_output *record_output);

#endif
