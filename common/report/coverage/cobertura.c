/*
 * prof-fmt -t cobertura: the XML of coverage-04.dtd, which GitLab and Jenkins read. The format was
 * made for Java, so a directory is a "package", a file a "class" and a function a "method".
 */
#include <inttypes.h>
#include <time.h>

#include "codec/escape.h"
#include "formats/shared/format.h"
#include "io/file-path.h"
#include "report/coverage/outline.h"
#include "report/demangle.h"

struct file_class {
	struct span filename; /* relative to the source directory, if it is below that */
	struct span package;  /* the directory in filename, or "." */
	const struct outline_row *row;
};

struct document {
	struct output *out;
	bool has_methods;
	struct buf source_directory; /* with a slash at its end */
	bool starts_here;	     /* that is the working directory */
	struct source_paths paths;
	ARRAY(struct file_class) classes; /* grouped by package */
	struct function_names names;
	struct unpacked_file file;
};

/*
 * GitLab wants names that are relative to the repository, which is where a CI job runs. So they
 * start from the working directory, unless every file is elsewhere.
 */
static void
choose_source_directory(struct document *document, const struct outline *outline, const char *root)
{
	struct buf *directory = &document->source_directory;

	for (size_t i = 0; i < outline->rows.len && !document->starts_here; i++) {
		const struct covered_file *file = outline->rows.items[i].file;
		struct span path = file ? file->path : SPAN("/");

		document->starts_here =
		    !path_is_absolute(path) || source_path_skip_current(&document->paths, &path);
	}
	if (!document->starts_here && outline->root.len) {
		buf_put(directory, outline->root);
		return;
	}
	if (root)
		buf_puts(directory, root);
	else
		source_path_put_current(directory);
	buf_puts(directory, directory->len > 1 ? "/" : "");
}

static int
compare_packages(const void *a, const void *b)
{
	const struct file_class *left = a, *right = b;

	return span_compare(left->package, right->package);
}

static void
list_classes(struct document *document, const struct outline *outline)
{
	for (size_t i = 0; i < outline->rows.len; i++) {
		const struct outline_row *row = &outline->rows.items[i];

		if (!row->file)
			continue;

		struct span filename = row->file->path;

		if (document->starts_here)
			source_path_skip_current(&document->paths, &filename);
		else
			span_skip(&filename, buf_view(&document->source_directory));

		const size_t slash = span_find_last(filename, '/');

		*ARRAY_PUSH(document->classes) = (struct file_class){
		    filename,
		    slash == SPAN_ABSENT ? SPAN(".") : (struct span){filename.ptr, MAX(slash, 1)},
		    row};
	}
	sort_stable(document->classes.items, document->classes.len, sizeof(struct file_class),
		    compare_packages);
}

static void
put_text_attribute(struct buf *out, const char *name, struct span text)
{
	buf_printf(out, " %s=\"", name);
	buf_markup_name(out, text);
	buf_putc(out, '"');
}

/* A rate is rounded down, so that only full coverage is 1. So is having nothing to cover. */
static void
put_rate(struct buf *out, const char *name, struct cov_tally tally)
{
	if (tally.covered == tally.total || !tally.covered)
		buf_printf(out, " %s=\"%d\"", name, tally.covered == tally.total);
	else
		buf_printf(out, " %s=\"0.%04" PRIu64 "\"", name,
			   scale_down(10000, (struct ratio){tally.covered, tally.total}));
}

/* The DTD demands a complexity, which coverage does not tell. */
static void
put_rates(struct buf *out, const struct cov_totals *totals)
{
	put_rate(out, "line-rate", totals->lines);
	put_rate(out, "branch-rate", totals->branches);
	buf_puts(out, " complexity=\"0\"");
}

/* Readers that are written in Java keep the hits in an int. */
static void
put_line(struct buf *out, uint32_t number, uint64_t count, struct cov_tally branches)
{
	buf_puts(out, "<line number=\"");
	buf_decimal(out, number);
	buf_puts(out, "\" hits=\"");
	buf_decimal(out, MIN(count, INT32_MAX));
	if (branches.total)
		buf_printf(out,
			   "\" branch=\"true\" condition-coverage=\"%" PRIu64 "%% (%" PRIu64
			   "/%" PRIu64 ")",
			   100 * branches.covered / branches.total, branches.covered,
			   branches.total);
	buf_puts(out, "\"/>");
}

/*
 * Only the line where a function starts is known, so that stands for the method. Readers tell
 * methods apart by name and signature. Two symbols can demangle alike, so the symbol is the
 * signature of a demangled name. One symbol can start on two lines, if builds with different
 * macros were merged. Jenkins rejects a repeated method, so a repeat's signature has its line too.
 */
static void
put_method(struct document *document, const struct cov_entry *entry, bool is_repeat)
{
	struct buf *out = &document->out->buf;
	const struct span name = function_name_of(&document->names, entry->name);

	buf_puts(out, "<method");
	put_text_attribute(out, "name", name);
	buf_puts(out, " signature=\"");
	if (!span_equal(name, entry->name))
		buf_markup_name(out, entry->name);
	if (is_repeat)
		buf_printf(out, "(line %" PRIu32 ")", entry->line);
	buf_putc(out, '"');
	put_rates(out, &(struct cov_totals){.lines = {entry->count != 0, 1}});
	buf_puts(out, "><lines>");
	put_line(out, entry->line, entry->count, (struct cov_tally){0});
	buf_puts(out, "</lines></method>\n");
	output_drain(document->out);
}

static void
put_methods(struct document *document, const struct cov_lines *lines)
{
	struct map symbols = {0};

	for (size_t i = 0; i < lines->entries.len; i++) {
		struct cov_entry *entry = &lines->entries.items[i];
		const bool is_repeat = map_get_text(&symbols, entry->name) != NULL;

		if (!is_repeat)
			map_put_text(&symbols, &entry->name);
		put_method(document, entry, is_repeat);
	}
	map_free(&symbols);
}

static void
put_class(struct document *document, const struct file_class *file)
{
	struct buf *out = &document->out->buf;
	const struct cov_lines *lines = &document->file.lines;

	coverage_unpack(file->row->file, &document->file);
	buf_puts(out, "<class");
	put_text_attribute(out, "name", file->filename);
	put_text_attribute(out, "filename", file->filename);
	put_rates(out, &file->row->totals);
	buf_puts(out, ">\n<methods>\n");
	if (document->has_methods)
		put_methods(document, lines);
	buf_puts(out, "</methods>\n<lines>\n");
	for (size_t i = 0; i < lines->lines.len; i++) {
		const struct cov_line *line = &lines->lines.items[i];

		put_line(out, line->number, line->count, branches_of_line(line));
		buf_putc(out, '\n');
		output_drain(document->out);
	}
	buf_puts(out, "</lines>\n</class>\n");
}

/* Writes the package that starts with a class, and returns the index after its last class. */
static size_t
put_package(struct document *document, size_t first)
{
	struct buf *out = &document->out->buf;
	const struct file_class *classes = document->classes.items;
	struct cov_totals totals = {0};
	size_t end = first;

	while (end < document->classes.len && !compare_packages(&classes[first], &classes[end]))
		cov_totals_add(&totals, &classes[end++].row->totals);
	buf_puts(out, "<package");
	put_text_attribute(out, "name", classes[first].package);
	put_rates(out, &totals);
	buf_puts(out, ">\n<classes>\n");
	for (size_t i = first; i < end; i++)
		put_class(document, &classes[i]);
	buf_puts(out, "</classes>\n</package>\n");
	return end;
}

/*
 * The DTD has no place for a selection, so it goes in comments. A comment may not hold "--", and
 * the stream's spelling of a dash avoids that.
 */
static void
put_selection(struct buf *out, const struct cov_selection *selection)
{
	struct buf name = {0};

	if (cov_selection_name(selection))
		buf_printf(out, "<!-- Coverage of a %s -->\n", cov_selection_name(selection));
	for (size_t i = 0; i < selection->unbuilt.len; i++) {
		name.len = 0;
		buf_markup_name(&name, *selection->unbuilt.items[i]);
		buf_puts(out, "<!-- Changed, but in no build: ");
		for (size_t at = 0; at < name.len; at++)
			if (name.data[at] == '-' && out->data[out->len - 1] == '-')
				buf_puts(out, "%2D");
			else
				buf_putc(out, name.data[at]);
		buf_puts(out, " -->\n");
	}
	buf_free(&name);
}

static void
put_document(struct document *document, const struct outline *outline,
	     const struct cov_selection *selection)
{
	struct buf *out = &document->out->buf;
	const struct buf *source = &document->source_directory;
	const struct cov_totals *totals = &outline->totals;
	const char *fixed_time = getenv("SOURCE_DATE_EPOCH");
	uint64_t timestamp;

	if (!fixed_time || !parse_decimal(span_of(fixed_time), &timestamp))
		timestamp = (uint64_t)time(NULL);
	choose_source_directory(document, outline, selection->root);
	list_classes(document, outline);
	buf_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE coverage SYSTEM "
		      "\"http://cobertura.sourceforge.net/xml/coverage-04.dtd\">\n");
	put_selection(out, selection);
	buf_puts(out, "<coverage");
	put_rates(out, totals);
	buf_printf(out,
		   " lines-covered=\"%" PRIu64 "\" lines-valid=\"%" PRIu64
		   "\" branches-covered=\"%" PRIu64 "\" branches-valid=\"%" PRIu64
		   "\" version=\"%s %s\" timestamp=\"%" PRIu64 "\">\n<sources><source>",
		   totals->lines.covered, totals->lines.total, totals->branches.covered,
		   totals->branches.total, PACKAGE_NAME, PACKAGE_VERSION, timestamp);
	buf_markup_name(out, (struct span){source->data, MAX(source->len - 1, 1)});
	buf_puts(out, "</source></sources>\n<packages>\n");
	for (size_t next = 0; next < document->classes.len;)
		next = put_package(document, next);
	buf_puts(out, "</packages>\n</coverage>\n");
}

static void
collect_names(struct document *document, const struct coverage *coverage)
{
	const cov_entry_list *entries = &document->file.lines.entries;

	for (size_t i = 0; i < coverage->files.len; i++) {
		coverage_unpack(coverage->files.items[i], &document->file);
		for (size_t e = 0; e < entries->len; e++)
			function_names_add(&document->names, entries->items[e].name);
	}
}

static bool
write_cobertura(const struct coverage *coverage, const struct write_options *options,
		struct output *out, struct error *error)
{
	if (!coverage_refuse_heat(coverage, "-t cobertura", error))
		return false;

	struct arena arena = {0};
	const char *const *demangler = demangler_words(chosen_demangler(&options->report), &arena);
	struct document document = {.out = out, .has_methods = !options->coverage.omits_methods};
	struct outline outline = outline_of(coverage, false);

	if (demangler && document.has_methods)
		collect_names(&document, coverage);

	const bool ok = function_names_demangle(&document.names, demangler, error);

	if (ok)
		put_document(&document, &outline, &coverage->selection);
	outline_free(&outline);
	free(document.classes.items);
	buf_free(&document.source_directory);
	source_paths_free(&document.paths);
	function_names_free(&document.names);
	unpacked_file_free(&document.file);
	arena_free(&arena);
	return ok;
}

const struct format format_cobertura = {
    .name = "cobertura",
    .families = FAMILY_BIT(FAMILY_COVERAGE),
    .write_coverage = write_cobertura,
    .options = "demangle demangler no-methods",
};
