/* One object file: its functions, with their lines, blocks and arcs, all counted. */
#ifndef PROF_GCOV_OBJECT_H
#define PROF_GCOV_OBJECT_H

#include "formats/gcov/gcda.h"
#include "formats/gcov/placement.h"
#include "request.h"
#include "style.h"

/* gcov's exit statuses. */
enum status {
	STATUS_OK,
	STATUS_NO_NOTES,
	STATUS_UNSUPPORTED = 3,
	STATUS_DAMAGED,
	STATUS_STALE,
	STATUS_UNWRITABLE,
};

enum arc_role {
	ROLE_BRANCH,
	ROLE_CALL, /* the arc that is taken when a call does not return */
	ROLE_JUMP,
	ROLE_RETURN, /* a jump that only leads from a call to what follows it */
};

/* Counts are signed, as in gcov. Racing threads make them negative, and so does a fork. */
struct arc {
	int64_t count;
	uint32_t to;
	uint8_t role;
	bool falls_through, is_throw;
};

/* The masks have a bit for each term that was shown to decide the outcome. */
struct condition {
	uint64_t as_true, as_false;
	uint32_t nterms;
};

/* A block, as one of a line's. One with inlined code can belong to several lines. */
struct block {
	struct block *next;
	const struct arc *arcs;
	const struct condition *condition; /* or NULL */
	int64_t count;
	uint32_t id, narcs;
	bool is_exceptional; /* only an exception leads to it */
	bool follows_call;   /* and nothing else leads to it */
};

struct totals {
	uint64_t lines, lines_run;
	uint64_t branches, branches_run, branches_taken;
	uint64_t calls, calls_run;
	uint64_t outcomes, outcomes_covered;
};

/* A source's name as the compiler wrote it. */
struct spelling {
	struct span name;
	struct spelling *next;
	struct gcov_source *source; /* report.h fills this in */
};

struct line {
	uint32_t number;
	bool is_ordinary; /* it can be reached without an exception */
	bool has_unrun_block;
	bool has_run_block, is_by_flow; /* only a part has these */
	int64_t count;
	struct block *blocks; /* empty unless some option shows them */
};

/* What one function adds to a line. */
struct line_part {
	struct line line;
	const struct spelling *file;
	struct function *function;
};

struct function {
	struct span symbol, demangled;
	const struct spelling *file;
	uint32_t first_line, first_column, last_line, last_column;
	uint32_t nblocks, blocks_run; /* without the entry and the exit */
	int64_t calls, returns;
	uint64_t paths_covered;
	struct line_part *parts;
	size_t nparts;
	struct totals totals;

	/* Functions that start on one line, as a template's instances do, keep their own lines. */
	bool is_instance;
	struct line *lines;
	size_t nlines;
};

struct object {
	const char *operand, *notes_path, *data_path;
	bool is_repeated; /* an earlier operand has the same files */
	bool is_left_out; /* its .gcno file is missing or cannot be used */
	enum status status;
	const char *problem; /* unless the status is STATUS_OK */

	struct style style;
	uint32_t version;
	struct span directory; /* where the compiler ran */
	time_t notes_time;
	bool has_data; /* a .gcda file exists, even if it cannot be used */
	bool is_empty;
	uint64_t runs, programs;
	const char *demangling_problem;

	struct spelling *spellings; /* in the order of their first mention */
	struct function *functions;
	size_t nfunctions;
};

/* The memory of one thread. Starts zeroed, but for the request. */
struct loader {
	const struct request *request;
	struct arena arena; /* holds what the objects point to */

	/* The rest is working memory. */
	struct object *object;
	struct source notes_file, data_file;
	struct gcno notes;
	struct gcda data;
	struct map counted, spellings;
	struct spelling **next_spelling;
	struct gcno_graph graph;
	struct flow flow;
	struct placement placement;
	ARRAY(struct block) blocks;
	ARRAY(uint32_t) numbers;
};

/* Reads and counts the files that the object names, and sets its status. */
void object_load(struct object *object, struct loader *loader);
void loader_free(struct loader *loader);

/* Returns the loader's one spelling of a name. This and the next two are in count.c. */
void *loader_spelling(void *context, struct span name);

/* Counts the loader's graph. The record has the function's counters, or is NULL. */
void function_count(struct function *function, struct loader *loader,
		    const struct gcno_function *noted, const struct record *record);

/* Adds a block's branches, calls and conditions. */
void totals_add_block(struct totals *totals, const struct block *block);

static inline uint32_t
count_ones(uint64_t bits)
{
	uint32_t count = 0;

	for (; bits; bits &= bits - 1)
		count++;
	return count;
}

static inline uint32_t
outcomes_covered(const struct condition *condition)
{
	return count_ones(condition->as_true) + count_ones(condition->as_false);
}

static inline bool
writes_json(const struct request *request, struct style style)
{
	return request->output == OUTPUT_JSON ||
	       (request->output == OUTPUT_INTERMEDIATE && style.has_json);
}

/* gcovr asks for conditions whenever it expects version 2, and no gcov that lacks it has them. */
static inline bool
writes_json_2(const struct request *request, struct style style)
{
	return writes_json(request, style) && (style.has_json_2 || request->conditions);
}

static inline struct span
function_name(const struct function *function, const struct request *request)
{
	return request->demangles ? function->demangled : function->symbol;
}

#endif
