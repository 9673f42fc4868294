/* The command, the signals that are meant for it, and what it leaves running. There is one. */
#ifndef PROF_RUN_COMMAND_H
#define PROF_RUN_COMMAND_H

#include "io/process.h"

/* Starts zeroed. */
struct command {
	int lifeline; /* a pipe whose other end all its descendants inherit */
	int status;   /* as a shell gives it */
	int signal;   /* that ended it, or 0 */
};

/* A failure sets the status too. */
bool command_start(struct command *command, char *const argv[], struct error *error);

bool command_is_running(struct command *command);

/* Those that have closed the descriptors they inherited are not seen. */
bool command_has_descendants(const struct command *command);

/* Whether a signal has come, which is a request not to wait for them. */
bool command_was_signalled(void);

/* Returns the command's exit status, or ends this process by the signal that ended the command. */
int command_pass_status(const struct command *command);

#endif
