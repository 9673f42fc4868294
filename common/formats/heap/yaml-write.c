/* Writes a heap profile as YAML, laid out exactly as LLVM does. */
#include "formats/heap/yaml-write.h"

#include <inttypes.h>

#include "base/sort.h"
#include "formats/heap/memprof.h"
#include "formats/shared/format.h"
#include "formats/shared/yaml.h"
#include "heap/build.h"
#include "heap/summary.h"
#include "stream/name.h"

enum { WRAP_COLUMN = 80 };

struct yaml_writer {
	struct output *output;
	struct buf *out;
	bool with_names;
	struct span *frames; /* each frame's text, made when it is first needed */
	struct buf scratch;
	struct arena arena;
};

/* A collection in the flow style, { ... } or [ ... ], which is wrapped as it is written. */
struct flow {
	size_t line_start, indent;
	bool has_begun;
};

static struct flow
open_flow(struct buf *out, size_t line_start, const char *opener)
{
	const struct flow flow = {line_start, out->len - line_start + 2, false};

	buf_puts(out, opener);
	return flow;
}

static void
next_in_flow(struct buf *out, struct flow *flow)
{
	if (flow->has_begun)
		buf_puts(out, ", ");
	flow->has_begun = true;
	if (out->len - flow->line_start > WRAP_COLUMN) {
		buf_putc(out, '\n');
		flow->line_start = out->len;
		buf_fill(out, ' ', flow->indent);
	}
}

bool
yaml_can_name_function(struct span text)
{
	if (span_starts(text, SPAN("0x")) || span_starts(text, SPAN("0X")))
		return false;
	for (size_t i = 0; i < text.len; i++)
		if (!is_digit(text.ptr[i]))
			return true;
	return false;
}

static void
put_function(struct yaml_writer *w, struct buf *out, const struct heap_function *function)
{
	const struct span raw = name_raw(&w->scratch, function->name);

	if (w->with_names && yaml_can_name_function(raw) &&
	    heap_strip_function_name(raw).len == raw.len &&
	    span_find(raw, SPAN(",")) == SPAN_ABSENT)
		yaml_put_string(out, raw);
	else
		buf_printf(out, "0x%" PRIx64, function->id);
}

static struct span
frame_text(struct yaml_writer *w, const struct heap_frame *frame)
{
	struct buf line = {0};

	buf_puts(&line, "          - ");

	struct flow flow = open_flow(&line, 0, "{ ");

	next_in_flow(&line, &flow);
	buf_puts(&line, "Function: ");
	put_function(w, &line, frame->function);
	next_in_flow(&line, &flow);
	buf_printf(&line, "LineOffset: %" PRIu32, place_major(frame->place));
	next_in_flow(&line, &flow);
	buf_printf(&line, "Column: %" PRIu32, place_minor(frame->place));
	next_in_flow(&line, &flow);
	buf_printf(&line, "IsInlineFrame: %s }\n", frame->inlined ? "true" : "false");

	const struct span text = arena_span(&w->arena, buf_view(&line));

	buf_free(&line);
	return text;
}

static void
put_stack(struct yaml_writer *w, const struct heap_stack *stack)
{
	for (; stack; stack = stack->caller) {
		struct span *text = &w->frames[stack->frame->index];

		if (!text->len)
			*text = frame_text(w, stack->frame);
		buf_put(w->out, *text);
	}
}

static void
put_context(struct yaml_writer *w, const struct heap_context *context)
{
	buf_puts(w->out, "      - Callstack:\n");
	put_stack(w, context->stack);
	buf_puts(w->out, "        MemInfoBlock:\n");
	for (const struct block_field *f = block_fields; f < block_fields + BLOCK_FULL; f++)
		if (f->number < BLOCK_BRIEF || context->count > BLOCK_BRIEF)
			yaml_put_number_entry(w->out, "          ", f->name,
					      heap_number(context, f->number));
	output_drain(w->output);
}

static void
put_call(struct yaml_writer *w, const struct heap_call *call)
{
	buf_puts(w->out, "      - Frames:\n");
	put_stack(w, call->stack);
	if (call->callee_count) {
		const size_t line_start = w->out->len;

		yaml_put_key(w->out, "        ", "CalleeGuids");

		struct flow flow = open_flow(w->out, line_start, "[ ");

		for (size_t i = 0; i < call->callee_count; i++) {
			next_in_flow(w->out, &flow);
			put_function(w, w->out, call->callees[i]);
		}
		buf_puts(w->out, " ]\n");
	}
	output_drain(w->output);
}

static void
put_record(struct yaml_writer *w, const struct heap_function *function)
{
	yaml_put_key(w->out, "  - ", "GUID");
	put_function(w, w->out, function);
	buf_puts(w->out, function->contexts.len ? "\n    AllocSites:\n" : "\n");
	for (size_t i = 0; i < function->contexts.len; i++)
		put_context(w, &function->contexts.items[i]);
	if (function->calls.len)
		buf_puts(w->out, "    CallSites:\n");
	for (size_t i = 0; i < function->calls.len; i++)
		put_call(w, &function->calls.items[i]);
}

static void
put_datum(struct yaml_writer *w, const struct heap_datum *datum)
{
	if (name_is_hashed(datum->name))
		yaml_put_number_entry(w->out, "    - ", "Hash", name_id(datum->name));
	else
		yaml_put_string_entry(w->out, "    - ", "Symbol",
				      name_raw(&w->scratch, datum->name));
	yaml_put_number_entry(w->out, "      ", "AccessCount", datum->accesses);
	if (datum->location_count)
		buf_puts(w->out, "      Locations:\n");
	for (size_t i = 0; i < datum->location_count; i++) {
		const struct heap_location *at = &datum->locations[i];

		yaml_put_string_entry(w->out, "        - ", "FileName",
				      name_raw(&w->scratch, at->file));
		yaml_put_number_entry(w->out, "          ", "Line", at->line);
	}
}

static void
put_data(struct yaml_writer *w, const struct heap *heap)
{
	struct keyed *data = arena_array(&w->arena, heap->data.len, sizeof *data);

	for (size_t i = 0; i < heap->data.len; i++)
		data[i] = (struct keyed){~heap->data.items[i].accesses, &heap->data.items[i]};
	sort_keyed(data, heap->data.len);
	if (heap->data.len)
		buf_puts(w->out, "  SampledRecords:\n");
	for (size_t i = 0; i < heap->data.len; i++)
		put_datum(w, data[i].item);
}

static size_t
count_cold_strings(const struct heap *heap)
{
	size_t count = 0;

	for (size_t i = 0; i < heap->cold.len; i++)
		count += name_is_hashed(heap->cold.items[i]);
	return count;
}

/* Writes the cold symbols, sorted by their unescaped names. */
static void
put_cold_symbols(struct yaml_writer *w, const struct heap *heap)
{
	void **names = arena_array(&w->arena, heap->cold.len, sizeof *names);
	size_t count = 0;

	for (size_t i = 0; i < heap->cold.len; i++) {
		if (!name_is_hashed(heap->cold.items[i])) {
			struct span raw =
			    arena_span(&w->arena, name_raw(&w->scratch, heap->cold.items[i]));

			names[count++] = arena_copy(&w->arena, &raw, sizeof raw);
		}
	}
	sort_by_text(names, count);
	buf_puts(w->out, "  KnownColdSymbols:\n");
	for (size_t i = 0; i < count; i++) {
		buf_puts(w->out, "    - ");
		yaml_put_string(w->out, *(const struct span *)names[i]);
		buf_putc(w->out, '\n');
	}
}

static void
put_cold_strings(struct yaml_writer *w, const struct heap *heap)
{
	const size_t line_start = w->out->len;

	yaml_put_key(w->out, "  ", "KnownColdStrHashes");

	struct flow flow = open_flow(w->out, line_start, "[ ");

	for (size_t i = 0; i < heap->cold.len; i++) {
		if (name_is_hashed(heap->cold.items[i])) {
			next_in_flow(w->out, &flow);
			buf_decimal(w->out, name_id(heap->cold.items[i]));
		}
	}
	buf_puts(w->out, " ]\n");
}

void
yaml_put_summary(struct buf *out, const struct heap *heap, const uint64_t *figures)
{
	static const char *const labels[] = {"Total contexts",
					     "Total cold contexts",
					     "Total hot contexts",
					     "Maximum cold context total size",
					     "Maximum warm context total size",
					     "Maximum hot context total size"};
	_Static_assert(COUNT_OF(labels) == HEAP_FIGURES, "every figure needs a label");
	const size_t strings = count_cold_strings(heap);

	buf_puts(out, "---\n# MemProfSummary:\n");
	for (size_t i = 0; i < HEAP_FIGURES; i++)
		buf_printf(out, "#   %s: %" PRIu64 "\n", labels[i], figures[i]);
	if (heap->data.len || heap->cold.len)
		buf_printf(out,
			   "#   Num hot symbols and string literals: %zu\n"
			   "#   Num known cold symbols: %zu\n"
			   "#   Num known cold string literals: %zu\n",
			   heap->data.len, heap->cold.len - strings, strings);
}

void
yaml_put_heap(struct output *out, const struct heap *heap, bool with_names)
{
	struct yaml_writer w = {.output = out, .out = &out->buf, .with_names = with_names};
	const size_t strings = count_cold_strings(heap);

	w.frames = arena_array(&w.arena, heap->frames.len, sizeof *w.frames);
	buf_puts(w.out, heap->listed.len ? "---\nHeapProfileRecords:\n" : "---\n");
	for (size_t i = 0; i < heap->listed.len; i++)
		put_record(&w, heap->listed.items[i]);
	if (heap->data.len || heap->cold.len)
		buf_puts(w.out, "DataAccessProfiles:\n");
	else if (!heap->listed.len)
		buf_puts(w.out, "{}\n");
	put_data(&w, heap);
	if (heap->cold.len > strings)
		put_cold_symbols(&w, heap);
	if (strings)
		put_cold_strings(&w, heap);
	buf_puts(w.out, "...\n");
	buf_free(&w.scratch);
	arena_free(&w.arena);
}

/*
 * Fails on a variable whose name would not be read back. Unlike a function, it has no GUID to use
 * instead.
 */
static bool
check_variables(struct profile *profile, struct error *error)
{
	struct buf scratch = {0};

	for (size_t i = 0; i < profile->facts_end && !failed(error); i++) {
		const struct record *record = profile->records.items[i];
		struct span name;

		if ((record->type.kind != KIND_HEAP_DATA && record->type.kind != KIND_HEAP_COLD) ||
		    !name_canonical(&profile->arena, record->key, &name, error))
			continue;

		const struct span raw = name_raw(&scratch, name);

		if (heap_strip_variable_name(raw).len < raw.len)
			error_set(error, "YAML cannot hold the name %.*s: readers drop its suffix",
				  SPAN_BRIEF(name));
	}
	buf_free(&scratch);
	return !failed(error);
}

bool
heap_yaml_write(struct profile *profile, const struct write_options *options, struct output *out,
		struct error *error)
{
	struct heap heap = {0};
	uint64_t figures[HEAP_FIGURES];

	if (!check_variables(profile, error))
		return false;
	/* For llvm-profdata, the YAML format is whatever show prints. */
	if (like_llvm.writes_only_asked_parts)
		return format_heap_show.write(profile, options, out, error);
	if (heap_build(&heap, profile, error)) {
		heap_warn_of_histograms(&heap, "YAML");
		heap_summarize(&heap, figures);
		yaml_put_summary(&out->buf, &heap, figures);
		yaml_put_heap(out, &heap, true);
	}
	heap_free(&heap);
	return !failed(error);
}
