/* Inlining remarks that opt replays with -sample-profile-inline-replay-format=LineDiscriminator. */
#ifndef REPORT_REPLAY_H
#define REPORT_REPLAY_H

#include "formats/shared/format.h"
#include "samples/tree.h"

/* Fails for a profile of contexts, which records no inlining. */
bool check_inline_trees(const struct trees *trees, bool uses_remarks, struct error *error);

/*
 * Returns an inlinee's call site as a remark gives it. Flow-sensitive discriminator bits are
 * dropped, because the compiler assigns them after it has inlined.
 */
uint64_t remark_place(const struct frame *inlinee, struct type type);

/* Appends the line of a remark that says the frame is, or is not, inlined. */
void put_remark(struct buf *out, const struct frame *inlinee, struct type type, bool is_inlined);

#endif
