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
	uint64_t hot_count; /* the least total that FALLBACK_ORIGINAL keeps */
	bool entry_only;    /* a frame that is no longer inlined gives its callee nothing else */
	struct output *log; /* for a remark on each decision, or NULL */
};

/* Fills zeroed trees, which borrow the names of the old. Marks the remarks that it reaches. */
void decide_inlining(struct trees *decided, const struct trees *from, struct policy *policy);

#endif
