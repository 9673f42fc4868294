/* A line on standard error that shows that long work goes on, if that is a terminal. */
#ifndef IO_PROGRESS_H
#define IO_PROGRESS_H

#include <stdint.h>

/* Starts the clock, unless it is running. The line appears after two seconds. */
void progress_start(void);

/* Any thread may count, whether or not the clock runs. */
void progress_expect_files(uint64_t count);
void progress_count_file(void);
void progress_count_bytes(uint64_t count);

/* Erases the line. */
void progress_stop(void);

#endif
