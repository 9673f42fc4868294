/* Decodes the functions and writes their records. Threads take a source file or a batch each. */
#include "base/cpu.h"
#include "coverage/decision-field.h"
#include "coverage/function-record.h"
#include "formats/covmap/by-source.h"
#include "job.h"
#include "stream/name.h"

enum { FUNCTIONS_PER_PART = 256 };

/* The working memory of one thread. The padding keeps two threads out of one cache line. */
struct worker {
	struct source_decoder decoder;
	struct cov_segments segments;
	struct cov_lines lines, version_lines;
	struct buf path;
	struct line_record_maker line_maker;
	struct function_record_maker function_maker;
	struct input_counter input_counter;
	char padding[CACHE_LINE];
};

struct writing {
	const struct covmap_plan *plan;
	struct covmap_sources sources;
	const struct input_counters *by_input; /* or NULL */
	struct worker *workers;
};

void
append_lines(struct cov_lines *lines, const struct cov_lines *more)
{
	for (size_t i = 0; i < more->lines.len; i++)
		*ARRAY_PUSH(lines->lines) = more->lines.items[i];
	for (size_t i = 0; i < more->outcomes.len; i++)
		*ARRAY_PUSH(lines->outcomes) = more->outcomes.items[i];
	for (size_t i = 0; i < more->entries.len; i++)
		*ARRAY_PUSH(lines->entries) = more->entries.items[i];
	for (size_t i = 0; i < more->inputs.len; i++)
		*ARRAY_PUSH(lines->inputs) = more->inputs.items[i];
	for (size_t i = 0; i < more->conditions.len; i++) {
		struct cov_field field = more->conditions.items[i];

		if (field.text.len)
			field.text = arena_span(&lines->texts, field.text);
		*ARRAY_PUSH(lines->conditions) = field;
	}
}

void
print_lines(struct ordered_part *part, struct line_record_maker *maker, struct span path,
	    struct cov_lines *lines)
{
	struct cov_line_pass pass = {.lines = lines};

	cov_lines_finish(lines);
	for (const struct record *record; (record = line_record_next(maker, path, &pass));) {
		record_print(&part->buf, record);
		ordered_drain(part);
	}
}

static void
count_version(const struct writing *writing, struct worker *worker, size_t source, uint32_t version,
	      struct cov_lines *lines)
{
	const struct cov_file file =
	    covmap_source_decode(&writing->sources, source, version, &worker->decoder);

	cov_lines_clear(lines);
	cov_lines_add_file(lines, &file, &worker->segments);
	cov_lines_add_decisions(lines, &file);
	if (writing->by_input)
		count_by_input(&worker->input_counter, writing->by_input, file.source, version,
			       &worker->segments, lines);
}

static void
make_lines(void *context, struct ordered_part *part)
{
	const struct writing *writing = context;
	const struct planned_source *source = &writing->sources.items[part->number];
	struct worker *worker = &writing->workers[part->thread];

	count_version(writing, worker, part->number, 0, &worker->lines);
	for (uint32_t version = 1; version <= source->last_version; version++) {
		count_version(writing, worker, part->number, version, &worker->version_lines);
		append_lines(&worker->lines, &worker->version_lines);
	}
	worker->path.len = 0;
	name_encode(&worker->path, source->source->path);
	print_lines(part, &worker->line_maker, buf_view(&worker->path), &worker->lines);
}

static void
make_functions(void *context, struct ordered_part *part)
{
	const struct writing *writing = context;
	const struct covmap_plan *plan = writing->plan;
	struct worker *worker = &writing->workers[part->thread];
	struct map_decoder *decoder = &worker->decoder.decoder;
	const size_t first = part->number * FUNCTIONS_PER_PART;

	for (size_t i = first; i < MIN(first + FUNCTIONS_PER_PART, plan->chosen.len); i++) {
		struct cov_function function;

		arena_reset(&decoder->arena);
		if (covmap_plan_decode(plan, plan->chosen.items[i], decoder, &function))
			record_print(&part->buf,
				     function_record_make(&worker->function_maker, &function));
		ordered_drain(part);
	}
}

/* The release that made the profile decides which version of llvm-cov's JSON is written. */
static void
write_format(struct job *job, bool is_single_byte)
{
	struct record format = fact_record(KIND_FORMAT, SPAN(""));
	struct field release = {.tag = TAG_LLVM, .value = job->llvm};

	format.described = (struct type){KIND_FUNCTION, is_single_byte ? SUFFIX_BYTE : 0};
	format.fields = &release;
	format.nfields = 1;
	write_record(&job->filter.out, &format);
}

void
job_write(struct job *job, const struct covmap_plan *plan)
{
	const unsigned threads = thread_limit();
	struct writing writing = {plan, .workers = xcalloc(threads, sizeof *writing.workers)};
	struct output *out = &job->filter.out;

	for (unsigned i = 0; i < threads; i++)
		writing.workers[i].segments.sums_wrap = like_llvm.wraps_counts;
	if (job->separate_profiles) {
		input_counters_finish(&job->by_input, plan);
		writing.by_input = &job->by_input;
	}
	if (job->writes_functions) {
		write_format(job, plan->counters->is_single_byte);
		write_in_order(out, plan->chosen.len / FUNCTIONS_PER_PART + 1, threads,
			       make_functions, &writing);
	} else {
		covmap_sources_make(&writing.sources, plan, threads);
		write_in_order(out, writing.sources.len, threads, make_lines, &writing);
	}
	covmap_sources_free(&writing.sources);
	for (struct worker *worker = writing.workers; worker < writing.workers + threads;
	     worker++) {
		source_decoder_free(&worker->decoder);
		cov_segments_free(&worker->segments);
		input_counter_free(&worker->input_counter);
		cov_lines_free(&worker->lines);
		cov_lines_free(&worker->version_lines);
		buf_free(&worker->path);
		line_record_maker_free(&worker->line_maker);
		function_record_maker_free(&worker->function_maker);
	}
	free(writing.workers);
}
