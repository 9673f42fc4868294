#include "job.h"

#include <inttypes.h>

#include "base/cpu.h"
#include "classify.h"
#include "io/progress.h"
#include "profile/scale.h"
#include "program/input-facts.h"
#include "registry/registry.h"
#include "stream/name.h"

/* Receives the records and trees of one input, applies its weight, and passes them on. */
struct input_sink {
	struct job *job;
	uint64_t weight;
	struct sink sink;
	struct tree_sink trees;
	bool has_functions;
	struct input_facts facts; /* for --info */
};

static void
emit_weighted(void *context, struct record *record)
{
	struct input_sink *p = context;

	/* The #source comments of an input that is a stream would hide the input's own name. */
	if (p->job->batch.is_by_input && comment_is(record, "source", &(struct span){0}))
		return;
	if (p->weight > 1) {
		bool fits = record_scale(record, (struct ratio){p->weight, 1});

		fits &= record_order_as_sum(record);
		if (!fits)
			batch_output_warn_of_overflow(&p->job->batch.output, record);
	}
	p->has_functions |= record->type.kind != KIND_COMMENT && record->type.kind != KIND_FORMAT;
	sink_emit(p->sink, record);
}

static void
take_weighted(void *context, struct type type, struct frame *root)
{
	struct input_sink *p = context;

	for (struct walk w = walk_from(p->weight > 1 ? root : NULL); w.frame; walk_step(&w))
		if (!w.leaving && !frame_multiply(w.frame, p->weight))
			batch_output_warn_of_overflow(
			    &p->job->batch.output,
			    &(struct record){.name = root->name, .type = type});
	p->has_functions = true;
	p->trees.take(p->trees.context, type, root);
}

static void
note_type(void *context, struct record *record)
{
	input_facts_add(&((struct input_sink *)context)->facts, record, &(struct error){0});
}

static void
print_info(const struct input_sink *p, const char *path, const char *format, uint64_t version)
{
	struct buf *out = &p->job->filter.out.buf;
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
	write_line(&p->job->filter.out,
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
				.is_one_of_several = job->inputs.files.len > 1 && !job->info,
				.allow_empty = job->allow_empty,
				.empty_advice = "; --allow-empty accepts that"};
	const struct format *format = import_open(&import, input->path);
	const uint64_t salvaged = job->salvaged.count;

	if (!format)
		return !failed(error) || classify_unrecognized(families_of_word(job->kind), error);
	if (!check_kind(job, format, error))
		return classify_unrecognized(families_of_word(job->kind), error);
	if (p->trees.take)
		import.trees = (struct tree_sink){p->trees.names, take_weighted, p};
	if (!import_read(&import, format))
		return classify_damage(format, error);
	if (job->info)
		print_info(p, input->path, format->name, import.version);
	else if (job->salvaged.count > salvaged && !p->has_functions)
		return fail(error, "nothing could be salvaged");
	return true;
}

static void
skip_input(void *context, const char *path, const struct error *error)
{
	struct job *job = context;

	*ARRAY_PUSH(job->skipped) = (struct skipped){
	    path, arena_string(&job->inputs.arena, span_of(error->text)), error->problem,
	    arena_string(&job->inputs.arena, span_of(error->details))};
}

static void
read_input(void *context, const struct input *input, struct sink sink, struct tree_sink trees)
{
	struct job *job = context;
	struct output held = {0};
	struct batch_output waiting = {.out = &held};
	struct input_sink p = {job, input->weight, .sink = {batch_output_emit, &waiting}};
	struct error error = {0};

	if (!job->batch.holds_back && !job->info) {
		p.sink = sink;
		p.trees = trees;
	}
	if (!job->info)
		batch_output_begin(&job->batch.output, input_name(input->path), false);
	if (read_source(job, input, &p, &error)) {
		output_write(&job->filter.out, buf_view(&held.buf));
		job->batch.output.records += waiting.records;
	} else if (job->failure_mode == FAIL_SALVAGE && p.has_functions) {
		warn_recurring(&job->salvaged, "%s: %s; the rest is left out",
			       input_name(input->path), error.text);
	} else {
		skip_input(job, input->path, &error);
	}
	progress_count_file();
	buf_free(&p.facts.build_ids);
	output_discard(&held);
	source_close(&job->source);
}

/* Gives the batch the inputs that it has not had, but for those that are passed over. */
static void
add_new_inputs(struct job *job, bool expects_more)
{
	struct input *inputs = job->inputs.files.items;
	const size_t first = job->batch.inputs;
	size_t count = first;

	for (size_t i = first; i < job->inputs.files.len; i++)
		if (!input_is_passed_over(&inputs[i]))
			inputs[count++] = inputs[i];
	job->inputs.files.len = count;
	job->reading.is_one_of_many = count > 1 || expects_more;
	progress_expect_files(count);
	batch_add(&job->batch, count ? inputs + first : NULL, count - first, expects_more);
}

static void
add_inputs_so_far(void *job)
{
	add_new_inputs(job, true);
}

bool
job_read_all(struct job *job, struct operands operands)
{
	struct batch *batch = &job->batch;
	const char *notes = job->reading.gcno_directory;
	struct stat status;

	if (notes && (stat(notes, &status) != 0 || !S_ISDIR(status.st_mode)))
		return fail(&job->filter.error, "--gcno: %s is not a directory", notes);
	batch->reading = &job->reading;
	batch->threads = thread_limit();
	batch->families = job->reading.each || job->info ? 0 : families_of_word(job->kind);
	batch->read = read_input;
	batch->skip = skip_input;
	batch->context = job;
	batch_start(batch, &job->filter.frames);
	job->inputs.on_pause = (struct list_pause){add_inputs_so_far, job};

	const bool are_found = inputs_gather(&job->inputs, operands, &job->filter.error);

	if (are_found)
		add_new_inputs(job, false);
	source_free(&job->source); /* the next stage needs the memory while the sums are written */
	batch_finish(batch);
	return are_found;
}
