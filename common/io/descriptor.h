/* Writing to a plain file descriptor. */
#ifndef IO_DESCRIPTOR_H
#define IO_DESCRIPTOR_H

#include "base/span.h"

/* Writes all the bytes to a descriptor, despite signals and short writes. Returns 0 or an errno. */
int write_whole(int fd, struct span bytes);

/* Enlarges the buffer of a pipe, so that the stages wait for each other less often. */
void widen_pipe(int fd);

#endif
