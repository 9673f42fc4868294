/*
 * The coverage of functions: the regions of source that the compiler marked, and how often each
 * ran. An instantiation is one compiled copy of a function; a template has one for each set of
 * arguments. Counts here are final. The expressions that gave them stay in formats/covmap/.
 */
#ifndef COVERAGE_FUNCTION_H
#define COVERAGE_FUNCTION_H

#include "base/alloc.h"
#include "base/arena.h"
#include "coverage/source-path.h"

/* A source file. A set has one of these for each path, so pointers to them can be compared. */
struct cov_source {
	struct span path;     /* followed by a NUL */
	uint32_t index;	      /* its position in the set's sources */
	uint8_t last_version; /* of the functions that have regions in it */
	/* Lines that its segments treat as skipped text, or NULL. Only prof-llvm-cov sets this. */
	const struct cov_exclusions *excluded;
};

/* Lines and columns count from 1. The end column is the one after the last character. */
struct cov_range {
	uint32_t line, column, end_line, end_column;
};

/* The values are LLVM's, which its JSON shows. */
enum cov_kind {
	COV_CODE = 0,
	COV_EXPANSION = 1, /* the use of a macro, or an #include inside a function */
	COV_SKIPPED = 2,   /* text that the preprocessor left out, a comment or an empty line */
	COV_GAP = 3,	   /* the space between two statements */
	COV_BRANCH = 4,
	COV_DECISION = 5,
	COV_CONDITION = 6, /* a branch that is part of an MC/DC decision */
};

/*
 * A "file ID" is an index into a function's files. Each expansion has a file ID of its own, so a
 * source can be listed many times. No file ID is expanded twice, and expansions never form a loop.
 */
struct cov_region {
	struct cov_range range;
	uint64_t count;
	uint32_t file;
	uint32_t kind : 2;	     /* COV_CODE, COV_EXPANSION, COV_SKIPPED or COV_GAP */
	uint32_t expanded_file : 30; /* the file ID that an expansion shows, or else 0 */
};

/* A side is "folded" if the compiler knew that it cannot be taken. Its count is then 0. */
struct cov_branch {
	struct cov_range range;
	uint64_t true_count, false_count;
	uint32_t file;
	uint8_t kind; /* COV_BRANCH or COV_CONDITION */
	bool true_is_folded, false_is_folded;
};

/* Whether a branch is a constant, so that neither side counts. */
static inline bool
cov_branch_is_folded(const struct cov_branch *branch)
{
	return branch->true_is_folded && branch->false_is_folded;
}

/* What a test vector says of one condition. */
enum cov_value { COV_FALSE = 'F', COV_TRUE = 'T', COV_NOT_EVALUATED = '-' };

/* One way through a decision that some run took. */
struct cov_vector {
	const char *values; /* an enum cov_value for each condition, in the decision's order */
	uint32_t rank;	    /* its position among all the ways through the decision */
	bool result;
};

/* A Boolean expression of several conditions, for modified condition/decision coverage. */
struct cov_decision {
	struct cov_range range;
	uint32_t file;
	uint32_t nconditions, nvectors;
	uint32_t *conditions;	    /* indexes into the function's branches, in LLVM's order */
	struct cov_vector *vectors; /* the false ones and then the true ones, each by rank */
};

/* Regions, branches and decisions are in the order of the map, which is that of llvm-cov. */
struct cov_function {
	struct span name; /* mangled; a static one keeps its "FILE:" unless FILE is files[0] */
	uint64_t hash;	  /* of its control flow */
	uint64_t count;	  /* how often it was entered */
	const struct cov_source **files;
	struct cov_region *regions;
	struct cov_branch *branches;
	struct cov_decision *decisions;
	uint32_t nfiles, nregions, nbranches, ndecisions;
	uint8_t version;     /* only cov_set_number_versions sets this */
	bool is_single_byte; /* its counters said only whether a region ran, and not how often */
};

/* Functions, and the memory that they point into. A set starts zeroed. */
struct cov_set {
	ARRAY(struct cov_function) functions;
	ARRAY(struct cov_source *) sources; /* may include files that no function refers to */
	struct map sources_by_path;
	struct source_paths *paths; /* if it is set, all paths of one file give one source */
	struct arena arena;
};

/* Finds the source with this path, or adds it. */
const struct cov_source *cov_set_source(struct cov_set *set, struct span path);

/*
 * Builds with different macros make different versions of a function, which have one name but
 * other regions. This numbers them from 0.
 */
void cov_set_number_versions(struct cov_set *set);

void cov_set_free(struct cov_set *set);

/* Whether a text spells a vector: a T, an F or a dash for each condition, and then =T or =F. */
bool cov_is_vector(struct span text);

/* The order of a decision's vectors, for sort_stable. */
int cov_vector_compare(const void *a, const void *b);

/*
 * Finds two executed vectors that show that a condition decides the result alone: they differ in
 * the result and, among the conditions that both evaluated, only in that one. It returns false if
 * there are none, which means that the condition is not covered. pair gets indexes into vectors.
 */
bool cov_decision_find_pair(const struct cov_decision *decision, uint32_t condition,
			    uint32_t pair[2]);

#endif
