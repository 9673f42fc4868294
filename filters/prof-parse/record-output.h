/*
 * Where records leave prof-parse. When several inputs or binaries are likely to repeat each
 * other's functions, those are added up here, which costs far less than printing them each time.
 */
#ifndef PROF_PARSE_RECORD_OUTPUT_H
#define PROF_PARSE_RECORD_OUTPUT_H

#include "base/diag.h"
#include "formats/shared/sample-options.h"
#include "profile/table.h"
#include "samples/sums.h"

/* Starts zeroed, except for out, overflows and samples.abbreviator. */
struct record_output {
	struct output *out;
	uint64_t records; /* written so far */
	struct recurring overflows;

	enum { OUTPUT_DIRECT, OUTPUT_SUMMING, OUTPUT_DONE_SUMMING } state;
	bool sums_samples;
	/* prof-cov gives counters to the program whose build id came with them, if they are apart.
	 */
	bool keeps_programs_apart;
	bool has_build_id;  /* the current input has one */
	const char *source; /* the input whose records are arriving */
	struct buf label;   /* how a #source comment names it */
	struct table table; /* the sums of counters */
	struct sample_sums samples;
	struct tree_writer tree_writer; /* of the trees that are not summed */
	size_t budget;
	const char *named; /* while sums are written: what the last #source comment said */
	bool named_sum;
};

/* Starts to add up the records that follow. inputs is the number of files in the job. */
void record_output_start_summing(struct record_output *record_output, size_t inputs);

/*
 * Announces the records of one file, or of a sum whose first file it is. The name must last until
 * the next call.
 */
void record_output_begin(struct record_output *record_output, const char *source, bool is_sum);

/* Takes a record. This is a sink, whose context is the record_output. */
void record_output_emit(void *context, struct record *record);

/* Returns what takes the current input's trees; zeros unless they are summed or abbreviated. */
struct tree_taker record_output_tree_taker(struct record_output *record_output);

/* Writes the sums in their order of arrival. Later records are written without being summed. */
void record_output_finish(struct record_output *record_output);

void record_output_free(struct record_output *record_output);

#endif
