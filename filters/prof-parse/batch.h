/* Goes through all the inputs: presum takes those that it can, and the rest are read one by one. */
#ifndef PROF_PARSE_BATCH_H
#define PROF_PARSE_BATCH_H

#include "job.h"

/*
 * Finds the inputs and reads them. When their names come through a pipe, each is read as its name
 * arrives. Fails if the inputs cannot be found.
 */
bool batch_read_all(struct job *job, struct operands operands);

#endif
