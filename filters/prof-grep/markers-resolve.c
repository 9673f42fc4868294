/* The exclusions that depend on where a file's functions are, or on which of its lines ran. */
#include <inttypes.h>

#include "markers.h"

static uint32_t
first_column(const struct cov_entry *entry)
{
	return entry->name_column ? entry->name_column : entry->body_column;
}

static bool
has_line(struct line_range range, uint32_t line)
{
	return range.first <= line && line <= range.last;
}

/* Returns the outermost block whose head has a line, or NULL. */
static const struct braced_block *
block_headed_by(const braced_blocks *blocks, uint32_t line)
{
	const struct braced_block *outermost = NULL;

	for (const struct braced_block *at = blocks->items; at < blocks->items + blocks->len; at++)
		if (has_line(at->head, line) &&
		    (!outermost || at->head.last > outermost->head.last ||
		     (at->is_function && !outermost->is_function)))
			outermost = at;
	return outermost;
}

/* Of the instantiations that a tracefile lists, some or all may lack their last line. */
static uint32_t
last_line_of(const struct cov_entry *function, const cov_entry_list *entries,
	     const braced_blocks *blocks)
{
	uint32_t last = 0;

	for (size_t i = 0; i < entries->len; i++)
		if (entries->items[i].line == function->line &&
		    entries->items[i].function == function->function)
			last = MAX(last, entries->items[i].last_line);

	const struct braced_block *block = last ? NULL : block_headed_by(blocks, function->line);

	return block ? block->last_line : last;
}

/*
 * A marker is for the last function that starts before it on its line and goes on from there.
 * Failing that, it is for the function of the head that ends last, and not for a lambda among that
 * one's default arguments.
 */
static const struct cov_entry *
find_marked(const struct function_marker *marker, struct line_range head,
	    const cov_entry_list *entries)
{
	const struct cov_entry *around = NULL, *longest = NULL;

	for (size_t i = 0; i < entries->len; i++) {
		const struct cov_entry *entry = &entries->items[i];

		if (!has_line(head, entry->line))
			continue;
		if (!longest || entry->last_line >= longest->last_line)
			longest = entry;
		if (entry->line == marker->line && entry->last_line > marker->line &&
		    first_column(entry) < marker->column &&
		    (!around || first_column(around) < first_column(entry)))
			around = entry;
	}
	return around ? around : longest;
}

/* As in gcovr, a lambda or other function that starts further down in it stays. */
static void
exclude_function(struct markers *markers, struct line_range function, uint32_t marked_line,
		 const cov_entry_list *entries)
{
	line_ranges kept = {0};

	cov_ranges_add(&kept, 0, MIN(function.first, marked_line) - 1);
	for (const struct cov_entry *at = entries->items; at < entries->items + entries->len; at++)
		if (at->line > function.first && at->line <= function.last)
			cov_ranges_add(&kept, at->line,
				       last_line_of(at, entries, &markers->blocks));
	if (function.last < COV_LAST_LINE)
		cov_ranges_add(&kept, function.last + 1, COV_LAST_LINE);
	cov_ranges_settle(&kept);
	cov_ranges_add_all_but(&markers->excluded.lines, &kept);
	free(kept.items);
}

/*
 * Returns the lines of the marked function, with a first line of 0 if there is none. One that is
 * always inlined has lines in the coverage but no entry, so then only the text shows it.
 */
static struct line_range
extent_of_marked(const struct function_marker *marker, const cov_entry_list *entries,
		 const braced_blocks *blocks)
{
	const struct braced_block *block = block_headed_by(blocks, marker->line);
	const struct cov_entry *function = find_marked(
	    marker, block ? block->head : (struct line_range){marker->line, marker->line}, entries);

	if (function)
		return (struct line_range){function->line, last_line_of(function, entries, blocks)};
	return block && block->is_function
		   ? (struct line_range){block->head.first, block->last_line}
		   : (struct line_range){0};
}

void
markers_resolve(struct markers *markers, const struct cov_lines *lines, const char *path,
		struct recurring *warnings, struct error *error)
{
	line_ranges kept = {0};

	for (size_t i = 0; i < markers->functions.len; i++) {
		const struct function_marker *marker = &markers->functions.items[i];
		const struct line_range extent =
		    extent_of_marked(marker, &lines->entries, &markers->blocks);

		if (!extent.first)
			warn_recurring(warnings,
				       "%s: line %" PRIu32
				       ": GCOVR_EXCL_FUNCTION is on no function's "
				       "heading, and is ignored",
				       path, marker->line);
		else if (extent.last < extent.first)
			error_set(error,
				  "%s: line %" PRIu32 ": neither the coverage nor the braces show "
				  "where this function ends; put GCOVR_EXCL_START and "
				  "GCOVR_EXCL_STOP around it in place of GCOVR_EXCL_FUNCTION",
				  path, marker->line);
		else
			exclude_function(markers, extent, marker->line, &lines->entries);
	}
	cov_ranges_settle(&markers->unreachable);
	for (size_t i = 0; i < lines->lines.len; i++) {
		const struct cov_line *line = &lines->lines.items[i];

		if (line->count && cov_ranges_has(&markers->unreachable, line->number)) {
			warn_recurring(warnings,
				       "%s: line %" PRIu32
				       ": it is marked as unreachable, but it ran, and so counts",
				       path, line->number);
			cov_ranges_add(&kept, line->number, line->number);
		}
	}
	cov_ranges_add_difference(&markers->excluded.lines, &markers->unreachable, &kept);

	/* clang starts a function at its brace, and the function must not be lost with that. */
	kept.len = 0;
	for (size_t i = 0; i < lines->entries.len; i++)
		cov_ranges_add(&kept, lines->entries.items[i].line, lines->entries.items[i].line);
	cov_ranges_add_difference(&markers->excluded.lines, &markers->opening_braces, &kept);
	free(kept.items);
}
