#include "profile/runs.h"

#include <fcntl.h>
#include <unistd.h>

enum { FAN_IN = 12 };

struct head {
	const struct run *run;
	struct source source;
	struct reader reader;
	struct record *record; /* NULL at the end */
	struct buf identity;
};

static bool
head_open(struct head *head, const struct runs *runs, const struct run *run, struct error *error)
{
	head->run = run;
	if (run->path) {
		reader_init(&head->reader, &run->path, 1, runs->rules, error);
		return true;
	}
	reader_init_source(&head->reader, &head->source, (struct reader_rules){.strict = true},
			   error);
	return source_open_fd(&head->source, fcntl(run->fd, F_DUPFD_CLOEXEC, 3), temp_directory(),
			      error) ||
	       fail_at(error, "%s", temp_directory());
}

static void
head_close(struct head *head)
{
	reader_free(&head->reader);
	source_free(&head->source);
	buf_free(&head->identity);
}

/* Reads the next record, which must not sort before floor. */
static bool
head_advance(struct head *head, const struct run_visitor *visitor, struct span floor)
{
	struct error *error = head->reader.error;

	do
		head->record = reader_next(&head->reader);
	while (head->record && head->record->type.kind == KIND_COMMENT);
	if (!head->record)
		return !failed(error);
	if (head->run->path &&
	    !visitor->check(visitor->context, head->record, head->run->path, error))
		return reader_blame(&head->reader);
	head->identity.len = 0;
	put_identity(&head->identity, head->record);
	if (span_compare(buf_view(&head->identity), floor) >= 0)
		return true;
	error_set(error, "out of order: -m takes only what prof-merge wrote");
	return reader_blame(&head->reader);
}

/* The heads that have a record, least first; of equals, the older run. */
struct queue {
	struct head *heads[FAN_IN];
	size_t len;
};

static void
enqueue(struct queue *queue, struct head *head)
{
	size_t at = queue->len;

	if (!head->record)
		return;
	for (queue->len++; at > 0; at--) {
		struct head *before = queue->heads[at - 1];
		int order = span_compare(buf_view(&before->identity), buf_view(&head->identity));

		if (order < 0 || (order == 0 && before < head))
			break;
		queue->heads[at] = before;
	}
	queue->heads[at] = head;
}

static bool
merge_group(struct queue *queue, const struct run_visitor *visitor, struct span identity)
{
	while (queue->len && span_equal(buf_view(&queue->heads[0]->identity), identity)) {
		struct head *head = queue->heads[0];

		memmove(queue->heads, queue->heads + 1, --queue->len * sizeof *queue->heads);
		visitor->add(visitor->context, head->record, head->run->path);
		if (!head_advance(head, visitor, identity))
			return false;
		enqueue(queue, head);
	}
	return true;
}

/* Merges count runs from first on, at most FAN_IN. */
static bool
merge_range(const struct runs *runs, size_t first, size_t count, struct output *out,
	    struct error *error)
{
	const struct run_visitor *visitor = &runs->visitor;
	struct head *heads = xcalloc(count, sizeof *heads);
	struct queue queue = {0};
	struct buf identity = {0};
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++) {
		ok = head_open(&heads[i], runs, &runs->list.items[first + i], error) &&
		     head_advance(&heads[i], visitor, SPAN(""));
		enqueue(&queue, &heads[i]);
	}
	while (ok && queue.len) {
		identity.len = 0;
		buf_put(&identity, buf_view(&queue.heads[0]->identity));
		ok = merge_group(&queue, visitor, buf_view(&identity)) &&
		     visitor->end_group(visitor->context, out, error);
	}
	for (size_t i = 0; i < count; i++)
		head_close(&heads[i]);
	free(heads);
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
		struct head head = {0};

		if (head_open(&head, runs, &runs->list.items[i], error))
			for (struct record *record; (record = reader_next(&head.reader));)
				sink_emit(sink, record);
		head_close(&head);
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
