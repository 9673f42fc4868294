/* Turns the bits that a profile has for an MC/DC decision into the test vectors that ran. */
#ifndef FORMATS_COVMAP_TEST_VECTORS_H
#define FORMATS_COVMAP_TEST_VECTORS_H

#include "base/cursor.h"
#include "coverage/function.h"

/* A region that matters to MC/DC: a decision, a condition, or an expansion that may hold them. */
struct mcdc_mark {
	enum cov_kind kind;
	uint32_t file;
	/* The file ID of an expansion, the branch of a condition, or a decision's bitmap index. */
	uint32_t index;
	uint32_t id;	      /* of a condition, from 0 */
	uint32_t next[2];     /* the IDs that follow false and true, or MCDC_END */
	uint32_t nconditions; /* of a decision */
	struct cov_range range;
};

#define MCDC_END UINT32_MAX

struct decision_bits {
	struct span bitmap; /* of the whole function; bits past its end are 0 */
	uint32_t index;	    /* the bit at which the decision's bits end */
	bool is_byte_index; /* or, from LLVM 18, the byte at which they start */
};

/* Sets the decision's vectors. The conditions are in the decision's order. */
bool find_executed_vectors(struct cov_decision *decision, const struct mcdc_mark *const *conditions,
			   struct decision_bits bits, struct arena *arena, const struct cursor *c);

#endif
