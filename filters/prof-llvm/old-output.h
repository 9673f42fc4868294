/*
 * Scripts write "llvm-profdata merge runs -o runs/total", and the old output is then an input. To
 * add it is right if they delete the raw files after each merge, and counts runs twice if not.
 */
#ifndef PROF_LLVM_OLD_OUTPUT_H
#define PROF_LLVM_OLD_OUTPUT_H

#include "base/options.h"
#include "io/tempfile.h"

/* Whether the output lies, or will lie, in a directory that the operands name or list whole. */
bool lies_among_inputs(const char *output, struct operands inputs);

/* The inputs other than the old output, as lists for prof-parse -f. */
struct other_inputs {
	struct tempfile all, older; /* older has those that may have come before the old output */
	bool may_have_older, has_older;
};

/* Returns false if there is no old output, or the lists cannot be made. */
bool other_inputs_list(struct other_inputs *others, const char *output, struct operands inputs);
void other_inputs_free(struct other_inputs *others);

bool have_same_bytes(const char *a, const char *b);

/* Waits until a file that is made next must have a later time than one that was just written. */
void wait_for_file_clock(void);

#endif
