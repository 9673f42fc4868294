/*
 * Where the records of a batch leave it, each under a #source comment. Different programs often
 * share functions, so the counters of several sources may be added up here first.
 */
#ifndef BATCH_OUTPUT_H
#define BATCH_OUTPUT_H

#include "base/diag.h"
#include "profile/table.h"
#include "stream/writer.h"

struct batch_output {
	struct output *out;
	struct frame_output *frames; /* writes to out */
	uint64_t records;	     /* written so far */
	struct recurring overflows;

	const char *source; /* the file whose records are arriving */
	struct buf label;   /* how a #source comment names it */
	bool has_build_id;  /* it has given one */

	enum { OUTPUT_DIRECT, OUTPUT_SUMMING, OUTPUT_DONE_SUMMING } state;
	/*
	 * If set, coverage counters stay under their build id, by which prof-cov finds the program.
	 */
	bool keeps_programs_apart;
	struct table table;
	size_t budget;
};

/* Adds up the counters of the records that follow, unless it has already given that up. */
void batch_output_start_summing(struct batch_output *output);

/*
 * Announces the records of one file, or of a sum whose first file it is. The name must last until
 * the next call.
 */
void batch_output_begin(struct batch_output *output, const char *source, bool is_sum);

/* Repeats the #source comment of that file, after the records of others have been written. */
void batch_output_name_source(struct batch_output *output);

/* Takes a record. This is a sink, whose context is the batch_output. */
void batch_output_emit(void *context, struct record *record);

/* Says that a count saturated when this record of the current file was scaled or added. */
void batch_output_warn_of_overflow(struct batch_output *output, const struct record *record);

/* Writes the sums, and frees them. */
void batch_output_finish(struct batch_output *output);

/*
 * Call this between files, with a budget that starts as 0. Sums that have grown large, and to twice
 * their size after the first file, have too little in common to be worth holding.
 */
bool outgrows_budget(size_t *budget, size_t size);

#endif
