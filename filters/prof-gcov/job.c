/*
 * Threads take an operand each. JSON is for one object alone, and so are the listings of llvm-cov,
 * so those are written at once. GCC's listings add up all the objects, so they wait until the end,
 * when the threads take a source each. All printing and writing is done in turn, in gcov's order.
 *
 * The messages on standard error keep gcov's words, because lcov and gcovr search for them.
 */
#include "job.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/diag.h"
#include "base/turns.h"
#include "codec/deflate.h"
#include "io/descriptor.h"
#include "paths.h"
#include "report.h"
#include "version.h"

/* The memory of one thread. */
struct worker {
	struct loader loader;
	bool holds_objects; /* of the sum, so its arena must last */
	struct source text;
	struct buf console, name, contents, compressed;
};

struct job {
	const struct request *request;
	struct object *objects;
	struct worker *workers;
	struct arena arena;

	/* These change only in a turn. */
	struct report sum;
	struct style style; /* of the latest object that could be read */
	struct totals totals;
	enum status status;
	bool lacks_notes, has_warned_of_names;
};

static void
print(struct span text)
{
	const int problem = write_whole(STDOUT_FILENO, text);

	if (problem)
		die("standard output: %s", strerror(problem));
}

static void
print_console(struct worker *worker)
{
	print(buf_view(&worker->console));
	worker->console.len = 0;
}

/*
 * Writes the file whose name the worker holds. It can always be made again, so it is written in
 * place, as gcov does: going by way of a temporary file would cost more than making it. An
 * old file is cut only afterwards, since ext4 flushes one that is emptied and then written.
 */
static void
write_file(struct job *job, struct worker *worker, struct span contents, bool is_announced)
{
	const char *name = buf_string(&worker->name);
	const int fd = open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	int problem = fd < 0 ? errno : write_whole(fd, contents);

	if (!problem && ftruncate(fd, (off_t)contents.len) != 0 && errno != EINVAL)
		problem = errno;
	if (fd >= 0 && close(fd) != 0 && !problem)
		problem = errno;
	if (problem) {
		complain("could not %s output file '%s': %s", fd < 0 ? "open" : "write", name,
			 strerror(problem));
		if (fd >= 0)
			unlink(name);
		job->status = STATUS_UNWRITABLE;
	} else if (is_announced) {
		buf_printf(&worker->console, "Creating '%s'\n", name);
	}
}

/* Reads a source as it is stored. Its text is empty if that fails. */
static bool
read_source(struct source *text, const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct error ignored = {0};

	source_close(text);
	if (fd >= 0 && source_open_fd(text, fd, path, &ignored) && S_ISREG(text->status.st_mode) &&
	    source_slurp(text, &ignored))
		return true;
	text->bytes = SPAN("");
	return false;
}

static void
write_listing(struct job *job, const struct report *report, const struct gcov_source *source,
	      struct turn *turn)
{
	struct worker *worker = &job->workers[turn->thread];
	const bool is_read = read_source(&worker->text, source->path.ptr);
	const bool is_newer = is_read && !report->style.is_llvm &&
			      worker->text.status.st_mtime > source->oldest_notes;

	worker->contents.len = 0;
	listing_put(&worker->contents, report, source, worker->text.bytes, is_newer);
	turn_await(turn);
	if (!is_read)
		inform("Cannot open source file %s", source->path.ptr);
	if (is_newer)
		warn("%s: source file is newer than notes file", source->path.ptr);
	if (job->request->to_stdout)
		print(buf_view(&worker->contents));
	else
		write_file(job, worker, buf_view(&worker->contents), true);
}

/* Prints a source's summary, and writes its listing if there are listings. */
static void
report_source(struct job *job, const struct report *report, const struct gcov_source *source,
	      struct turn *turn)
{
	const struct request *request = job->request;
	const struct style style = report->style;
	const bool lists = request->output == OUTPUT_LISTINGS && !request->no_output;
	struct worker *worker = &job->workers[turn->thread];

	if (!report_shows(report, source))
		return;
	if (!request->to_stdout)
		summary_put_source(&worker->console, report, source);
	worker->name.len = 0;
	put_listing_name(&worker->name, request, style, report->operand,
			 style.is_llvm ? source->path : source->shown);
	if (lists && (source->totals.lines || style.is_llvm)) {
		write_listing(job, report, source, turn);
	} else if (lists && !request->to_stdout) {
		turn_await(turn);
		unlink(buf_string(&worker->name));
		buf_printf(&worker->console, "Removing '%s'\n", worker->name.data);
	}
	if (!request->to_stdout &&
	    (style.is_llvm || lists ||
	     (!request->no_output && (style.announces_json || !style.has_json))))
		buf_putc(&worker->console, '\n');
	turn_await(turn);
	print_console(worker);
	job->totals.lines += source->totals.lines;
	job->totals.lines_run += source->totals.lines_run;
}

/* Makes the one file of -i or -j, and its name. Returns its contents. */
static struct span
make_data_file(struct worker *worker, const struct report *report)
{
	worker->contents.len = worker->compressed.len = 0;
	if (!writes_json(report->request, report->style)) {
		intermediate_put(&worker->contents, report);
		return buf_view(&worker->contents);
	}
	json_put(&worker->contents, report);
	if (report->request->to_stdout) {
		buf_putc(&worker->contents, '\n');
		return buf_view(&worker->contents);
	}
	gzip_deflate_quickly(&worker->compressed, buf_view(&worker->contents));
	return buf_view(&worker->compressed);
}

static void
write_data_file(struct job *job, struct worker *worker, const struct report *report,
		struct span contents)
{
	const bool is_json = writes_json(job->request, report->style);

	worker->name.len = 0;
	put_data_file_name(&worker->name, job->request, report->style, report->operand);
	if (job->request->to_stdout)
		print(contents);
	else
		write_file(job, worker, contents, is_json && report->style.announces_json);
	print_console(worker);
}

/* A missing .gcno file does not tell its release, so job_run decides whether that fails. */
static void
report_problem(struct job *job, const struct object *object)
{
	const bool is_allowed =
	    object->status == STATUS_STALE && !object->style.fails_on_wrong_files;

	(is_allowed ? warn : complain)("%s", object->problem);
	if (object->status == STATUS_NO_NOTES)
		job->lacks_notes = true;
	else if (!is_allowed)
		job->status = object->status;
}

/* Waits for the object's turn, and says what there is to say of it. */
static void
announce(struct job *job, const struct object *object, struct turn *turn)
{
	struct worker *worker = &job->workers[turn->thread];

	turn_await(turn);
	if (job->request->progress) {
		buf_printf(&worker->console, "Processing file %zu out of %zu\n", turn->number + 1,
			   job->request->operands.count);
		print_console(worker);
	}
	if (object->status)
		report_problem(job, object);
	if (object->is_repeated) {
		inform("'%s' file is already processed", object->operand);
	} else if (!object->is_left_out) {
		job->style = object->style;
		if (object->is_empty)
			inform("%s: no functions found", object->notes_path);
		if (!object->has_data)
			inform("%s: cannot open data file, assuming not executed",
			       object->data_path);
		if (object->demangling_problem && !job->has_warned_of_names)
			warn("%s; names stay mangled", object->demangling_problem);
		job->has_warned_of_names |= object->demangling_problem != NULL;
	}
}

static void
report_alone(struct job *job, struct object *object, struct turn *turn)
{
	const bool has_data_file =
	    job->request->output != OUTPUT_LISTINGS && !job->request->no_output;
	struct worker *worker = &job->workers[turn->thread];
	struct report report = {.request = job->request};

	*ARRAY_PUSH(report.objects) = object;
	report_gather(&report, object->operand);

	const struct span contents = has_data_file ? make_data_file(worker, &report) : SPAN("");

	announce(job, object, turn);
	summary_put_functions(&worker->console, &report);
	print_console(worker);
	for (size_t i = 0; i < report.sources.len; i++)
		report_source(job, &report, report.sources.items[i], turn);
	if (has_data_file)
		write_data_file(job, worker, &report, contents);
	turn_pass(turn);
	report_free(&report);
}

static void
take_operand(void *context, struct turn *turn)
{
	struct job *job = context;
	struct worker *worker = &job->workers[turn->thread];
	struct object *object = &job->objects[turn->number];

	if (!worker->holds_objects)
		arena_reset(&worker->loader.arena);
	if (!object->is_repeated)
		object_load(object, &worker->loader);
	if (object->is_repeated || object->is_left_out) {
		announce(job, object, turn);
	} else if (job->request->output != OUTPUT_LISTINGS || object->style.is_llvm) {
		report_alone(job, object, turn);
	} else {
		announce(job, object, turn);
		*ARRAY_PUSH(job->sum.objects) = object;
		worker->holds_objects = true;
	}
}

static void
take_source(void *context, struct turn *turn)
{
	struct job *job = context;

	report_source(job, &job->sum, job->sum.sources.items[turn->number], turn);
}

static const char *
path_of(struct job *job, const char *given, struct buf *stem, const char *suffix)
{
	buf_puts(stem, suffix);

	const char *path = given ? given : arena_string(&job->arena, buf_view(stem));

	stem->len -= strlen(suffix);
	return path;
}

static void
name_objects(struct job *job)
{
	const struct request *request = job->request;
	struct map seen = {0};
	struct buf stem = {0};

	for (size_t i = 0; i < request->operands.count; i++, stem.len = 0) {
		struct object *object = &job->objects[i];

		object->operand = request->operands.words[i];
		put_object_stem(&stem, request, object->operand);
		object->notes_path = path_of(job, request->notes_path, &stem, ".gcno");
		object->data_path = path_of(job, request->data_path, &stem, ".gcda");

		const struct span key = span_of(object->data_path);

		object->is_repeated = map_get_text(&seen, key) != NULL;
		if (!object->is_repeated)
			map_put_text(&seen, arena_copy(&job->arena, &key, sizeof key));
	}
	map_free(&seen);
	buf_free(&stem);
}

static void
worker_free(struct worker *worker)
{
	loader_free(&worker->loader);
	source_free(&worker->text);
	buf_free(&worker->console);
	buf_free(&worker->name);
	buf_free(&worker->contents);
	buf_free(&worker->compressed);
}

int
job_run(const struct request *request)
{
	const unsigned threads = (unsigned)MIN(thread_limit(), request->operands.count);
	struct job job = {request, xcalloc(request->operands.count, sizeof *job.objects),
			  xcalloc(threads, sizeof *job.workers), .sum.request = request,
			  .style = style_of_name(options_invoked_as())};

	for (unsigned i = 0; i < threads; i++)
		job.workers[i].loader.request = request;
	name_objects(&job);
	run_in_turns(request->operands.count, threads, take_operand, &job);
	if (job.sum.objects.len) {
		report_gather(&job.sum, job.objects[request->operands.count - 1].operand);
		summary_put_functions(&job.workers->console, &job.sum);
		print_console(job.workers);
		run_in_turns(job.sum.sources.len, threads, take_source, &job);
	}
	if (job.style.has_total && !request->to_stdout)
		summary_put_lines(&job.workers->console, job.style, &job.totals);
	print_console(job.workers);
	report_free(&job.sum);
	for (unsigned i = 0; i < threads; i++)
		worker_free(&job.workers[i]);
	free(job.workers);
	free(job.objects);
	arena_free(&job.arena);
	if (!job.status && job.lacks_notes && job.style.fails_on_wrong_files)
		return STATUS_NO_NOTES;
	return (int)job.status;
}
