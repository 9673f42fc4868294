/* prof-fmt -t allocations: each allocation context, its statistics, and the compiler's verdict. */
#include "base/sort.h"
#include "formats/shared/format.h"
#include "report/skip-frames.h"
#include "report/text-table.h"

static const struct {
	const char *word;
	enum colour colour;
} verdicts[] = {
    [VERDICT_COLD] = {"cold", COLOUR_CYAN},
    [VERDICT_NOT_COLD] = {"notcold", COLOUR_NONE},
    [VERDICT_HOT] = {"hot", COLOUR_RED},
};

/* The sum of one or more blocks of statistics. */
struct context {
	struct span key;	     /* what the blocks have in common; first, for map_get_text */
	const struct record *record; /* one of the blocks */
	enum heap_verdict verdict;
	uint64_t sums[BLOCK_BRIEF]; /* by enum block_number */
};

/* Contexts to add to by key. Start with a zeroed struct. */
struct contexts {
	ARRAY(struct context *) all;
	struct map by_key;
	struct arena arena;
};

/*
 * Adds a context to the one with its key. A stack has a block for each run. Clang judges each block
 * by itself, and if their verdicts differ it takes the stack to be not cold.
 */
static void
contexts_add(struct contexts *contexts, struct context added)
{
	struct context *context = map_get_text(&contexts->by_key, added.key);

	if (!context) {
		added.key = arena_span(&contexts->arena, added.key);
		context = arena_copy(&contexts->arena, &added, sizeof added);
		map_put_text(&contexts->by_key, context);
		*ARRAY_PUSH(contexts->all) = context;
		return;
	}
	if (context->verdict != added.verdict)
		context->verdict = VERDICT_NOT_COLD;
	for (size_t i = 0; i < BLOCK_BRIEF; i++)
		context->sums[i] = saturating_add(context->sums[i], added.sums[i]);
}

static void
contexts_free(struct contexts *contexts)
{
	free(contexts->all.items);
	map_free(&contexts->by_key);
	arena_free(&contexts->arena);
}

/* Appends a stack, innermost frame first: "grab:0.73 < buffer:1.42 < main:5.15". */
static void
put_stack(struct buf *out, const step_list *steps, struct labels *labels)
{
	for (size_t i = steps->len; i-- > 0;) {
		const struct step *step = &steps->items[i];

		buf_put(out, labels ? label_of(labels, step->name)->text : step->name);
		buf_putc(out, ':');
		buf_place(out, step->place);
		buf_puts(out, i ? " < " : "");
	}
}

/*
 * Sums and judges the blocks of each whole stack. Like clang, it ignores which frames are inlined.
 */
static void
judge_stacks(struct contexts *stacks, const struct profile *profile,
	     const struct heap_thresholds *thresholds)
{
	const weighed_list blocks = weigh_records(profile, FAMILY_HEAP);
	step_list steps = {0};
	struct buf key = {0};

	for (size_t i = 0; i < blocks.len; i++) {
		const struct record *record = blocks.items[i].record;
		struct context block = {.record = record};

		/* A record with bytes but no weight repeats another. */
		if (record->type.kind != KIND_HEAP || (record->heat && !blocks.items[i].own))
			continue;
		record_stack(&steps, record);
		key.len = 0;
		put_stack(&key, &steps, NULL);
		block.key = buf_view(&key);
		block.verdict = heap_judge(record->counts, record->ncounts, thresholds);
		for (uint32_t n = 0; n < BLOCK_BRIEF && n < record->ncounts; n++)
			block.sums[n] =
			    saturating_mul(record->counts[n], record_value(record, TAG_TIMES));
		contexts_add(stacks, block);
	}
	free(blocks.items);
	free(steps.items);
	buf_free(&key);
}

/*
 * Makes a row for each stack as it is shown. Stacks that differ only in skipped frames share a row,
 * if they share a verdict. A row's key is its stack and then, in one byte, its verdict.
 */
static void
make_rows(struct contexts *rows, const struct contexts *stacks, struct frame_skipper *skipper,
	  struct labels *labels)
{
	step_list steps = {0};
	struct buf key = {0};

	for (size_t i = 0; i < stacks->all.len; i++) {
		struct context row = *stacks->all.items[i];

		skipper_stack(skipper, &steps, row.record);
		key.len = 0;
		put_stack(&key, &steps, labels);
		buf_putc(&key, (char)row.verdict);
		row.key = buf_view(&key);
		contexts_add(rows, row);
	}
	free(steps.items);
	buf_free(&key);
}

/* Cold contexts come first, then hot ones, then the rest; each kind by its bytes. */
static int
compare_rows(const void *left, const void *right)
{
	static const int ranks[] = {[VERDICT_COLD] = 0, [VERDICT_HOT] = 1, [VERDICT_NOT_COLD] = 2};
	const struct context *a = *(struct context *const *)left;
	const struct context *b = *(struct context *const *)right;

	if (a->verdict != b->verdict)
		return COMPARE(ranks[a->verdict], ranks[b->verdict]);
	return a->sums[BLOCK_BYTES] != b->sums[BLOCK_BYTES]
		   ? COMPARE(b->sums[BLOCK_BYTES], a->sums[BLOCK_BYTES])
		   : span_compare(a->key, b->key);
}

/* Adds a cell with a mean for each allocation. A profile stores 1 as that many units. */
static void
put_mean(struct text_table *table, const struct context *row, enum block_number number,
	 double units)
{
	const double mean =
	    (double)row->sums[number] / (double)MAX(row->sums[BLOCK_ALLOCATIONS], 1);

	buf_printf(&table->cells, "%.3f\t", mean / units);
}

static void
put_rows(struct output *out, struct contexts *rows, const struct show_options *show)
{
	struct text_table table;
	uint64_t total = 0;

	for (size_t i = 0; i < rows->all.len; i++)
		total = saturating_add(total, rows->all.items[i]->sums[BLOCK_BYTES]);
	sort_stable(rows->all.items, rows->all.len, sizeof(struct context *), compare_rows);
	text_table_start(&table, out, "verdict\tbytes%\tbytes\tcount\tlifetime\tdensity\tcontext",
			 show->top);
	for (size_t i = 0; i < rows->all.len && table.room; i++) {
		const struct context *row = rows->all.items[i];
		const struct span stack = {row->key.ptr, row->key.len - 1};

		if (show->function && span_find(stack, span_of(show->function)) == SPAN_ABSENT)
			continue;
		text_table_word(&table, verdicts[row->verdict].word);
		text_table_share(&table, "", row->sums[BLOCK_BYTES], total);
		text_table_count(&table, row->sums[BLOCK_BYTES]);
		text_table_count(&table, row->sums[BLOCK_ALLOCATIONS]);
		put_mean(&table, row, BLOCK_LIFETIME, LIFETIME_UNITS_IN_SECOND);
		put_mean(&table, row, BLOCK_LIFETIME_DENSITY, DENSITY_UNITS_IN_ONE);
		text_table_end_row(&table, stack, verdicts[row->verdict].colour);
	}
	text_table_finish(&table);
}

static bool
allocations_write(struct profile *profile, const struct write_options *options, struct output *out,
		  struct error *error)
{
	struct contexts stacks = {0}, rows = {0};
	struct frame_skipper skipper = {0};
	struct labels labels = {0};
	const bool ok = skipper_prepare(&skipper, profile, &options->report, error) &&
			labels_prepare(&labels, profile, chosen_demangler(&options->report), error);

	if (ok) {
		judge_stacks(&stacks, profile, &options->report.thresholds);
		make_rows(&rows, &stacks, &skipper, &labels);
		put_rows(out, &rows, &options->show);
	}
	contexts_free(&stacks);
	contexts_free(&rows);
	skipper_free(&skipper);
	labels_free(&labels);
	return ok;
}

const struct format format_allocations = {
    .name = "allocations",
    .families = FAMILY_BIT(FAMILY_HEAP),
    .write = allocations_write,
    .options = "top function demangle demangler skip skip-std cold-lifetime cold-density "
	       "hot-density hot-hints",
};
