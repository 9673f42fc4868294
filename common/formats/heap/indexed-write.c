/* Writes the heap section of an indexed profile; indexed.h describes it. */
#include <inttypes.h>

#include "formats/heap/data-access.h"
#include "formats/heap/indexed.h"
#include "formats/heap/memprof.h"
#include "formats/shared/disk-table.h"
#include "heap/build.h"
#include "heap/summary.h"

struct section_writer {
	struct heap heap;
	struct buf *file;
	struct error *error;
	uint64_t version;
	const struct block_field *schema[BLOCK_FULL];
	size_t schema_size;
	ARRAY(const struct heap_stack *) stacks; /* those that records refer to, once each */
	/*
	 * Indexed by a stack's index. At first it holds the stack's position in stacks, from 1.
	 * put_words changes that to the distance of its first word from the end of the words.
	 */
	uint32_t *stack_ids;
	uint32_t word_count;
	bool saturated;
};

/* Whether the profile has data that only version 4, or only the full schema, can hold. */
struct needs {
	bool version_4, full_schema;
};

static void
use_stack(struct section_writer *w, const struct heap_stack *stack)
{
	if (!w->stack_ids[stack->index]) {
		*ARRAY_PUSH(w->stacks) = stack;
		w->stack_ids[stack->index] = (uint32_t)w->stacks.len;
	}
}

/* Collects the stacks that records refer to, and notes what the layout must hold. */
static struct needs
collect_stacks(struct section_writer *w)
{
	struct needs needs = {w->heap.data.len || w->heap.cold.len, false};

	w->stack_ids = xcalloc(w->heap.stack_count, sizeof *w->stack_ids);
	for (size_t i = 0; i < w->heap.listed.len; i++) {
		const struct heap_function *function = w->heap.listed.items[i];

		for (size_t j = 0; j < function->contexts.len; j++) {
			use_stack(w, function->contexts.items[j].stack);
			needs.full_schema |= function->contexts.items[j].count > BLOCK_BRIEF;
		}
		for (size_t j = 0; j < function->calls.len; j++) {
			use_stack(w, function->calls.items[j].stack);
			needs.version_4 |= function->calls.items[j].callee_count > 0;
		}
	}
	return needs;
}

/*
 * Chooses the section's version and schema. LLVM's defaults are version 3 and the brief schema.
 * More is written if an indexed input had it or, without --first, if the data needs it.
 */
static bool
choose_layout(struct section_writer *w, const struct record *format,
	      const struct write_options *options, unsigned indexed_version)
{
	const struct needs needs = collect_stacks(w);
	const bool can_read_4 =
	    indexed_version >= indexed_of_llvm(llvm_first_with(LLVM_HEAP_SECTION_4)) &&
	    (!options->llvm || llvm_has(options->llvm, LLVM_HEAP_SECTION_4));
	const bool wants_4 = record_has_flag(format, FLAG_VERSION_4) ||
			     (needs.version_4 && !like_llvm.writes_only_asked_parts);
	bool full = options->heap.schema == HEAP_SCHEMA_FULL;

	if (options->llvm && !llvm_has(options->llvm, LLVM_HEAP_SECTION_2))
		return fail(w->error,
			    "LLVM %" PRIu64 " reads no version of the heap section that "
			    "can be written; that takes LLVM %u",
			    options->llvm, llvm_first_with(LLVM_HEAP_SECTION_2));
	w->version = options->heap.version ? options->heap.version : wants_4 && can_read_4 ? 4 : 3;
	if (options->heap.schema == HEAP_SCHEMA_AUTO)
		full = record_has_flag(format, FLAG_FULL_SCHEMA) ||
		       (needs.full_schema && !like_llvm.writes_only_asked_parts);
	for (size_t i = 0; i < BLOCK_FULL; i++)
		if (full || block_fields[i].number < BLOCK_BRIEF)
			w->schema[w->schema_size++] = &block_fields[i];
	if (needs.version_4 && w->version < 4)
		warn("version %" PRIu64
		     " of the heap section cannot hold callees or data accesses, "
		     "which are left out; version 4 can",
		     w->version);
	heap_warn_of_histograms(&w->heap, "an indexed profile");
	return true;
}

/*
 * Makes a context cold or not at random, by giving it an extreme lifetime and access density. The
 * choice depends on the stack, so all the listings of one stack agree.
 */
static void
randomize(struct heap *heap, struct heap_context *context, uint64_t seed)
{
	uint64_t state = seed + ((uint64_t)context->stack->index << 32);
	const bool cold = random_next(&state) & 1;
	const uint32_t count = MAX(context->count, (uint32_t)BLOCK_BRIEF);
	uint64_t *numbers = arena_array(&heap->arena, count, sizeof *numbers);

	for (uint32_t i = 0; i < context->count; i++)
		numbers[i] = context->numbers[i];
	numbers[BLOCK_LIFETIME] = cold ? UINT64_MAX : 0;
	numbers[BLOCK_LIFETIME_DENSITY] = cold ? 0 : UINT64_MAX;
	*context = (struct heap_context){context->stack, numbers, count};
}

static void
randomize_all(struct heap *heap, uint64_t seed)
{
	inform("random hotness seed = %" PRIu64, seed);
	for (size_t i = 0; i < heap->listed.len; i++)
		for (size_t j = 0; j < heap->listed.items[i]->contexts.len; j++)
			randomize(heap, &heap->listed.items[i]->contexts.items[j], seed);
}

static void
put_schema(struct section_writer *w)
{
	buf_le64(w->file, w->schema_size);
	for (size_t i = 0; i < w->schema_size; i++)
		buf_le64(w->file, (uint64_t)(w->schema[i] - block_fields) + 1);
}

static void
put_frame(struct buf *file, const struct heap_frame *frame)
{
	buf_le64(file, frame->function->id);
	buf_le32(file, place_major(frame->place));
	buf_le32(file, place_minor(frame->place));
	buf_putc(file, (char)frame->inlined);
}

static void
put_stack_reference(struct buf *file, const struct section_writer *w,
		    const struct heap_stack *stack)
{
	if (w->version == 2)
		buf_le64(file, w->stack_ids[stack->index] - 1);
	else
		buf_le32(file, w->word_count - w->stack_ids[stack->index]);
}

static void
put_context(struct buf *file, struct section_writer *w, const struct heap_context *context)
{
	put_stack_reference(file, w, context->stack);

	char *to = buf_reserve(file, w->schema_size * 8);

	for (size_t i = 0; i < w->schema_size; to += w->schema[i++]->size) {
		const uint64_t value = heap_number(context, w->schema[i]->number);
		const uint64_t most = w->schema[i]->size == 4 ? UINT32_MAX : UINT64_MAX;

		store_le64(to, MIN(value, most));
		w->saturated |= value > most;
	}
	buf_commit(file, to);
}

static void
put_call(struct buf *file, const struct section_writer *w, const struct heap_call *call)
{
	put_stack_reference(file, w, call->stack);
	if (w->version < 4)
		return;
	buf_le64(file, call->callee_count);
	for (size_t i = 0; i < call->callee_count; i++)
		buf_le64(file, call->callees[i]->id);
}

static size_t
put_record_item(void *context, size_t item, struct buf *file)
{
	struct section_writer *w = context;
	const struct heap_function *function = w->heap.listed.items[item];

	buf_le64(file, function->id);
	buf_le64(file, function->contexts.len);
	for (size_t i = 0; i < function->contexts.len; i++)
		put_context(file, w, &function->contexts.items[i]);
	buf_le64(file, function->calls.len);
	for (size_t i = 0; i < function->calls.len; i++)
		put_call(file, w, &function->calls.items[i]);
	return 8;
}

static size_t
put_frame_item(void *context, size_t item, struct buf *file)
{
	const struct section_writer *w = context;

	buf_le64(file, item);
	put_frame(file, w->heap.frames.items[item]);
	return 8;
}

/*
 * Writes version 2's table of stacks, whose items lack a key size. The ids are consecutive, so each
 * chain has one item. Returns the offset of the table's index.
 */
static uint64_t
put_stack_table(const struct section_writer *w)
{
	const size_t count = w->stacks.len, buckets = (size_t)2 << highest_bit(count | 1);
	struct buf index = {0};

	buf_le64(&index, buckets);
	buf_le64(&index, count);
	for (size_t id = 0; id < count; id++) {
		const struct heap_stack *stack = w->stacks.items[id];

		buf_le64(&index, w->file->len);
		buf_le16(w->file, 1);
		buf_le64(w->file, id);
		buf_le64(w->file, (uint64_t)stack->depth * 8);
		buf_le64(w->file, id);
		for (; stack; stack = stack->caller)
			buf_le64(w->file, stack->frame->index);
	}
	buf_fill(&index, 0, (buckets - count) * 8);
	buf_fill(w->file, 0, padding8(w->file->len));

	const uint64_t offset = w->file->len;

	buf_put(w->file, buf_view(&index));
	buf_free(&index);
	return offset;
}

/* This and put_frame_table return the offset of the table's index. */
static uint64_t
put_record_table(struct section_writer *w)
{
	const size_t count = w->heap.listed.len;
	uint64_t *ids = arena_array(&w->heap.arena, count, sizeof *ids), index = 0;

	for (size_t i = 0; i < count; i++)
		ids[i] = w->heap.listed.items[i]->id;
	disk_table_write(w->file, &(struct disk_items){ids, count, put_record_item, .context = w},
			 &index, w->error);
	return index;
}

static uint64_t
put_frame_table(struct section_writer *w)
{
	const size_t count = w->heap.frames.len;
	uint64_t *ids = arena_array(&w->heap.arena, count, sizeof *ids), index = 0;

	for (size_t i = 0; i < count; i++)
		ids[i] = i;
	disk_table_write(w->file, &(struct disk_items){ids, count, put_frame_item, .context = w},
			 &index, w->error);
	return index;
}

/* Fills in the next of the offsets in the header. */
static void
set_offset(const struct section_writer *w, size_t *slot, uint64_t offset)
{
	store_le64(w->file->data + *slot, offset);
	*slot += 8;
}

static void
put_version_2(struct section_writer *w)
{
	size_t slot = w->file->len;

	buf_fill(w->file, 0, (size_t)5 * 8);
	put_schema(w);
	set_offset(w, &slot, put_record_table(w));
	set_offset(w, &slot, w->file->len);
	set_offset(w, &slot, put_frame_table(w));
	set_offset(w, &slot, w->file->len);
	set_offset(w, &slot, put_stack_table(w));
}

/*
 * The array of words that holds the stacks. Jumps go only forward, so it is built backwards, and a
 * word's position is given as its distance from the end.
 */
struct words {
	ARRAY(uint32_t) reversed;
	uint32_t *distances; /* by a stack's index: where its innermost frame is, or 0 */
};

/* Adds a stack: the frames that it shares with no earlier one, and a jump to the rest. */
static void
add_words(struct words *words, const struct heap_stack *stack)
{
	const struct heap_stack *shared = stack;
	const uint32_t depth = stack->depth;

	while (shared && !words->distances[shared->index])
		shared = shared->caller;
	if (shared) {
		const uint32_t jump =
		    words->distances[shared->index] - (uint32_t)words->reversed.len - 1;

		*ARRAY_PUSH(words->reversed) = jump;
	}
	words->reversed.len += depth - (shared ? shared->depth : 0);
	ARRAY_RESERVE(words->reversed, words->reversed.len);
	for (size_t at = words->reversed.len; stack && stack != shared; stack = stack->caller) {
		words->distances[stack->index] = (uint32_t)at;
		words->reversed.items[--at] = stack->frame->index;
	}
	*ARRAY_PUSH(words->reversed) = depth;
}

static void
put_words(struct section_writer *w)
{
	struct words words = {.distances = xcalloc(w->heap.stack_count, sizeof(uint32_t))};

	for (size_t i = 0; i < w->stacks.len && words.reversed.len <= INT32_MAX; i++) {
		add_words(&words, w->stacks.items[i]);
		w->stack_ids[w->stacks.items[i]->index] = (uint32_t)words.reversed.len;
	}
	if (words.reversed.len > INT32_MAX)
		error_set(w->error, "the call stacks have more frames than a file can hold");
	w->word_count = (uint32_t)words.reversed.len;
	while (words.reversed.len)
		buf_le32(w->file, words.reversed.items[--words.reversed.len]);
	free(words.reversed.items);
	free(words.distances);
}

static void
put_summary(const struct section_writer *w)
{
	uint64_t figures[HEAP_FIGURES];

	heap_summarize(&w->heap, figures);
	buf_le32(w->file, HEAP_FIGURES);
	for (size_t i = 0; i < HEAP_FIGURES; i++)
		buf_le64(w->file, figures[i]);
}

static void
put_later_version(struct section_writer *w)
{
	size_t slot = w->file->len;

	buf_fill(w->file, 0, (size_t)(w->version == 4 ? 4 : 3) * 8);
	if (w->version == 4)
		put_summary(w);
	put_schema(w);
	for (size_t i = 0; i < w->heap.frames.len; i++)
		put_frame(w->file, w->heap.frames.items[i]);
	set_offset(w, &slot, w->file->len);
	put_words(w);
	set_offset(w, &slot, w->file->len);
	set_offset(w, &slot, put_record_table(w));
	if (w->version == 4 && (w->heap.data.len || w->heap.cold.len)) {
		set_offset(w, &slot, w->file->len);
		data_access_write(&w->heap, w->file, w->error);
	}
}

bool
heap_write_section(struct profile *profile, const struct write_options *options,
		   unsigned indexed_version, struct buf *file, struct error *error)
{
	struct section_writer w = {.file = file, .error = error};

	if (heap_build(&w.heap, profile, error) &&
	    choose_layout(&w, profile_format(profile, FAMILY_HEAP), options, indexed_version)) {
		if (options->heap.random_seed)
			randomize_all(&w.heap, options->heap.random_seed);
		buf_le64(file, w.version);
		if (w.version == 2)
			put_version_2(&w);
		else
			put_later_version(&w);
	}
	if (w.saturated)
		warn("counter overflow: numbers of a heap block were cut to the 32 bits that it "
		     "has");
	free(w.stacks.items);
	free(w.stack_ids);
	heap_free(&w.heap);
	return !failed(error);
}
