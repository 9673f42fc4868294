#include "job.h"

#include <inttypes.h>

#include "classify.h"
#include "filter/input-facts.h"
#include "io/progress.h"
#include "profile/scale.h"
#include "registry/registry.h"
#include "stream/name.h"

/* Receives the records of one input, applies its weight, and passes them on. */
struct input_sink {
	struct job *job;
	uint64_t weight;
	struct record_output *record_output;
	uint64_t records;
	struct input_facts facts; /* for --info */
};

static void
emit_weighted(void *context, struct record *record)
{
	struct input_sink *p = context;

	/* The #source comments of an input that is a stream would hide the input's own name. */
	if (p->job->is_by_input && comment_is(record, "source", &(struct span){0}))
		return;
	if (p->weight > 1) {
		bool fits = record_scale(record, (struct ratio){p->weight, 1});

		fits &= record_order_as_sum(record);
		if (!fits)
			warn_recurring(&p->job->record_output.overflows, "%s: %.*s: %s",
				       p->job->source.name, SPAN_BRIEF(record->name),
				       overflow_words(record));
	}
	p->records += record->type.kind != KIND_COMMENT && record->type.kind != KIND_FORMAT;
	record_output_emit(p->record_output, record);
}

static void
note_type(void *context, struct record *record)
{
	input_facts_add(&((struct input_sink *)context)->facts, record, &(struct error){0});
}

static void
print_info(const struct input_sink *p, const char *path, const char *format, uint64_t version)
{
	struct buf *out = &p->record_output->out->buf;
	const char *separator = "";

	name_encode(out, span_of(path));
	buf_printf(out, version ? "\t%s\t%" PRIu64 "\t" : "\t%s\t-\t", format, version);
	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++) {
		if (p->facts.mix.types[family].kind != KIND_COMMENT) {
			buf_printf(out, "%s%s", separator,
				   type_name(p->facts.mix.types[family]).text);
			separator = ",";
		}
	}
	buf_printf(out, "%s\t%" PRIu64 "\t", *separator ? "" : "-", p->job->source.bytes_read);
	write_line(p->record_output->out,
		   p->facts.build_ids.len ? buf_view(&p->facts.build_ids) : SPAN("-"));
}

/* Checks a format against --kind. Heap profiles pass as instr, since one file may hold both. */
static bool
check_kind(const struct job *job, const struct format *format, struct error *error)
{
	unsigned wanted = families_of_word(job->kind);

	if (wanted & FAMILY_BIT(FAMILY_INSTR))
		wanted |= family_schemas[FAMILY_INSTR].mixes_with;
	if (job->reading.heap.probes && format != &format_probes && like_llvm.messages)
		return fail_as(error, PROBLEM_NOT_AN_OBJECT,
			       "expected a program, found the format %s", format->name);
	return format->families & wanted ||
	       fail(error, "expected a profile of kind %s, found the format %s",
		    family_words[job->kind], format->name);
}

static bool
read_source(struct job *job, const struct input *input, struct input_sink *p, struct error *error)
{
	struct import import = {.source = &job->source,
				.path_below =
				    strcmp(input->path, "-") != 0 ? input_path_below(input) : NULL,
				.options = &job->reading,
				.sink = {job->info ? note_type : emit_weighted, p},
				.error = error,
				.salvaged = &job->salvaged,
				.heap_inputs = &job->heap_inputs,
				.is_one_of_several = job->inputs.files.len > 1,
				.allow_empty = job->allow_empty,
				.empty_advice = "; --allow-empty accepts that"};
	const struct format *format = import_open(&import, input->path);
	const uint64_t salvaged = job->salvaged.count;

	if (!format)
		return !failed(error) || classify_unrecognized(families_of_word(job->kind), error);
	if (!check_kind(job, format, error))
		return classify_unrecognized(families_of_word(job->kind), error);
	/* Trees bypass the sink, so they are for records that need no weight and no counting. */
	job->reading.sample.trees = p->weight == 1 && job->failure_mode != FAIL_SALVAGE
					? record_output_tree_taker(p->record_output)
					: (struct tree_taker){0};
	if (!import_read(&import, format))
		return classify_damage(format, error);
	if (job->info)
		print_info(p, input->path, format->name, import.version);
	else if (job->salvaged.count > salvaged && p->records == 0)
		return fail(error, "nothing could be salvaged");
	return true;
}

void
job_skip(struct job *job, const char *path, const struct error *error)
{
	*ARRAY_PUSH(job->skipped) = (struct skipped){
	    path, arena_string(&job->inputs.arena, span_of(error->text)), error->problem,
	    arena_string(&job->inputs.arena, span_of(error->details))};
}

void
job_read(struct job *job, const struct input *input)
{
	struct output held = {0};
	struct record_output waiting = {.out = &held};
	struct input_sink p = {job, input->weight,
			       .record_output =
				   job_holds_back(job) ? &waiting : &job->record_output};
	struct error error = {0};

	if (!job->info)
		record_output_begin(&job->record_output, input_name(input->path), false);
	if (read_source(job, input, &p, &error)) {
		output_write(&job->filter.out, buf_view(&held.buf));
		job->record_output.records += waiting.records;
	} else if (job->failure_mode == FAIL_SALVAGE && p.records) {
		warn_recurring(&job->salvaged, "%s: %s; the rest is left out",
			       input_name(input->path), error.text);
	} else {
		job_skip(job, input->path, &error);
	}
	progress_count_file();
	buf_free(&p.facts.build_ids);
	output_discard(&held);
	source_close(&job->source);
}
