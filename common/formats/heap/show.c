/*
 * The report of llvm-profdata show on a heap profile. It is YAML, except that a raw file has a
 * layout of its own.
 */
#include <inttypes.h>

#include "formats/heap/memprof.h"
#include "formats/heap/yaml-write.h"
#include "formats/shared/format.h"
#include "heap/build.h"
#include "heap/summary.h"
#include "stream/name.h"

/* Counts the notes that start with a word, and sets last to the rest of the last one. */
static size_t
find_notes(const struct profile *profile, const char *word, struct span *last)
{
	size_t count = 0;

	for (size_t i = 0; i < profile->file_notes.len; i++) {
		struct span note = profile->file_notes.items[i];

		if (note_skip_word(&note, word)) {
			*last = note;
			count++;
		}
	}
	return count;
}

static void
put_line(struct buf *out, size_t indent, const char *key, struct span value)
{
	buf_fill(out, ' ', indent);
	buf_puts(out, key);
	buf_puts(out, ": ");
	buf_put(out, value);
	buf_putc(out, '\n');
}

static void
put_number(struct buf *out, size_t indent, const char *key, uint64_t value)
{
	char digits[DECIMAL_MAX];

	put_line(out, indent, key, span_between(digits, print_decimal(digits, value)));
}

static void
put_frame(struct buf *out, const struct heap_frame *frame)
{
	buf_puts(out, "      -\n");
	put_number(out, 8, "Function", frame->function->id);
	buf_puts(out, "        SymbolName: ");
	name_decode(out, frame->function->name);
	buf_putc(out, '\n');
	put_number(out, 8, "LineOffset", place_major(frame->place));
	put_number(out, 8, "Column", place_minor(frame->place));
	put_number(out, 8, "Inline", frame->inlined);
}

static void
put_context(struct buf *out, const struct heap_context *context)
{
	buf_puts(out, "    -\n      Callstack:\n");
	for (const struct heap_stack *stack = context->stack; stack; stack = stack->caller)
		put_frame(out, stack->frame);
	buf_puts(out, "      MemInfoBlock:\n");
	for (const struct block_field *f = block_fields; f < block_fields + BLOCK_FULL; f++)
		put_number(out, 8, f->name, heap_number(context, f->number));
	if (context->count <= BLOCK_FULL)
		return;
	buf_puts(out, "        AccessHistogramValues:");
	for (uint32_t i = BLOCK_FULL; i < context->count; i++) {
		buf_putc(out, ' ');
		buf_decimal(out, context->numbers[i]);
	}
	buf_putc(out, '\n');
}

static void
put_record(struct output *out, const struct heap_function *function)
{
	buf_puts(&out->buf, "  -\n");
	put_number(&out->buf, 4, "FunctionGUID", function->id);
	if (function->contexts.len)
		buf_puts(&out->buf, "    AllocSites:\n");
	for (size_t i = 0; i < function->contexts.len; i++) {
		put_context(&out->buf, &function->contexts.items[i]);
		output_drain(out);
	}
	if (function->calls.len)
		buf_puts(&out->buf, "    CallSites:\n");
	for (size_t i = 0; i < function->calls.len; i++) {
		for (const struct heap_stack *s = function->calls.items[i].stack; s;
		     s = s->caller) {
			buf_puts(&out->buf, "    -\n");
			put_frame(&out->buf, s->frame);
		}
		output_drain(out);
	}
}

static void
put_segments(struct buf *out, const struct profile *profile)
{
	buf_puts(out, "  Segments:\n");
	for (size_t i = 0; i < profile->file_notes.len; i++) {
		struct span note = profile->file_notes.items[i];

		if (!note_skip_word(&note, "segment"))
			continue;
		buf_puts(out, "  -\n");
		put_line(out, 4, "BuildId", span_cut_word(&note));
		put_line(out, 4, "Start", span_cut_word(&note));
		put_line(out, 4, "End", span_cut_word(&note));
		put_line(out, 4, "Offset", span_cut_word(&note));
	}
}

/* Prints the report on a raw file. note holds its version and its number of stacks. */
static void
put_raw(struct output *out, const struct profile *profile, const struct heap *heap,
	struct span note)
{
	size_t contexts = 0, allocators = 0;
	struct span segment;

	for (size_t i = 0; i < heap->listed.len; i++) {
		contexts += heap->listed.items[i]->contexts.len;
		allocators += heap->listed.items[i]->contexts.len > 0;
	}
	buf_puts(&out->buf, "MemprofProfile:\n  Summary:\n");
	put_line(&out->buf, 4, "Version", span_cut_word(&note));
	put_number(&out->buf, 4, "NumSegments", find_notes(profile, "segment", &segment));
	put_number(&out->buf, 4, "NumMibInfo", contexts);
	put_number(&out->buf, 4, "NumAllocFunctions", allocators);
	put_line(&out->buf, 4, "NumStackOffsets", span_cut_word(&note));
	put_segments(&out->buf, profile);
	buf_puts(&out->buf, "  Records:\n");
	for (size_t i = 0; i < heap->listed.len; i++)
		put_record(out, heap->listed.items[i]);
}

static bool
show_write(struct profile *profile, const struct write_options *options, struct output *out,
	   struct error *error)
{
	struct heap heap = {0};
	uint64_t figures[HEAP_FIGURES];
	struct span note;

	(void)options;
	if (heap_build(&heap, profile, error)) {
		heap_summarize(&heap, figures);
		if (find_notes(profile, "heap-summary", &note) == 1)
			for (size_t i = 0; i < HEAP_FIGURES; i++)
				parse_decimal(span_cut_word(&note), &figures[i]);
		yaml_put_summary(&out->buf, &heap, figures);
		if (find_notes(profile, "heap-raw", &note) == 1)
			put_raw(out, profile, &heap, note);
		else
			yaml_put_heap(out, &heap, !like_llvm.reports);
	}
	heap_free(&heap);
	return !failed(error);
}

const struct format format_heap_show = {
    .name = "show",
    .families = FAMILY_BIT(FAMILY_HEAP),
    .write = show_write,
};
