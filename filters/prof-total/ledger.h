/*
 * Which inputs a total holds already. The total has an input fact for each name that was added:
 *
 *	- input NAME held:CONTENT,IDENTITY,TIME,BIRTH,BATCH ...
 *
 * The bytes alone do not tell, because two runs of a deterministic program write the same. So an
 * input is held if it has the bytes of an entry, and is also that very file, perhaps renamed, or a
 * copy of it that has the same name or time.
 */
#ifndef PROF_TOTAL_LEDGER_H
#define PROF_TOTAL_LEDGER_H

#include "base/map.h"
#include "stream/reader.h"
#include "stream/writer.h"

/* What tells one input from another. */
struct imprint {
	struct span name;  /* as the stream spells it */
	uint64_t content;  /* a hash of the bytes */
	uint64_t identity; /* from file_identity, or 0 for a pipe */
	uint64_t time;	   /* of the last write */
	uint64_t birth; /* stays the same when the file is written, or is 0 if that is not known */
};

struct candidate {
	struct imprint imprint;
	const char *path; /* as prof-parse is to be given it */
	uint64_t weight;
	bool is_copy; /* it is younger than its time, which was copied with it */
	int spool;    /* a temporary file that has the bytes of a pipe, or -1 */
	enum { CANDIDATE_NEW, CANDIDATE_REWRITTEN, CANDIDATE_HELD } state;
};

/* Starts zeroed. */
struct ledger {
	struct map by_identity, by_name,
	    by_time; /* each of these is keyed by the content as well */
	struct map by_birth, batches;
	struct arena arena;
};

/*
 * Takes the input facts of a total, or of inputs that are totals themselves, and says whether the
 * stream has any function. It fails if a fact comes twice, since that run would count twice.
 */
bool ledger_read(struct ledger *ledger, struct reader *stream, bool *has_functions);

/*
 * Sets the state of each candidate to new or held. It fails if a program has added a run to a file
 * that is held, since the old counts in it cannot be told from the new.
 */
bool ledger_judge(struct ledger *ledger, struct candidate *candidates, size_t count,
		  struct error *error);

/* Writes an input fact for each new candidate. */
void ledger_write_new(const struct candidate *candidates, size_t count, struct output *out);

void ledger_free(struct ledger *ledger);

#endif
