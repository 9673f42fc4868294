/* The exclusions that depend on where a file's functions are, or on which of its lines ran. */
#include <inttypes.h>

#include "markers.h"

static uint32_t
first_column(const struct cov_entry *entry)
{
	return entry->name_column ? entry->name_column : entry->body_column;
}

/* Of several functions on the marker's line, it is for the last that starts before it. */
static const struct cov_entry *
find_marked(const struct function_marker *marker, const cov_entry_list *entries)
{
	const struct cov_entry *best = NULL;

	for (size_t i = 0; i < entries->len; i++) {
		const struct cov_entry *entry = &entries->items[i];

		if (entry->line < marker->head.first || entry->line > marker->head.last)
			continue;
		if (!best ||
		    (entry->line == marker->line && first_column(entry) < marker->column &&
		     (best->line < entry->line || first_column(best) < first_column(entry))))
			best = entry;
	}
	return best;
}

/* Instantiations that a tracefile lists may not all have their last line. */
static uint32_t
last_line_of(const struct cov_entry *function, const cov_entry_list *entries)
{
	uint32_t last = 0;

	for (size_t i = 0; i < entries->len; i++)
		if (entries->items[i].line == function->line &&
		    entries->items[i].function == function->function)
			last = MAX(last, entries->items[i].last_line);
	return last;
}

/* As in gcovr, a lambda or other function that starts further down in it stays. */
static void
exclude_function(line_ranges *excluded, struct line_range function, const cov_entry_list *entries)
{
	line_ranges kept = {0};

	cov_ranges_add(&kept, 0, function.first - 1);
	for (size_t i = 0; i < entries->len; i++)
		if (entries->items[i].line > function.first)
			cov_ranges_add(&kept, entries->items[i].line, entries->items[i].last_line);
	if (function.last < COV_LAST_LINE)
		cov_ranges_add(&kept, function.last + 1, COV_LAST_LINE);
	cov_ranges_settle(&kept);
	cov_ranges_add_all_but(excluded, &kept);
	free(kept.items);
}

static void
resolve_function(struct markers *markers, const struct function_marker *marker,
		 const cov_entry_list *entries, const char *path, struct recurring *warnings)
{
	const struct cov_entry *function = find_marked(marker, entries);
	const uint32_t last = function ? last_line_of(function, entries) : 0;

	if (function && last >= function->line)
		exclude_function(&markers->excluded.lines,
				 (struct line_range){function->line, last}, entries);
	else
		warn_recurring(warnings, "%s: line %" PRIu32 ": GCOVR_EXCL_FUNCTION is ignored: %s",
			       path, marker->line,
			       function ? "the coverage does not say where this function ends"
					: "no function of the coverage starts there");
}

void
markers_resolve(struct markers *markers, const struct cov_lines *lines, const char *path,
		struct recurring *warnings)
{
	line_ranges kept = {0};

	for (size_t i = 0; i < markers->functions.len; i++)
		resolve_function(markers, &markers->functions.items[i], &lines->entries, path,
				 warnings);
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
