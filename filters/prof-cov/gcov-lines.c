/*
 * Counts the lines of .gcno files, and writes them. Threads first take an object each, and add
 * its lines to those of its sources, since a header is in many objects. Then they take a source
 * each.
 */
#include <stdatomic.h>

#include "base/cpu.h"
#include "base/sort.h"
#include "job.h"
#include "namesakes.h"
#include "stream/name.h"

struct source_lines {
	struct span path; /* as the stream spells it */
	struct cov_lines lines;
	size_t summed; /* how many lines there were when they were last summed */
	const struct source_claim *claims;
};

/* The working memory of one thread. The padding keeps two threads out of one cache line. */
struct worker {
	struct gcov_reader reader;
	struct line_record_maker line_maker;
	char padding[CACHE_LINE];
};

struct counting {
	struct gcov_objects *objects;
	struct worker *workers;
	atomic_size_t next; /* the next object for a thread to take */

	pthread_mutex_t lock; /* guards what follows */
	ARRAY(void *) sources;
	struct map by_path, names;
	struct arena arena;
	struct error *error;
};

/* Returns a lasting copy of a function's name. An inline function's is copied only once. */
static struct span
keep_name(struct counting *counting, struct span name)
{
	struct span *kept = map_get_text(&counting->names, name);

	if (!kept) {
		kept = arena_alloc(&counting->arena, sizeof *kept);
		*kept = arena_span(&counting->arena, name);
		map_put_text(&counting->names, kept);
	}
	return *kept;
}

static void
add_source(struct counting *counting, const char *object, struct unit_source *from)
{
	const struct span path = name_spell(&counting->arena, from->path);
	struct source_lines *source = map_get_text(&counting->by_path, path);
	struct cov_lines *more = &from->lines;
	const bool is_new = !source;

	for (size_t i = 0; i < more->entries.len; i++)
		more->entries.items[i].name = keep_name(counting, more->entries.items[i].name);
	if (is_new) {
		source = *ARRAY_PUSH(counting->sources) =
		    arena_alloc(&counting->arena, sizeof *source);
		*source = (struct source_lines){.path = arena_span(&counting->arena, path)};
		map_put_text(&counting->by_path, source);
	}
	if (from->is_guessed)
		claim_source(&source->claims, object, from, &counting->arena, counting->error);
	source->summed = MAX(source->summed, more->lines.len);
	if (is_new) {
		source->lines = *more;
		source->lines.keeps_uncounted = true;
		*more = (struct cov_lines){0};
	} else {
		append_lines(&source->lines, more);
	}
	/* Summing now and then keeps the memory for a header in proportion to its size. */
	if (source->lines.lines.len > 4 * source->summed) {
		cov_lines_finish(&source->lines);
		source->summed = source->lines.lines.len;
	}
}

static void
count_objects(void *context, unsigned thread)
{
	struct counting *counting = context;
	struct gcov_reader *own = &counting->workers[thread].reader;

	for (size_t next; (next = counting->next++) < counting->objects->list.len;) {
		struct gcov_object *object = &counting->objects->list.items[next];
		struct error error = {0};

		if (object->problem || object->is_lost)
			continue;
		if (!gcov_object_count(own, counting->objects, object, object->counted, &error)) {
			object->problem = xstrdup(error.text);
			continue;
		}
		object->has_negative_counts = own->unit.has_negative_counts;
		object->lacks_arcs = own->unit.lacks_arcs;
		pthread_mutex_lock(&counting->lock);
		for (size_t i = 0; i < own->unit.sources.len; i++)
			add_source(counting, object->path, own->unit.sources.items[i]);
		pthread_mutex_unlock(&counting->lock);
	}
}

static void
report_findings(struct job *job)
{
	struct recurring without_arcs = {.what = "objects without counts of lines"};
	const char *first_negative = NULL;
	size_t usable = 0;

	for (size_t i = 0; i < job->gcov.list.len; i++) {
		const struct gcov_object *object = &job->gcov.list.items[i];

		if (object->problem)
			job_reject(job, object->path, object->problem);
		if (object->has_negative_counts && !first_negative)
			first_negative = object->path;
		if (object->lacks_arcs)
			job_warn(job, &without_arcs,
				 "%s: it has no counts of lines, so only its conditions are "
				 "reported, as branches; compile with --coverage to get them",
				 object->path);
		usable += !object->problem && !object->is_lost;
	}
	recurring_finish(&without_arcs);
	if (first_negative)
		warn("%s: a negative count is taken as 0; " ADVICE_ON_RACES, first_negative);
	if (!usable && !job->index.nobjects && job->failure_mode != FAIL_NEVER)
		error_set(&job->filter.error, "none of the objects can be used");
}

static void
print_source(void *context, struct ordered_part *part)
{
	const struct counting *counting = context;
	struct source_lines *source = counting->sources.items[part->number];

	print_lines(part, &counting->workers[part->thread].line_maker, source->path,
		    &source->lines);
	cov_lines_free(&source->lines);
}

void
job_write_gcov_lines(struct job *job)
{
	const unsigned threads = (unsigned)MIN(thread_limit(), job->gcov.list.len);
	struct counting counting = {&job->gcov, .error = &job->filter.error,
				    .workers = xcalloc(threads, sizeof *counting.workers)};
	struct error *error = &job->filter.error;

	for (unsigned i = 0; i < threads; i++)
		counting.workers[i].reader.unit =
		    (struct gcov_unit){.compilation_dir = job->index.tables.compilation_dir,
				       .omits_throws = job->gcov.omits_throws};
	pthread_mutex_init(&counting.lock, NULL);
	run_on_threads(threads, count_objects, &counting);
	report_findings(job);
	if (!failed(error) && counting.sources.len) {
		sort_by_text(counting.sources.items, counting.sources.len);
		write_in_order(&job->filter.out, counting.sources.len, threads, print_source,
			       &counting);
	}
	for (size_t i = 0; i < counting.sources.len; i++)
		cov_lines_free(&((struct source_lines *)counting.sources.items[i])->lines);
	for (unsigned i = 0; i < threads; i++) {
		source_free(&counting.workers[i].reader.file);
		gcov_unit_free(&counting.workers[i].reader.unit);
		line_record_maker_free(&counting.workers[i].line_maker);
	}
	pthread_mutex_destroy(&counting.lock);
	free(counting.workers);
	free(counting.sources.items);
	map_free(&counting.by_path);
	map_free(&counting.names);
	arena_free(&counting.arena);
}
