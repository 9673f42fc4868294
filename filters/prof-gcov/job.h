/* One run of gcov. */
#ifndef PROF_GCOV_JOB_H
#define PROF_GCOV_JOB_H

#include "request.h"

/* Reports on the operands, and returns the exit status. */
int job_run(const struct request *request);

/* Carries out gcov-tool's command line instead. This is in tool.c. */
int tool_run(int argc, char *argv[]);

#endif
