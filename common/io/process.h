/* Child processes. No shell is ever involved. */
#ifndef IO_PROCESS_H
#define IO_PROCESS_H

#include <sys/types.h>

#include "base/buf.h"
#include "base/error.h"

/* The parent's descriptor from becomes the child's descriptor to. */
struct redirection {
	int from, to;
};

/* Makes a pipe whose ends both close on exec. */
bool make_pipe(int ends[2], struct error *error);

/*
 * Starts a program, found through PATH unless its name has a slash, with no signal blocked and
 * SIGPIPE fatal. Returns its id, or -1 with errno set too.
 */
pid_t spawn(const char *const argv[], const struct redirection *redirections, size_t count,
	    struct error *error);

/* Calls waitpid, and tries again if a signal interrupts it. */
pid_t wait_for(pid_t child, int *status);

/*
 * Takes the next word from text as a shell would, with quotes and backslashes but no expansion, and
 * puts it in word. Returns false if there is none.
 */
bool cut_shell_word(struct span *text, struct buf *word);

/* Appends a word in single quotes, for a command that the user may paste into a shell. */
void put_shell_word(struct buf *out, const char *word);

#endif
