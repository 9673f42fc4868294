/* The text that -i gives for GCC 8, and with fewer fields for clang. */
#include <inttypes.h>

#include "report.h"

static void
put_line(struct buf *out, const struct report *report, const struct line *line)
{
	buf_printf(out, "lcount:%" PRIu32 ",%" PRId64 "%s\n", line->number, line->count,
		   report->style.is_llvm   ? ""
		   : line->has_unrun_block ? ",1"
					   : ",0");
	for (const struct block *block = line->blocks; block; block = block->next)
		for (uint32_t i = 0; i < block->narcs && report->request->branches; i++)
			if (block->arcs[i].role == ROLE_BRANCH)
				buf_printf(out, "branch:%" PRIu32 ",%s\n", line->number,
					   !block->count	      ? "notexec"
					   : block->arcs[i].count > 0 ? "taken"
								      : "nottaken");
}

static void
put_function(struct buf *out, const struct report *report, const struct function *function)
{
	buf_printf(out, "function:%" PRIu32 ",", function->first_line);
	if (!report->style.is_llvm)
		buf_printf(out, "%" PRIu32 ",", function->last_line);
	buf_printf(out, "%" PRId64 ",%s\n", function->calls,
		   function_name(function, report->request).ptr);
}

/* An instance's lines all come at its start. */
static void
put_source(struct buf *out, const struct report *report, const struct gcov_source *source)
{
	const struct line *line = source->lines, *const end = line + source->nlines;

	if (!report->style.is_llvm) {
		buf_puts(out, "version:");
		buf_gcc_version(out, report->objects.items[0]->version);
		buf_putc(out, '\n');
	}
	buf_printf(out, "file:%s\n", source->path.ptr);
	for (size_t i = first_placed_function(source); i < source->functions.len; i++)
		put_function(out, report, source->functions.items[i]);
	for (size_t i = 0; i < source->functions.len; i++) {
		const struct function *function = source->functions.items[i];

		while (line < end && line->number < function->first_line)
			put_line(out, report, line++);
		for (size_t j = 0; j < function->nlines; j++)
			put_line(out, report, &function->lines[j]);
	}
	while (line < end)
		put_line(out, report, line++);
}

void
intermediate_put(struct buf *out, const struct report *report)
{
	for (size_t i = 0; i < report->sources.len; i++)
		if (report_shows(report, report->sources.items[i]))
			put_source(out, report, report->sources.items[i]);
}
