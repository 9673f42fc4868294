#ifndef PROF_LLVM_ANALYSES_H
#define PROF_LLVM_ANALYSES_H

#include "commands.h"

/* Rows for the table of subcommands, each with its comma. */
#define ANALYSIS_COMMANDS {"overlap", run_overlap}, {"order", run_order},

int run_overlap(struct pipeline *pipeline, int argc, char *argv[]);
int run_order(struct pipeline *pipeline, int argc, char *argv[]);

#endif
