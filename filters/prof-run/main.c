/* prof-run - run a command, and sum its raw profiles as they appear */
#include <inttypes.h>
#include <libgen.h>

#include "collector.h"
#include "command.h"
#include "program/filter.h"
#include "program/guard.h"
#include "watchdog.h"

enum { FAIL_IF_ANY, FAIL_IF_MISSING, FAIL_IF_ALL, FAIL_NEVER };

static const char *const failure_modes[] = {"any", "missing", "all", "warn", NULL};

struct run {
	const char *output_path, *spool_parent;
	bool continuous, verbose, force;
	double wait_seconds;
	int failure_mode;
	struct read_options reading;

	struct output out;
	struct spool spool;
	struct watchdog watchdog;
	struct tally tally;
	struct collector collector;
	struct command command;
	struct error error;
};

static bool
is_guarded(const struct run *run)
{
	return !run->force && !output_is_standard(run->output_path);
}

/*
 * Sets up the spool and the environment. The output is opened once, to refuse a bad path before the
 * command runs, and closed again so that no temporary file lies about meanwhile.
 */
static bool
prepare(struct run *run)
{
	if ((is_guarded(run) && !guard_original(run->output_path, &run->error)) ||
	    !output_open(&run->out, run->output_path, &run->error))
		return false;

	char *target = run->out.target ? xstrdup(run->out.target) : NULL;
	const char *beside = target ? dirname(target) : temp_directory();

	if (target)
		output_discard(&run->out);
	if (spool_create(&run->spool, run->spool_parent ? run->spool_parent : beside,
			 &run->error)) {
		char *pattern =
		    spool_path(&run->spool, run->continuous ? PATTERN_CONTINUOUS : PATTERN_AT_EXIT);

		if (setenv("LLVM_PROFILE_FILE", pattern, 1) != 0)
			error_set_errno(&run->error, "LLVM_PROFILE_FILE");
		free(pattern);
		/*
		 * An instrumented ancestor may have set this, and it stops the runtime from making
		 * its directory at start-up.
		 */
		unsetenv("__LLVM_PROFILE_RT_INIT_ONCE");
	}
	free(target);
	return !failed(&run->error) && watchdog_start(&run->watchdog, &run->spool, &run->error) &&
	       collector_start(&run->collector, &run->error);
}

static void
collect(struct run *run)
{
	while (command_is_running(&run->command))
		collector_step(&run->collector);

	const uint64_t deadline = milliseconds() + (uint64_t)(run->wait_seconds * 1000);

	do
		collector_step(&run->collector);
	while (!command_is_running(&run->command) && !command_was_signalled() &&
	       milliseconds() < deadline &&
	       (command_has_descendants(&run->command) || collector_expects_more(&run->collector)));
}

static const char *
plural(uint64_t count, const char *ending)
{
	return count == 1 ? "" : ending;
}

/*
 * Warns of any missing counts, and returns whether --failure-mode allows the output to be written.
 */
static bool
check_complete(struct run *run, bool is_outlived)
{
	const struct collector *c = &run->collector;

	if (is_outlived && run->continuous)
		warn("processes outlive the command (see --wait); their further counts are lost");
	else if (is_outlived)
		warn("processes outlive the command (see --wait); their counts will appear in %s",
		     run->spool.path);
	if (c->silent)
		warn("%" PRIu64 " process%s wrote no profile: killed, or ended by _exit or exec",
		     c->silent, plural(c->silent, "es"));
	if (c->bad_files || run->verbose)
		inform("%" PRIu64 " file%s merged, %" PRIu64 " left out", c->files,
		       plural(c->files, "s"), c->bad_files);
	if (c->was_full && (c->silent || c->bad_files))
		return fail(&run->error,
			    "no space was left for the spool, so no output is written");
	if (run->failure_mode <= FAIL_IF_MISSING &&
	    (is_outlived || c->silent || c->bad_files || c->was_full))
		return fail(
		    &run->error,
		    "counts are missing, so no output is written; --failure-mode all accepts that");
	if (run->failure_mode == FAIL_IF_ANY && run->command.status != EXIT_SUCCESS)
		return fail(&run->error, "the command failed, so no output is written");
	if (c->files)
		return true;
	if (!c->silent && !c->bad_files && !is_outlived)
		inform(
		    "no profile was written: was the program built by clang or rustc to write one? "
		    "One built by GCC, or with --coverage, writes .gcda files instead: run it with "
		    "GCOV_PREFIX=DIR, and use prof-parse DIR; see prof-gcc(7)");
	if (run->failure_mode != FAIL_NEVER)
		return fail(&run->error, "no profile was merged, so no output is written");
	return !is_guarded(run) || guard_against_emptying(run->output_path, &run->error);
}

static void
write_output(struct run *run)
{
	const bool has_descendants = command_has_descendants(&run->command);
	const bool is_collected = collector_finish(&run->collector);

	if (run->collector.was_full)
		warn("the spool's file system was full, so profiles may have been cut or not "
		     "written; "
		     "use --spool to name one with more room");
	if (!is_collected)
		run->error = run->collector.error;
	else if (check_complete(run, has_descendants || run->collector.running) &&
		 (run->out.name || output_open(&run->out, run->output_path, &run->error)) &&
		 tally_write(&run->tally, &run->out, &run->error) &&
		 output_commit(&run->out, &run->error))
		spool_drop_sum(&run->spool);
}

static void
finish(struct run *run)
{
	if (failed(&run->error)) {
		complain("%s", run->error.text);
		failure_line_write();
	}
	failure_line_prepare(NULL);
	output_discard(&run->out);
	watchdog_dismiss(&run->watchdog);
	spool_close(&run->spool);
	collector_free(&run->collector);
	tally_free(&run->tally);
	binaries_free(run->reading.binaries);
}

int
main(int argc, char *argv[])
{
	struct run run = {.output_path = "default.prof",
			  .wait_seconds = 2,
			  .failure_mode = FAIL_IF_MISSING,
			  .collector = {.tally = &run.tally, .batch_bytes = 20 << 20}};
	const struct option options[] = {
	    OPT_STRING('o', "output", "FILE", &run.output_path,
		       "write to FILE instead of default.prof, replacing it only on success"),
	    OPTION_FORCE(&run.force),
	    OPT_STRING(0, "spool", "DIR", &run.spool_parent,
		       "keep the raw files in DIR, not beside the output"),
	    OPT_SIZE(0, "batch", &run.collector.batch_bytes,
		     "sum and delete the raw files whenever they reach SIZE (default 20M)"),
	    OPT_REAL(0, "wait", "SECONDS", &run.wait_seconds, 1000000,
		     "wait up to SECONDS for processes that outlive the command (default 2)"),
	    OPT_FLAG(0, "continuous", &run.continuous, "use the runtime's continuous mode"),
	    OPT_CHOICE(0, "failure-mode", "MODE", &run.failure_mode, failure_modes,
		       "when to write no output; the default is missing"),
	    BINARY_OPTIONS(run.reading.binaries),
	    OPT_FLAG('v', "verbose", &run.verbose, "say how many files were merged"),
	    OPT_END,
	};
	const struct program program = {"prof-run", "[options] [--] command [argument ...]",
					"Run a command, and sum its raw profiles as they appear.",
					options, DIALECT_COMMAND};

	failure_line_prepare(program.name);

	const struct operands command = options_parse(&program, argc, argv);

	if (command.count == 0)
		misuse("expected a command to run");
	failure_line_prepare(output_is_standard(run.output_path) ? program.name : NULL);
	if (is_guarded(&run) && type_promised_at(run.output_path))
		misuse("%s is no place for a stream, which only prof reads; give -o app.prof, and "
		       "then use prof-fmt to write %s from that",
		       run.output_path, run.output_path);
	tally_init(&run.tally, &run.spool, &run.reading, run.continuous);
	if (prepare(&run) && command_start(&run.command, command.words, &run.error)) {
		collect(&run);
		write_output(&run);
	}
	finish(&run);

	const int status = command_pass_status(&run.command);

	return status == EXIT_SUCCESS && failed(&run.error) ? EXIT_FAILURE : status;
}
