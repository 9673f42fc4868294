/* The one command that prof-run runs: starting it, passing signals to it, and waiting for it. */
#ifndef PROF_RUN_COMMAND_H
#define PROF_RUN_COMMAND_H

#include "io/process.h"

/* Start with a zeroed struct. */
struct command {
	int lifeline; /* a pipe that hangs up once all its descendants have exited */
	int status;   /* as a shell gives it */
	int signal;   /* the signal that ended it, or 0 */
};

/* Starts the command. If that fails, it also sets status to 126 or 127, as a shell would. */
bool command_start(struct command *command, char *const argv[], struct error *error);

bool command_is_running(struct command *command);

/*
 * Whether any descendant is still alive. One that has closed its inherited descriptors is not seen.
 */
bool command_has_descendants(const struct command *command);

/* Whether prof-run has been asked to stop, in which case it should not wait for descendants. */
bool command_was_signalled(void);

/* Returns the command's exit status, or ends this process by the signal that ended the command. */
int command_pass_status(const struct command *command);

#endif
