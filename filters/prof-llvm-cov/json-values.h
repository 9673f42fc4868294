/*
 * The values of llvm-cov's JSON. Each is written with a comma after it, and json_close takes the
 * last comma back. So the buffer must not be flushed between a value and the end of its list.
 */
#ifndef PROF_LLVM_COV_JSON_VALUES_H
#define PROF_LLVM_COV_JSON_VALUES_H

#include "base/buf.h"
#include "coverage/summary.h"

/* The releases of LLVM that changed the format. */
enum {
	LLVM_WITH_MCDC = 18,
	LLVM_WITH_DECISION_COUNTS = 21,
	LLVM_WITH_TEST_VECTORS = 22,
};

/* Ends a list or an object with its bracket. */
static inline void
json_close(struct buf *out, char bracket)
{
	out->len -= out->data[out->len - 1] == ',';
	buf_putc(out, bracket);
	buf_putc(out, ',');
}

void json_string(struct buf *out, struct span text);
void json_count(struct buf *out, uint64_t count);
void json_segment(struct buf *out, const struct cov_segment *segment);
void json_region(struct buf *out, const struct cov_region *region);
void json_branch(struct buf *out, const struct cov_branch *branch);
void json_decision(struct buf *out, const struct cov_decision *decision, uint64_t release);
void json_summary(struct buf *out, const struct cov_summary *summary, uint64_t release);

#endif
