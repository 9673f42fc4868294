/* --skip and --skip-std: takes library frames out of call stacks, to leave the user's own code. */
#ifndef REPORT_SKIP_FRAMES_H
#define REPORT_SKIP_FRAMES_H

#include "formats/shared/report-options.h"
#include "report/labels.h"
#include "report/regex-list.h"
#include "report/weights.h"

/* Start with a zeroed struct. */
struct frame_skipper {
	regex_list patterns;
	struct labels labels;
	ARRAY(bool) is_skipped; /* for each label */
};

/* Decides which of the profile's functions to skip. Fails on a bad pattern or demangler. */
bool skipper_prepare(struct frame_skipper *skipper, struct profile *profile,
		     const struct report_write_options *options, struct error *error);

/*
 * Like record_stack, but without the skipped frames. A stack that has no other frames is kept
 * whole, so that its weight stays in the report.
 */
void skipper_stack(struct frame_skipper *skipper, step_list *steps, const struct record *record);

void skipper_free(struct frame_skipper *skipper);

#endif
