/*
 * A .gcda file holds the counters of one object file. It becomes a gcov-file record, and a gcov
 * record for each function; prof-stream(5) describes both.
 */
#ifndef FORMATS_GCOV_GCDA_H
#define FORMATS_GCOV_GCDA_H

#include "formats/gcov/dialect.h"
#include "formats/shared/format.h"
#include "gcov/histogram.h"

/* A function's record has no name until it is emitted, which most of a sum's records never are. */
struct gcda_function {
	uint32_t ident;
	uint32_t position; /* in the file, counting the functions that were linked from elsewhere */
	struct record record;
};

/* Starts zeroed. It may be decoded into again, and then reuses its memory. */
struct gcda {
	struct gcov_build build;
	uint64_t billionths; /* from the trailer; the records get it when they are emitted */
	uint32_t positions;
	ARRAY(struct gcda_function) functions;
	ARRAY(struct record) summaries; /* GCC 8 has one for each program that links the object */
	struct arena arena;
	field_list fields; /* scratch */
};

bool gcda_sniff(struct span head);

/* After a failure, gcda has the functions that came before the damage. */
bool gcda_decode(struct gcda *gcda, struct span bytes, struct error *error);

/* The same, for a file that starts at the cursor. Others may follow it, unless that is at 0. */
bool gcda_decode_at(struct gcda *gcda, struct cursor *c);

void gcda_free(struct gcda *gcda);

/* Where a .gcda file is, and where its .gcno file may be. */
struct gcda_place {
	const char *path;
	const char *below;	    /* the end of path that names the file in the stream */
	const char *gcno_directory; /* a tree that has the .gcno file at an end of below, or NULL */
};

/*
 * Emits the records. The functions get their names from the .gcno file of the first of the places
 * that has one with any of their numbers and checksums.
 */
void gcda_emit(struct gcda *gcda, const struct gcda_place *places, size_t nplaces,
	       struct sink sink);

/* Writes a .gcda file for each path that the records name, into options->directory. */
bool gcda_write(struct profile *profile, const struct write_options *options, struct output *out,
		struct error *error);

typedef ARRAY(const struct record *) gcda_record_list;

/* The records of one file, with their fields in canonical order. */
struct gcda_records {
	struct gcov_build build;
	uint64_t billionths; /* for the trailer; the records' own are ignored */
	gcda_record_list summaries, functions;
	const struct gcov_histogram *all_arcs; /* for a summary of GCC 8 that has no histogram */
};

/* Fills an empty buffer with the file. Sets *saturated if a count was too large for the file. */
bool gcda_encode(struct buf *out, const struct gcda_records *records, bool *saturated,
		 struct error *error);

#endif
