/* Merges sorted streams, at most FAN_IN at a time. */
#include "profile/runs.h"

#include <fcntl.h>
#include <unistd.h>

enum { FAN_IN = 12 };

struct run_reader {
	const struct run *run;
	struct source source;
	struct reader reader;
	struct record *record; /* NULL at the end */
	struct buf identity;
};

static bool
run_reader_open(struct run_reader *input, const struct runs *runs, const struct run *run,
		struct error *error)
{
	input->run = run;
	if (run->path) {
		reader_init(&input->reader, &run->path, 1, runs->rules, error);
		input->reader.stays_on_one_thread = true;
		return true;
	}
	reader_init_source(&input->reader, &input->source, (struct reader_rules){.strict = true},
			   error);
	input->reader.stays_on_one_thread = true;
	return source_open_fd(&input->source, fcntl(run->fd, F_DUPFD_CLOEXEC, 3), temp_directory(),
			      error) ||
	       fail_at(error, "%s", temp_directory());
}

static void
run_reader_close(struct run_reader *input)
{
	reader_free(&input->reader);
	source_free(&input->source);
	buf_free(&input->identity);
}

/* Reads the next record, which must not sort before floor. */
static bool
run_reader_advance(struct run_reader *input, const struct run_visitor *visitor, struct span floor)
{
	struct error *error = input->reader.error;

	do
		input->record = reader_next(&input->reader);
	while (input->record && input->record->type.kind == KIND_COMMENT);
	if (!input->record)
		return !failed(error);
	if (input->run->path &&
	    !visitor->check(visitor->context, input->record, input->run->path, error))
		return reader_blame(&input->reader);
	input->identity.len = 0;
	put_identity(&input->identity, input->record);
	if (span_compare(buf_view(&input->identity), floor) >= 0)
		return true;
	error_set(error, "out of order: -m takes only what prof-merge wrote");
	return reader_blame(&input->reader);
}

/*
 * The readers that still have a record, ordered by that record; of equals, the older run is first.
 */
struct queue {
	struct run_reader *inputs[FAN_IN];
	size_t len;
};

static void
enqueue(struct queue *queue, struct run_reader *input)
{
	size_t at = queue->len;

	if (!input->record)
		return;
	for (queue->len++; at > 0; at--) {
		struct run_reader *before = queue->inputs[at - 1];
		int order = span_compare(buf_view(&before->identity), buf_view(&input->identity));

		if (order < 0 || (order == 0 && before < input))
			break;
		queue->inputs[at] = before;
	}
	queue->inputs[at] = input;
}

static bool
merge_group(struct queue *queue, const struct run_visitor *visitor, struct span identity)
{
	while (queue->len && span_equal(buf_view(&queue->inputs[0]->identity), identity)) {
		struct run_reader *input = queue->inputs[0];

		memmove(queue->inputs, queue->inputs + 1, --queue->len * sizeof *queue->inputs);
		visitor->add(visitor->context, input->record, input->run->path);
		if (!run_reader_advance(input, visitor, identity))
			return false;
		enqueue(queue, input);
	}
	return true;
}

/* Merges count runs from first on, at most FAN_IN. */
static bool
merge_range(const struct runs *runs, size_t first, size_t count, struct output *out,
	    struct error *error)
{
	const struct run_visitor *visitor = &runs->visitor;
	struct run_reader *inputs = xcalloc(count, sizeof *inputs);
	struct queue queue = {0};
	struct buf identity = {0};
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++) {
		ok = run_reader_open(&inputs[i], runs, &runs->list.items[first + i], error) &&
		     run_reader_advance(&inputs[i], visitor, SPAN(""));
		enqueue(&queue, &inputs[i]);
	}
	while (ok && queue.len) {
		identity.len = 0;
		buf_put(&identity, buf_view(&queue.inputs[0]->identity));
		ok = merge_group(&queue, visitor, buf_view(&identity)) &&
		     visitor->end_group(visitor->context, out, error);
	}
	for (size_t i = 0; i < count; i++)
		run_reader_close(&inputs[i]);
	free(inputs);
	buf_free(&identity);
	return ok;
}

bool
runs_begin(struct runs *runs, struct output *out, struct error *error)
{
	int fd = tempfile_anonymous(error);

	if (fd < 0)
		return false;
	*ARRAY_PUSH(runs->list) = (struct run){.fd = fd};
	if (!output_open_fd(out, fd, temp_directory(), error))
		return false;
	write_open_mark(out);
	return true;
}

static bool
commit_run(struct output *out, struct error *error)
{
	write_close_mark(out);
	return output_commit(out, error) || fail_at(error, "cannot write a temporary file");
}

static void
drop_runs(struct runs *runs, size_t first)
{
	while (runs->list.len > first) {
		const struct run *run = &runs->list.items[--runs->list.len];

		if (!run->path)
			close(run->fd);
	}
}

/* Replaces the newest FAN_IN runs by their merge. */
static bool
merge_newest(struct runs *runs, struct error *error)
{
	size_t first = runs->list.len - FAN_IN;
	struct output out = {0};

	if (!runs_begin(runs, &out, error) || !merge_range(runs, first, FAN_IN, &out, error)) {
		output_discard(&out);
		return false;
	}

	struct run merged = runs->list.items[--runs->list.len];

	merged.level = runs->list.items[first].level + 1;
	drop_runs(runs, first);
	*ARRAY_PUSH(runs->list) = merged;
	return commit_run(&out, error);
}

/* Merging only runs of one level reads each record a logarithmic number of times. */
static bool
consolidate(struct runs *runs, struct error *error)
{
	while (runs->list.len >= FAN_IN && runs->list.items[runs->list.len - FAN_IN].level ==
					       runs->list.items[runs->list.len - 1].level)
		if (!merge_newest(runs, error))
			return false;
	return true;
}

bool
runs_end(struct runs *runs, struct output *out, struct error *error)
{
	return commit_run(out, error) && consolidate(runs, error);
}

bool
runs_add_path(struct runs *runs, char *path, /* NOLINT(readability-non-const-parameter): kept */
	      struct error *error)
{
	/* First, so that FAN_IN streams need no temporary file. */
	if (!consolidate(runs, error))
		return false;
	*ARRAY_PUSH(runs->list) = (struct run){.path = path};
	return true;
}

bool
runs_scan(const struct runs *runs, struct sink sink, struct error *error)
{
	for (size_t i = 0; i < runs->list.len && !failed(error); i++) {
		struct run_reader input = {0};

		if (run_reader_open(&input, runs, &runs->list.items[i], error))
			for (struct record *record; (record = reader_next(&input.reader));)
				sink_emit(sink, record);
		run_reader_close(&input);
	}
	return !failed(error);
}

bool
runs_finish(struct runs *runs, struct error *error)
{
	while (runs->list.len > FAN_IN)
		if (!merge_newest(runs, error))
			return false;
	return merge_range(runs, 0, runs->list.len, NULL, error);
}

void
runs_free(struct runs *runs)
{
	drop_runs(runs, 0);
	free(runs->list.items);
}
