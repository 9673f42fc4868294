/* prof-order - turn temporal traces into a linker's symbol order file */
#include "base/diag.h"
#include "partition.h"
#include "program/filter.h"
#include "stream/name.h"

/*
 * Appends a symbol's line, or returns false if it cannot be written. A static function is named
 * FILE;SYMBOL. The file goes on a comment line, which linkers skip.
 */
static bool
put_symbol(struct buf *out, struct span raw)
{
	size_t mark = span_find(raw, SPAN(";"));

	if (raw.len == 0 || memchr(raw.ptr, '\n', raw.len))
		return false;
	if (mark != SPAN_ABSENT && mark + 1 < raw.len) {
		buf_puts(out, "# ");
		buf_put(out, span_cut(&raw, ';'));
		buf_putc(out, '\n');
	}
	buf_put(out, raw);
	buf_putc(out, '\n');
	return true;
}

static void
put_symbols(struct output *out, const struct traces *traces, const uint32_t *order, size_t count)
{
	struct recurring unnamed = {.what = "functions left out of the order"};
	struct buf scratch = {0};

	for (size_t i = 0; i < count; i++) {
		struct span name = traces->names.items[order[i]];

		if (name_is_hashed(name) || !put_symbol(&out->buf, name_raw(&scratch, name)))
			warn_recurring(&unnamed, "%.*s: not a name that a linker can be given",
				       SPAN_BRIEF(name));
		output_drain(out);
	}
	recurring_finish(&unnamed);
	buf_free(&scratch);
}

#define NO_TRACES "no temporal traces; build with -mllvm -pgo-temporal-instrumentation"

static void
write_order(struct output *out, const struct traces *traces, struct error *error)
{
	uint32_t *order = xmalloc_array(traces->names.len, sizeof *order);
	size_t count = partition(traces, order);

	if (count == 0 && like_llvm.accepts_empty_results)
		warn(NO_TRACES);
	else if (count == 0)
		error_set(error, NO_TRACES);
	buf_printf(&out->buf, "# Ordered %zu functions\n", count);
	if (traces->test.len) {
		uint64_t area = traces_fault_area(traces, order, count);

		buf_puts(&out->buf, "# Total area under the page fault curve: ");
		if (like_llvm.reports)
			buf_printf(&out->buf, "%e", (double)(float)area);
		else
			buf_decimal(&out->buf, area);
		buf_putc(&out->buf, '\n');
	}
	if (like_llvm.reports)
		buf_puts(&out->buf,
			 "# Warning: Mach-O may prefix symbols with \"_\" depending on the linkage "
			 "and this output does not take that into account. Some post-processing "
			 "may be required before passing to the linker via -order_file.\n");
	put_symbols(out, traces, order, count);
	free(order);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {.product = PRODUCT_REPORT, .rules.refuses_coverage = true};
	uint64_t held_out = 0;
	const struct option options[] = {
	    OPT_NUMBER(0, "test-traces", "N", &held_out, 0, UINT64_MAX,
		       "keep the last N traces aside, and score the order on them"),
	    OPT_AS_LLVM("first",
			"as LLVM does, ignore the weights of traces, and write LLVM's comments"),
	    REPORT_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-order", "[options] [stream ...]",
					"Turn temporal traces into a linker's symbol order file.",
					options, DIALECT_POSIX};
	struct traces traces = {0};

	filter_start(&filter, filter_parse(&filter, &program, argc, argv));
	for (struct record *record; (record = filter_next(&filter));)
		if (record->type.kind == KIND_TRACE &&
		    !traces_add(&traces, record, !like_llvm.ignores_trace_weights, &filter.error))
			reader_blame(&filter.in);
	if (!failed(&filter.error) && traces_hold_out(&traces, held_out, &filter.error))
		write_order(&filter.out, &traces, &filter.error);
	traces_free(&traces);
	return filter_finish(&filter);
}
