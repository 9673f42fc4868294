/* Names the frames of call stacks, and writes them as contexts, which make a flame graph. */
#include "base/bounds.h"
#include "io/file-path.h"
#include "job.h"
#include "places.h"
#include "profile/mix.h"
#include "samples/emit.h"
#include "stream/address.h"

struct stack_namer {
	struct job *job;
	ARRAY(struct caller) frames; /* of one stack, innermost first */
	struct places places;
	struct buf name;
};

/* Code that has no symbol is named after its module, as in [libc.so.6]. */
static void
push_module(struct stack_namer *n, struct span module)
{
	const bool has_brackets = span_starts(module, SPAN("["));

	n->name.len = 0;
	buf_puts(&n->name, has_brackets ? "" : "[");
	buf_put(&n->name, path_last_part(module));
	buf_puts(&n->name, has_brackets ? "" : "]");
	if (span_starts(module, SPAN(MODULE_KERNEL)))
		n->name.len = strlen(MODULE_KERNEL);

	struct pooled_name *name =
	    pooled_name_of(name_pool_add(&n->job->catalog.names, buf_view(&n->name)));

	if (!n->frames.len || n->frames.items[n->frames.len - 1].name != name)
		*ARRAY_PUSH(n->frames) = (struct caller){0, name};
}

static void
push_frame(struct stack_namer *n, const struct stack_frame *frame)
{
	const struct recorded_module *recorded =
	    job_find_module(n->job, frame->module, frame->build_id);
	/* A return address may already be on the next line, or in the next function. */
	const uint64_t offset = frame->offset - (n->frames.len != 0);
	const uint64_t address = recorded->module ? link_address(recorded, offset) : ELSEWHERE;
	struct function *function = module_function_at(recorded->module, address);

	if (!function) {
		push_module(n, frame->module);
		return;
	}
	places_look_up(&n->places, recorded->module,
		       (struct site){function, function_index_of(function, address)});
	if (!n->places.frames.len)
		*ARRAY_PUSH(n->frames) = (struct caller){0, pooled_name_of(function->name)};
	for (size_t i = n->places.frames.len; i--;) {
		const struct inlined_place *inlined = &n->places.frames.items[i];

		*ARRAY_PUSH(n->frames) =
		    (struct caller){inlined->place, pooled_name_of(inlined->name)};
	}
}

static void
add_stack(struct stack_namer *n, struct trees *trees, const struct record *record)
{
	n->frames.len = 0;
	for (struct stack_frame frame = stack_start(record); stack_next(&frame);)
		push_frame(n, &frame);
	if (!n->frames.len)
		return;

	const struct caller leaf = n->frames.items[0];
	struct callers callers = {n->frames.items + 1, MIN(n->frames.len, LIMIT_NESTING) - 1};
	struct frame *root = trees_find(trees, leaf.name->text, callers, 0);
	struct sample sample = {leaf.place, record->heat};

	if (!root) {
		callers.items =
		    arena_copy(&trees->arena, callers.items, callers.len * sizeof *callers.items);
		root = trees_root(trees, leaf.name->text, callers, 0);
	}
	trees_add_count(trees, &root->total, record->heat);
	frame_add_body(trees, root, &(struct frame){.samples = &sample, .nsamples = 1});
}

void
job_write_stacks(struct job *job)
{
	struct stack_namer namer = {.job = job};
	struct trees trees = {.type.kind = KIND_CONTEXT};
	uint64_t stacks = 0, samples = 0;

	for (size_t i = 0; i < job->input.records.len; i++) {
		const struct record *record = job->input.records.items[i];

		if (job_uses(job, record, KIND_IP)) {
			samples = saturating_add(samples, record->heat);
		} else if (job_uses(job, record, KIND_STACK) && record->heat) {
			stacks = saturating_add(stacks, record->heat);
			add_stack(&namer, &trees, record);
		}
	}
	for (size_t i = 0; !stacks && i < job->input.records.len; i++)
		if (job_uses(job, job->input.records.items[i], KIND_IP))
			add_stack(&namer, &trees, job->input.records.items[i]);

	/* A sum may hold recordings with and without -g. */
	if (stacks && samples > stacks)
		add_stack(&namer, &trees,
			  &(struct record){.name = SPAN("[no-call-stack]"),
					   .key = SPAN("0"),
					   .heat = samples - stacks});
	if (!trees.roots.len)
		error_set(&job->filter.error, "--stacks: expected samples, found only ranges");
	else if (!stacks)
		warn("the recording has no call stacks, so only inlined calls show; perf record -g "
		     "adds them");
	trees_settle(&trees);
	write_record(&job->filter.out, format_with_flag(&trees.arena, NULL, trees.type, FLAG_TIME));
	trees_write(&trees, &job->filter.frames);
	trees_free(&trees);
	places_free(&namer.places);
	free(namer.frames.items);
	buf_free(&namer.name);
}
