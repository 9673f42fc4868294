/* Carries out a pipeline. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/diag.h"
#include "io/process.h"
#include "io/signals.h"
#include "pipeline.h"

static bool
start(struct stage *stage, struct error *error)
{
	struct pipeline *pipeline = stage->pipeline;
	struct redirection redirections[MOST_STAGES];
	size_t count = 0;

	for (size_t i = 0; i < pipeline->count; i++) {
		const struct stage *feeder = &pipeline->stages[i];
		char path[32];

		if (feeder->reader != stage)
			continue;
		/* The number of the write end is free in the child, where that end closes. */
		redirections[count++] = (struct redirection){
		    feeder->pipe[0], feeder->operand ? feeder->pipe[1] : STDIN_FILENO};
		snprintf(path, sizeof path, "/dev/fd/%d", feeder->pipe[1]);
		if (feeder->operand)
			stage->words.items[feeder->operand] =
			    arena_string(&pipeline->arena, span_of(path));
	}
	if (stage->reader)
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
		ok = !pipeline->stages[i].reader || make_pipe(pipeline->stages[i].pipe, error);
	for (size_t i = 0; ok && i < pipeline->count; i++)
		ok = start(&pipeline->stages[i], error);
	for (size_t i = 0; i < pipeline->count; i++)
		close_end(&pipeline->stages[i].pipe[0]);
	return ok;
}

/* SIGPIPE, since every filter takes that as a request to clean up and leave without a word. */
static void
stop_all(const struct pipeline *pipeline)
{
	for (size_t i = 0; i < pipeline->count; i++)
		if (pipeline->stages[i].pid > 0)
			kill(pipeline->stages[i].pid, SIGPIPE);
}

/*
 * We hold each pipe open until its writer has succeeded. So no stage sees the end of a failed
 * stream, and the only message is that of the stage that knows the cause.
 */
static bool
note_end(struct stage *stage, int status, bool report)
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

/* Returns how many stages are still running. */
static size_t
reap(struct pipeline *pipeline, bool *ok)
{
	size_t running = 0;

	for (size_t i = 0; i < pipeline->count; i++) {
		struct stage *stage = &pipeline->stages[i];
		int status;

		if (stage->pid > 0 && waitpid(stage->pid, &status, WNOHANG) > 0)
			*ok = note_end(stage, status, *ok) && *ok;
		running += stage->pid > 0;
	}
	return running;
}

/* Blocks the signals to wait for: a child's end, and those that would end this process. */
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
