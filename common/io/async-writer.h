/* A thread that writes one buffer to a file while the next is being filled. */
#ifndef IO_ASYNC_WRITER_H
#define IO_ASYNC_WRITER_H

#include "base/buf.h"

struct async_writer;

/*
 * NULL if no thread can be had. With is_urgent, what it writes is started on its way to the disk,
 * as some file systems would otherwise do all at once when the file replaces another.
 */
struct async_writer *async_writer_start(int fd, bool is_urgent);

/* Swaps the buffer for an empty one. This and the next return the errno of any earlier failure. */
int async_writer_send(struct async_writer *async_writer, struct buf *buf);

/* Waits until all is written, and frees it. */
int async_writer_finish(struct async_writer *async_writer);

/* Writes all of it, whatever signals and short writes come between. Returns 0 or an errno. */
int write_whole(int fd, struct span bytes);

#endif
