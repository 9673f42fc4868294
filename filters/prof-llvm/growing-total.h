/*
 * Scripts write "llvm-profdata merge runs -o runs/total", and the old total is then an input. That
 * is right if they delete the raw files after each merge, and counts runs twice if they do not.
 */
#ifndef PROF_LLVM_GROWING_TOTAL_H
#define PROF_LLVM_GROWING_TOTAL_H

#include "base/options.h"

/* Whether the output lies in one of the directories among the operands, or would if it existed. */
bool lies_among_inputs(const char *output, struct operands inputs);

/* Whether every other input has come since the output was written, so that it holds none of them.
 */
bool is_growing_total(const char *output, struct operands inputs);

/* Waits until a file that is made next must have a later time than one that was just written. */
void wait_for_file_clock(void);

#endif
