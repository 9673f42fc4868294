/* Objects that are reported together, with their lines gathered by source file. */
#ifndef PROF_GCOV_REPORT_H
#define PROF_GCOV_REPORT_H

#include "base/sort.h"
#include "object.h"

struct gcov_source {
	struct span path;  /* canonical, and followed by a NUL */
	struct span shown; /* without the prefix of -s */
	time_t oldest_notes;
	ARRAY(struct function *) functions; /* by where they start */
	struct line *lines; /* by number. A listing's include the sums of the instances' lines. */
	size_t nlines;
	int64_t hottest;
	struct totals totals;

	ARRAY(struct keyed) parts; /* while the lines are gathered */
};

/* Starts zeroed, but for the request. */
struct report {
	const struct request *request;
	ARRAY(struct object *) objects;
	struct style style;  /* of the first object */
	struct span operand; /* as names of files have it */
	ARRAY(struct gcov_source *) sources;
	struct map by_path;
	struct arena arena;
};

/* Call it once the objects have been added. They must have loaded, and serve no other report. */
void report_gather(struct report *report, const char *operand);
void report_free(struct report *report);

/* False for a source that -r leaves out. */
static inline bool
report_shows(const struct report *report, const struct gcov_source *source)
{
	return !report->request->relative_only || source->shown.ptr[0] != '/';
}

/* Passes over the functions that clang puts on line 0, which lcov 2 takes for an error. */
size_t first_placed_function(const struct gcov_source *source);

/* Sorts functions that start on one line by their columns. This is in order.c. */
void order_by_column(struct function **functions, size_t count);

/* The writers. Each appends to out, and is in the file of its name. */
void summary_put_functions(struct buf *out, const struct report *report);
void summary_put_source(struct buf *out, const struct report *report,
			const struct gcov_source *source);
void summary_put_lines(struct buf *out, struct style style, const struct totals *totals);

/* The text is the source's own. It is empty if that could not be read. */
void listing_put(struct buf *out, const struct report *report, const struct gcov_source *source,
		 struct span text, bool is_newer);
void json_put(struct buf *out, const struct report *report);
void intermediate_put(struct buf *out, const struct report *report);

static inline void
buf_signed(struct buf *out, int64_t value)
{
	if (value < 0)
		buf_putc(out, '-');
	buf_decimal(out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* Appends the version of GCC that a file's version word stands for, such as 12.2.0. */
static inline void
buf_gcc_version(struct buf *out, uint32_t version)
{
	buf_printf(out, "%u.%c.0", gcov_release(version), (char)(version >> 8));
}

/* How often a call returned. */
static inline int64_t
call_returns(const struct block *block, const struct arc *arc)
{
	return (int64_t)((uint64_t)block->count - (uint64_t)arc->count);
}

#endif
