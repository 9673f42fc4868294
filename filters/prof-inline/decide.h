/* Decides anew which frames are inlined, as LLVM's sample loader does when it replays remarks. */
#ifndef PROF_INLINE_DECIDE_H
#define PROF_INLINE_DECIDE_H

#include "io/output.h"
#include "remarks.h"
#include "samples/tree.h"

enum scope { SCOPE_FUNCTION, SCOPE_MODULE };
enum fallback { FALLBACK_ORIGINAL, FALLBACK_ALWAYS, FALLBACK_NEVER };

struct policy {
	struct remarks remarks;
	int scope, fallback;
	uint64_t hot_count; /* the smallest total that FALLBACK_ORIGINAL keeps inlined */
	bool entry_only;    /* an outlined frame gives its callee only its entry count */
	struct output *log; /* for a remark on each decision, or NULL */
};

/*
 * Builds the new trees in decided, which must be zeroed and will borrow names from the old trees.
 * Marks each remark whose call site it reaches.
 */
void decide_inlining(struct trees *decided, struct trees *from, struct policy *policy);

#endif
