/*
 * prof-fmt -t top: the hottest functions, each summed over all places where it was inlined or
 * called.
 */
#include "base/sort.h"
#include "formats/shared/format.h"
#include "report/stacks.h"
#include "report/text-table.h"

struct function {
	const struct label *label;
	uint64_t own, total;
	size_t open; /* how many times it is on the current stack */
};

/*
 * Sums the calls of each function. The total of a recursive function counts only its outermost
 * call.
 */
static struct function *
sum_functions(const struct stacks *stacks)
{
	struct function *functions = xcalloc(stacks->labels.all.len, sizeof *functions);
	struct function **stack = xmalloc_array(stacks->height, sizeof(struct function *));
	size_t depth = 0;

	for (size_t i = 0; i < stacks->calls.len; i++) {
		const struct call *call = &stacks->calls.items[i];
		struct function *function = &functions[call->label->index];

		while (depth > call->depth)
			stack[--depth]->open--;
		stack[depth++] = function;
		function->label = call->label;
		function->own = saturating_add(function->own, call->own);
		if (function->open++ == 0)
			function->total = saturating_add(function->total, call->total);
	}
	free(stack);
	return functions;
}

static int
hotter_first(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	if (a->own != b->own)
		return COMPARE(b->own, a->own);
	return a->total != b->total ? COMPARE(b->total, a->total)
				    : span_compare(a->label->name, b->label->name);
}

static bool
is_wanted(const struct label *label, const char *text)
{
	return !text || span_find(label->name, span_of(text)) != SPAN_ABSENT ||
	       span_find(label->text, span_of(text)) != SPAN_ABSENT;
}

static enum colour
colour_of(uint64_t own, uint64_t total)
{
	return own > total / 10 ? COLOUR_RED : own > total / 100 ? COLOUR_YELLOW : COLOUR_NONE;
}

static void
put_top(const struct stacks *stacks, const struct write_options *options, struct output *out)
{
	const bool nests = options->family == FAMILY_SAMPLE || options->family == FAMILY_HEAP ||
			   stacks->height > 1;
	char *heading = xformat("self%%\tsum%%\tself\t%s%s", nests ? "total%\ttotal\t" : "",
				options->family == FAMILY_ADDRESS ? "module" : "function");
	const size_t count = stacks->labels.all.len;
	struct function *functions = sum_functions(stacks);
	struct text_table table;
	uint64_t running = 0;

	sort_stable(functions, count, sizeof *functions, hotter_first);
	text_table_start(&table, out, heading, options->show.top);
	for (const struct function *f = functions; f < functions + count && table.room; f++) {
		if (!is_wanted(f->label, options->show.function))
			continue;
		running = saturating_add(running, f->own);
		text_table_share(&table, "", f->own, stacks->total);
		text_table_share(&table, "", running, stacks->total);
		text_table_count(&table, f->own);
		if (nests) {
			text_table_share(&table, "", f->total, stacks->total);
			text_table_count(&table, f->total);
		}
		text_table_end_row(&table, f->label->text, colour_of(f->own, stacks->total));
	}
	text_table_finish(&table);
	free(functions);
	free(heading);
}

/* Renames each line of coverage to FILE:LINE, so that it gets a row of its own. */
static void
name_lines(struct profile *profile)
{
	struct buf name = {0};

	for (size_t i = 0; i < profile->records.len; i++) {
		struct record *record = profile->records.items[i];

		if (schema_of(record->type)->key != TEXT_LINE)
			continue;
		name.len = 0;
		buf_put(&name, record->name);
		buf_putc(&name, ':');
		buf_put(&name, record->key);
		record->name = arena_span(&profile->arena, buf_view(&name));
	}
	buf_free(&name);
}

static bool
top_write(struct profile *profile, const struct write_options *options, struct output *out,
	  struct error *error)
{
	if (options->family == FAMILY_COVERAGE)
		name_lines(profile);
	return write_stacks(put_top, profile, options, out, error);
}

const struct format format_top = {
    .name = "top",
    .families = ANY_FAMILY,
    .write = top_write,
    .options = "top function cs demangle demangler skip skip-std",
};
