/*
 * prof-total - add runs to a running total, once each
 *
 * The new inputs, the decayed total and the facts that name those inputs are written one after
 * another to a temporary stream, whose sum then replaces the total in one step.
 */
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "candidates.h"
#include "io/process.h"
#include "io/sibling.h"
#include "program/filter.h"
#include "program/guard.h"
#include "samples/merge.h"

struct job {
	struct filter filter;
	struct inputs inputs;
	const char *decay;
	char *total;
	bool has_total;
	bool allow_empty;
	struct ledger ledger;
	candidate_list candidates;
	int parts; /* the temporary stream */
};

/* Runs another filter, which reports its own errors, and appends its output to the parts. */
static bool
run_filter(struct job *job, const char *words[], int input)
{
	struct error *error = &job->filter.error;
	const struct redirection redirections[] = {{job->parts, STDOUT_FILENO},
						   {input, STDIN_FILENO}};
	const char *directory = sibling_directory(options_invoked_as(), &job->inputs.arena, error);
	const char *name = words[0];
	int status;

	if (!directory)
		return false;

	char *program = xformat("%s%s", directory, name);

	words[0] = program;
	lseek(job->parts, 0, SEEK_END);
	if (input >= 0)
		lseek(input, 0, SEEK_SET);

	const pid_t child = spawn(words, redirections, input >= 0 ? 2 : 1, error);

	free(program);
	return (child > 0 && wait_for(child, &status) == child && WIFEXITED(status) &&
		WEXITSTATUS(status) == 0) ||
	       fail(error, "%s failed, so %s is left as it was", name, job->total);
}

static bool
parse_new_inputs(struct job *job)
{
	struct error *error = &job->filter.error;
	const int fd = tempfile_anonymous(error);
	struct output list = {0};

	if (fd >= 0)
		output_open_fd(&list, fd, temp_directory(), error);
	for (size_t i = 0; i < job->candidates.len && !failed(error); i++) {
		const struct candidate *c = &job->candidates.items[i];
		char *weight = xformat("%" PRIu64, c->weight);

		if (c->state == CANDIDATE_NEW && c->spool >= 0)
			run_filter(
			    job, (const char *[]){"prof-parse", "--abbreviate", "-w", weight, NULL},
			    c->spool);
		else if (c->state == CANDIDATE_NEW)
			buf_printf(&list.buf, "%s,%s\n", weight, c->path);
		free(weight);
	}
	if (!failed(error) && list.buf.len && output_commit(&list, error))
		run_filter(job,
			   (const char *[]){"prof-parse", "--abbreviate", "-f", "-",
					    job->allow_empty ? "--allow-empty" : NULL, NULL},
			   fd);
	output_discard(&list);
	if (fd >= 0)
		close(fd);
	return !failed(error) && candidates_check_unchanged(&job->candidates, error);
}

static void
read_parts(struct job *job, struct source *source, struct reader *reader)
{
	source_open_fd(source, dup(job->parts), "the inputs", &job->filter.error);
	reader_init_source(reader, source, (struct reader_rules){.strict = true},
			   &job->filter.error);
	reader->hides_lines = true;
}

/* A night on which nothing ran would only wear the total down. */
static bool
check_new_records(struct job *job)
{
	struct source source = {0};
	struct reader reader;
	bool has_functions;

	read_parts(job, &source, &reader);
	if (ledger_read(&job->ledger, &reader, &has_functions) && !has_functions)
		error_set(&job->filter.error,
			  "the new inputs hold no function, so %s is left as it was", job->total);
	reader_free(&reader);
	source_free(&source);
	return !failed(&job->filter.error);
}

static bool
append_ledger(struct job *job)
{
	struct output out = {0};

	lseek(job->parts, 0, SEEK_END);
	if (!output_open_fd(&out, job->parts, temp_directory(), &job->filter.error))
		return false;
	ledger_write_new(job->candidates.items, job->candidates.len, &out);
	return output_commit(&out, &job->filter.error);
}

static void
write_sum(struct job *job)
{
	struct source source = {0};
	struct reader reader;
	struct merge merge;

	read_parts(job, &source, &reader);
	merge_init(&merge, (struct merge_rules){SHAPES_ALL, UINT64_C(1) << 30});
	merge_streams(&merge, &reader, output_sink(&job->filter.out), NULL);
	if (failed(&job->filter.error))
		error_prefix(&job->filter.error, "cannot add the inputs to %s", job->total);
	merge_free(&merge);
	reader_free(&reader);
	source_free(&source);
}

static void
add_new_inputs(struct job *job)
{
	/*
	 * Rounding down every night would hold a rare count at 1 for ever. Multiples of the golden
	 * ratio spread evenly, so with their fractions added the rounding has no bias.
	 */
	const size_t decays = MAX(job->ledger.batches.len, 1) - 1;
	char *dither = xformat("%zu/1000", decays * 618 % 1000);
	const char *scale[] = {"prof-scale", "-d", "-w",       job->decay, "--dither",
			       dither,	     "--", job->total, NULL};

	job->parts = tempfile_anonymous(&job->filter.error);
	if (job->parts >= 0 && parse_new_inputs(job) && check_new_records(job) &&
	    (!job->has_total || run_filter(job, scale, -1)) && append_ledger(job))
		write_sum(job);
	if (job->parts >= 0)
		close(job->parts);
	free(dither);
}

/* Returns how many of the inputs are new. Call it only when it is this job's turn. */
static size_t
judge_inputs(struct job *job, struct operands inputs)
{
	struct error *error = &job->filter.error;
	bool has_functions;
	struct stat status;
	size_t count = 0;

	/* An empty file is how mktemp, or a container's mount, starts a total. */
	job->has_total = stat(job->total, &status) == 0 && status.st_size > 0;
	if ((!job->has_total || ledger_read(&job->ledger, &job->filter.in, &has_functions)) &&
	    inputs_gather(&job->inputs, inputs, error) &&
	    candidates_gather(&job->candidates, &job->inputs, job->total, error) &&
	    ledger_judge(&job->ledger, job->candidates.items, job->candidates.len, error) &&
	    (!job->has_total ||
	     candidates_check_for_outputs(&job->candidates, inputs, &status, error)))
		for (size_t i = 0; i < job->candidates.len; i++)
			count += job->candidates.items[i].state == CANDIDATE_NEW;
	return count;
}

static void
check_command_line(const struct job *job, struct operands operands)
{
	struct ratio decay;
	struct stat status;

	if (!parse_ratio(span_of(job->decay), &decay) || !decay.numerator ||
	    decay.numerator > decay.denominator)
		misuse("--decay: expected the share to keep, above 0 and at most 1, such as 0.9; "
		       "found '%s'",
		       job->decay);
	if (operands.count + (job->inputs.lists.len > 0) < 2 || !operands.count)
		misuse("expected a total, and the inputs to add to it");
	if (output_is_standard(job->total) ||
	    (stat(job->total, &status) == 0 && !S_ISREG(status.st_mode)))
		misuse("expected the total first, which is a file, but found %s", job->total);
	if (type_promised_at(job->total))
		misuse("%s cannot be the total, which is a stream; name that total.prof, and then "
		       "use: prof-fmt -o %s total.prof",
		       job->total, job->total);
}

int
main(int argc, char *argv[])
{
	/* The total may lie among its inputs, so our own checks take the place of the guards. */
	struct job job = {.filter = {.force = true, .rules.strict = true, .out.takes_turns = true},
			  .decay = "1"};
	const struct option options[] = {
	    OPT_STRING(0, "decay", "FACTOR", &job.decay,
		       "multiply the total by FACTOR before adding to it"),
	    OPTION_INCLUDE(&job.inputs),
	    OPT_FLAG(0, "allow-empty", &job.allow_empty, "take a zero-length file as sound"),
	    OPTION_LISTS(&job.inputs),
	    OPT_END,
	};
	const struct program program = {"prof-total", "[options] total input ...",
					"Add runs to a running total, once each.", options,
					DIALECT_POSIX};
	const struct operands operands = options_parse(&program, argc, argv);
	size_t fresh = 0;

	job.filter.output_path = job.total = operands.words[0];
	check_command_line(&job, operands);
	if (filter_start(&job.filter, (struct operands){operands.words, 1}))
		fresh =
		    judge_inputs(&job, (struct operands){operands.words + 1, operands.count - 1});
	if (fresh)
		add_new_inputs(&job);
	if (fresh < job.candidates.len && !failed(&job.filter.error))
		inform("%s holds %zu of the %zu inputs already; %zu added", job.total,
		       job.candidates.len - fresh, job.candidates.len, fresh);
	ledger_free(&job.ledger);
	candidates_free(&job.candidates);
	inputs_free(&job.inputs);
	job.filter.keeps_old_output = fresh == 0;
	return filter_finish(&job.filter);
}
