/* Runs a pipeline: starts its stages, waits for them, and stops them all if one fails. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/diag.h"
#include "dropin/pipeline.h"
#include "io/process.h"
#include "io/signals.h"

static bool
start(struct stage *stage, struct error *error)
{
	struct pipeline *pipeline = stage->pipeline;
	struct redirection redirections[MAX_STAGES];
	size_t count = 0;

	for (size_t i = 0; i < pipeline->count; i++) {
		const struct stage *producer = &pipeline->stages[i];
		char path[32];

		if (producer->consumer != stage)
			continue;
		/*
		 * The child closes the pipe's write end, so that descriptor number is free there.
		 * Reuse it for the read end.
		 */
		redirections[count++] = (struct redirection){
		    producer->pipe[0], producer->operand ? producer->pipe[1] : STDIN_FILENO};
		snprintf(path, sizeof path, "/dev/fd/%d", producer->pipe[1]);
		if (producer->operand)
			stage->words.items[producer->operand] =
			    arena_string(&pipeline->arena, span_of(path));
	}
	if (stage->consumer)
		redirections[count++] = (struct redirection){stage->pipe[1], STDOUT_FILENO};

	char *program = xformat("%s%s", pipeline->directory, stage->words.items[0]);
	const char *name = stage->words.items[0];

	*ARRAY_PUSH(stage->words) = NULL;
	stage->words.items[0] = program;
	stage->pid = spawn(stage->words.items, redirections, count, error);
	stage->words.items[0] = name;
	free(program);
	return stage->pid > 0;
}

static void
close_end(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static bool
start_all(struct pipeline *pipeline, struct error *error)
{
	bool ok = true;

	for (size_t i = 0; ok && i < pipeline->count; i++)
		ok = !pipeline->stages[i].consumer || make_pipe(pipeline->stages[i].pipe, error);
	for (size_t i = 0; ok && i < pipeline->count; i++)
		ok = start(&pipeline->stages[i], error);
	for (size_t i = 0; i < pipeline->count; i++)
		close_end(&pipeline->stages[i].pipe[0]);
	return ok;
}

/*
 * Stops the running stages. It sends SIGPIPE, because on that signal a filter removes its temporary
 * files and exits silently.
 */
static void
stop_all(const struct pipeline *pipeline)
{
	for (size_t i = 0; i < pipeline->count; i++)
		if (pipeline->stages[i].pid > 0)
			kill(pipeline->stages[i].pid, SIGPIPE);
}

/*
 * Handles the exit of a stage, and returns whether it succeeded. The parent keeps the write end of
 * each pipe open until that pipe's writer has succeeded. A consumer therefore never sees a failed
 * stream end, and only the stage that knows the cause prints a message.
 */
static bool
handle_exit(struct stage *stage, int status, bool report)
{
	stage->pid = 0;
	if (WIFEXITED(status) && WEXITSTATUS(status) == 0) {
		close_end(&stage->pipe[1]);
		return true;
	}
	if (report && WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE)
		complain("%s: %s", stage->words.items[0], strsignal(WTERMSIG(status)));
	if (report && WIFEXITED(status) && stage->failure)
		complain("%s", stage->failure);
	return false;
}

/* Collects the stages that have exited, and returns how many are still running. */
static size_t
reap(struct pipeline *pipeline, bool *ok)
{
	size_t running = 0;

	for (size_t i = 0; i < pipeline->count; i++) {
		struct stage *stage = &pipeline->stages[i];
		int status;

		if (stage->pid > 0 && waitpid(stage->pid, &status, WNOHANG) > 0)
			*ok = handle_exit(stage, status, *ok) && *ok;
		running += stage->pid > 0;
	}
	return running;
}

/* Blocks and returns the signals that sigwait is to receive: SIGCHLD, and the requests to stop. */
static sigset_t
block_awaited_signals(void)
{
	sigset_t awaited;

	/* Some systems discard a signal that they would ignore, even while it is blocked. */
	signal_survive(SIGCHLD);
	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	for (const int *number = stop_requests; *number; number++)
		if (!signal_is_ignored(*number))
			sigaddset(&awaited, *number);
	sigprocmask(SIG_BLOCK, &awaited, NULL);
	return awaited;
}

static bool
run(struct pipeline *pipeline, struct error *error)
{
	sigset_t awaited = block_awaited_signals();
	bool ok = start_all(pipeline, error);
	int received = SIGCHLD, fatal = 0;

	while (reap(pipeline, &ok)) {
		if (!ok)
			stop_all(pipeline);
		if (sigwait(&awaited, &received) == 0 && received != SIGCHLD) {
			fatal = received;
			ok = false;
		}
	}
	if (fatal) {
		complain("%s", strsignal(fatal));
		sigprocmask(SIG_UNBLOCK, &awaited, NULL);
		raise(fatal);
	}
	return ok;
}

int
pipeline_run(struct pipeline *pipeline)
{
	struct error error = {0};
	bool ok = pipeline->explain ? pipeline_explain(pipeline, &error) : run(pipeline, &error);

	if (failed(&error))
		complain("%s", error.text);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
