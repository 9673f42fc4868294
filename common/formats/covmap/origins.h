/*
 * Where the counters of a stream came from, and whether they may be joined to the objects.
 *
 * An edit need not change a function's hash, so the counters of an old build may fit the new one,
 * and are then known only by their build id. But a strange id may also be that of another program,
 * such as another test, whose runs of the same library do count. The names of its functions tell
 * the two apart.
 */
#ifndef FORMATS_COVMAP_ORIGINS_H
#define FORMATS_COVMAP_ORIGINS_H

#include "formats/covmap/index.h"

/* Functions that ran, but whose counters fit no map. */
struct misfits {
	uint64_t count;
	struct span first; /* its name */
};

/* The part of a stream between two #source comments. */
struct origin {
	struct span path; /* as the comment spells it; empty before the first comment */
	bool is_sum;	  /* other files were added to that one */
	uint64_t nrecords;
	struct build_list *builds; /* whose ids are among the records */
	struct build *stranger;	   /* one of those that no object has, or NULL */
	bool is_apart; /* all its ids are strangers, and came in time to keep its sums apart */
	bool has_own_function;	 /* it has a name that no object with a build id has */
	bool has_whole_program;	 /* it has all the functions of one of those objects, and main */
	bool has_unrun_function; /* so it is not sparse, and lists all that its programs have */
	struct misfits stale;	 /* the objects have the name, but with another hash */
	struct misfits absent;	 /* no object has the name */
	enum origin_verdict verdict;
};

typedef ARRAY(struct origin *) origin_list;

/* Takes the key of a binary-id fact. */
void origin_add_build(struct origin *origin, struct builds *builds, struct span id);

/* Notes that an origin that is apart has a function. Call it once for each name. */
void origin_add_name(struct origin *origin, const struct mapped_name *name);

/* Sets the verdicts, when all records are in. */
void origins_judge(origin_list origins);

#endif
