/*
 * Prepares a sample profile for a writer: its trees, its symbols, and warnings of what the format
 * cannot hold.
 */
#include "formats/sample/writer.h"

#include <inttypes.h>

#include "base/cpu.h"
#include "base/sort.h"
#include "formats/sample/reader.h"
#include "io/ordered.h"
#include "samples/nesting.h"
#include "samples/summary.h"
#include "stream/name.h"
#include "stream/path.h"

static unsigned
features_needed(const struct sample_writer *w)
{
	const struct type type = w->trees->type;
	unsigned needs =
	    (type.kind == KIND_CONTEXT ? HOLDS_CONTEXTS : 0) |
	    (type.suffixes & SUFFIX_PROBE ? HOLDS_METADATA : 0) |
	    (type.suffixes & SUFFIX_PARTIAL ? HOLDS_FLAGS : 0) |
	    (type.suffixes & SUFFIX_FS ? HOLDS_FS : 0) |
	    (type.suffixes & SUFFIX_PREINLINED ? HOLDS_PREINLINED : 0) |
	    (w->symbols.len ? HOLDS_SYMBOLS : 0) | (w->trees->has_attributes ? HOLDS_METADATA : 0) |
	    (w->trees->has_inlinee_heads ? HOLDS_INLINEE_HEADS : 0) |
	    (w->trees->has_types ? HOLDS_TYPES : 0) | (w->trees->has_hashed_names ? HOLDS_MD5 : 0);

	for (size_t i = 0; i < w->profile->facts_end; i++)
		if (w->profile->records.items[i]->type.kind == KIND_SOURCE)
			needs |= HOLDS_SOURCES;
	return needs;
}

static void
warn_of_losses(const char *format, unsigned holds, unsigned lost)
{
	static const char *const features[] = {"calling contexts",
					       "probe checksums or attributes",
					       "vtable types",
					       "the symbol list",
					       "MD5 names that a compiler can match",
					       "the partial flag",
					       "the flow-sensitive flag",
					       "the preinlined flag"};

	for (unsigned bit = 0; bit < COUNT_OF(features); bit++)
		if (lost >> bit & 1)
			warn_as(1U << bit == HOLDS_SYMBOLS ? PROBLEM_SYMBOL_LIST_LOST
							   : PROBLEM_NONE,
				"", "the %s format will not hold %s; %s", format, features[bit],
				holds & HOLDS_FLAGS ? "ask for them, and for LLVM 22 or later"
						    : "extbinary can");
	if (lost & HOLDS_INLINEE_HEADS)
		warn("the %s format will not hold the head counts of inlinees", format);
	if (lost & HOLDS_SOURCES)
		warn("the %s format will not hold source files or the times of first samples; "
		     "version 3 of gcc can",
		     format);
}

static bool
take_symbol(void *context, struct span line, struct error *error)
{
	struct sample_writer *w = context;
	struct arena *arena = &w->profile->arena;

	return name_import(arena, arena_span(arena, line), ARRAY_PUSH(w->symbols), error);
}

static int
compare_names(const void *a, const void *b)
{
	return name_order(*(const struct span *)a, *(const struct span *)b);
}

static bool
gather_symbols(struct sample_writer *w)
{
	const char *path = w->options->sample.symbols;
	size_t kept = 0;

	for (size_t i = 0; i < w->profile->facts_end; i++)
		if (w->profile->records.items[i]->type.kind == KIND_SYMBOL)
			*ARRAY_PUSH(w->symbols) = w->profile->records.items[i]->key;
	if (path && !read_list(path, take_symbol, w, w->error))
		return false;
	sort_stable(w->symbols.items, w->symbols.len, sizeof *w->symbols.items, compare_names);
	for (size_t i = 0; i < w->symbols.len; i++)
		if (!kept || !span_equal(w->symbols.items[i], w->symbols.items[kept - 1]))
			w->symbols.items[kept++] = w->symbols.items[i];
	w->symbols.len = kept;
	return true;
}

bool
sample_writer_start(struct sample_writer *w, const char *format, unsigned holds)
{
	if (!gather_symbols(w))
		return false;

	const unsigned needs = features_needed(w);

	w->features = needs & holds;
	warn_of_losses(format, holds, needs & ~holds);
	if (needs & ~holds & HOLDS_CONTEXTS) {
		struct trees contexts = *w->trees;

		*w->trees = (struct trees){.one_shape = true};
		/* The same functions remain, and their names with them. */
		w->trees->name_uses = contexts.name_uses;
		contexts.name_uses.items = NULL;
		trees_drop_contexts(w->trees, &contexts);
		trees_free(&contexts);
	}
	return true;
}

bool
sample_writer_finish(struct sample_writer *w)
{
	free(w->symbols.items);
	free(w->calls.items);
	buf_free(&w->scratch);
	return !failed(w->error);
}

enum { MOST_ENCODERS = 4, MOST_BATCHES = 256, SMALLEST_BATCH = 16 };

struct encoding {
	struct sample_writer *w;
	root_encoder *encode;
	void *context;
	size_t batch_size;
};

static void
encode_batch(void *context, struct ordered_part *part)
{
	const struct encoding *all = context;
	const size_t first = part->number * all->batch_size;
	const size_t end = MIN(first + all->batch_size, all->w->trees->roots.len);
	struct error error = {0};
	struct sample_writer own = *all->w;

	own.error = &error;
	own.scratch = (struct buf){0};
	memset(&own.calls, 0, sizeof own.calls);
	for (size_t i = first; i < end && !failed(&error); i++) {
		trees_look_ahead(own.trees, i);
		all->encode(&part->buf, &own, i, all->context);
	}
	free(own.calls.items);
	buf_free(&own.scratch);
	turn_await(part->turn);
	if (failed(&error) && !failed(all->w->error))
		*all->w->error = error;
	if ((part->turn->is_last = failed(all->w->error)))
		part->buf.len = 0;
}

void
encode_roots(struct sample_writer *w, struct output *out, root_encoder *encode, void *context)
{
	const size_t count = w->trees->roots.len, size = MAX(count / MOST_BATCHES, SMALLEST_BATCH);

	write_in_order(out, (count + size - 1) / size, MIN(thread_limit(), MOST_ENCODERS),
		       encode_batch, &(struct encoding){w, encode, context, size});
}

bool
wants_flag(const struct sample_writer *w, bool option, const char *flag)
{
	return option || (!like_llvm.writes_only_asked_parts &&
			  record_has_flag(profile_format(w->profile, FAMILY_SAMPLE), flag));
}

void
summarise(const struct sample_writer *w, struct summary *summary)
{
	if (w->options->sample.context_summary)
		summary_add_roots(summary, w->trees);
	else
		summary_add_trees(summary, w->trees);
}

/* The first field that does not come before this tag and place. */
static const struct field *
seek_field(const struct frame *frame, unsigned tag, uint64_t place)
{
	const struct field *low = frame->fields, *high = low + frame->nfields;

	while (low < high) {
		const struct field *middle = low + (high - low) / 2;

		if (middle->tag < tag || (middle->tag == tag && middle->place < place))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct targets
targets_from(const struct frame *frame, enum tag tag, uint64_t place)
{
	return (struct targets){seek_field(frame, tag, place), seek_field(frame, tag + 1U, 0)};
}

static int
compare_calls(const void *left, const void *right)
{
	const struct field *a = left, *b = right;

	return a->value != b->value ? COMPARE(b->value, a->value) : name_order(a->text, b->text);
}

struct targets
take_calls(struct sample_writer *w, struct targets *rest, uint64_t place)
{
	const struct targets calls = take_targets(rest, place);
	const size_t count = (size_t)(calls.end - calls.at);

	if (count < 2)
		return calls;
	ARRAY_RESERVE(w->calls, count);
	memcpy(w->calls.items, calls.at, count * sizeof *calls.at);
	sort_stable(w->calls.items, count, sizeof *calls.at, compare_calls);
	return (struct targets){w->calls.items, w->calls.items + count};
}

bool
check_line(const struct sample_writer *w, const struct frame *frame, uint64_t place)
{
	return place_major(place) <= LINE_OFFSET_MAX ||
	       fail(w->error, "%.*s: expected a line offset below 65536, found %" PRIu32,
		    SPAN_BRIEF(frame->name), place_major(place));
}

void
put_caller(struct buf *out, struct step caller)
{
	name_decode(out, caller.name);
	buf_putc(out, ':');
	buf_place(out, caller.place);
	buf_puts(out, " @ ");
}

void
put_context(struct buf *out, const struct frame *root)
{
	for (size_t i = root->callers.len; i--;)
		put_caller(out, step_of_caller(root->callers.items[i]));
	name_decode(out, root->name);
}

void
put_targets(struct buf *out, struct targets targets)
{
	for (const struct field *target = targets.at; target < targets.end; target++) {
		buf_putc(out, ' ');
		name_decode(out, target->text);
		buf_putc(out, ':');
		buf_decimal(out, target->value);
	}
}
