#include "report/coverage/outline.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "base/cpu.h"
#include "io/file-path.h"

typedef ARRAY(struct outline_row) row_list;

/* What the threads that count the files share. */
struct census {
	const struct coverage *coverage;
	struct outline_row *rows; /* one for each file of the coverage */
	atomic_size_t next;
	bool keeps_lines;
};

/* Takes the results out of a thread's unpacked file, and leaves it its working memory. */
static struct unpacked_file *
take_lines(struct unpacked_file *unpacked)
{
	struct unpacked_file *kept = xcalloc(1, sizeof *kept);

	kept->lines = unpacked->lines;
	kept->segments.list = unpacked->segments.list;
	kept->conditions = unpacked->conditions;
	kept->totals = unpacked->totals;
	memset(&unpacked->lines, 0, sizeof unpacked->lines);
	memset(&unpacked->segments.list, 0, sizeof unpacked->segments.list);
	memset(&unpacked->conditions, 0, sizeof unpacked->conditions);
	return kept;
}

/* A tracefile can put a branch or a function on a line that has no count. */
static bool
gets_row(const struct coverage *coverage, const struct cov_totals *totals)
{
	if (coverage->is_heat)
		return totals->samples || totals->functions.covered;
	return totals->lines.total || totals->branches.total || totals->functions.total ||
	       totals->conditions.total;
}

static void
count_some_files(void *context, unsigned thread)
{
	struct census *census = context;
	struct unpacked_file unpacked = {0};

	(void)thread;
	for (size_t i; (i = census->next++) < census->coverage->files.len;) {
		const struct covered_file *file = census->coverage->files.items[i];

		coverage_unpack(file, &unpacked);
		census->rows[i] = (struct outline_row){file->path, unpacked.totals, file, NULL};
		if (census->keeps_lines && gets_row(census->coverage, &unpacked.totals))
			census->rows[i].unpacked = take_lines(&unpacked);
	}
	unpacked_file_free(&unpacked);
}

/* A row for each file that has code, with its whole path. */
static row_list
count_files(const struct coverage *coverage, bool keeps_lines)
{
	row_list files = {0};

	ARRAY_RESERVE(files, coverage->files.len + 1);

	struct census census = {
	    .coverage = coverage, .rows = files.items, .keeps_lines = keeps_lines};

	run_on_threads(thread_limit(), count_some_files, &census);
	for (size_t i = 0; i < coverage->files.len; i++)
		if (gets_row(coverage, &files.items[i].totals))
			files.items[files.len++] = files.items[i];
	return files;
}

/* Paths are sorted, so what the first and the last of some files share, all of them share. */
static size_t
shared_length(const row_list *files, size_t first, size_t end)
{
	return common_directory_length(files->items[first].path, files->items[end - 1].path);
}

/* Adds the directories that a file is the first to be in, from the outermost to the innermost. */
static void
add_directories(struct outline *outline, const row_list *files, size_t first)
{
	struct span path = files->items[first].path;
	size_t known = first ? shared_length(files, first - 1, first + 1) : outline->root.len;

	for (size_t length = known + 1; length <= path.len; length++) {
		if (path.ptr[length - 1] != '/')
			continue;

		struct span directory = {path.ptr, length};
		struct outline_row row = {.path = span_after(directory, outline->root.len)};
		size_t end = first;

		for (; end < files->len && span_starts(files->items[end].path, directory); end++)
			cov_totals_add(&row.totals, &files->items[end].totals);
		if (end - first == 1)
			return;
		if (shared_length(files, first, end) == length)
			*ARRAY_PUSH(outline->rows) = row;
	}
}

struct outline
outline_of(const struct coverage *coverage, bool keeps_lines)
{
	row_list files = count_files(coverage, keeps_lines);
	struct outline outline = {.root = SPAN("")};

	if (files.len)
		outline.root =
		    (struct span){files.items[0].path.ptr, shared_length(&files, 0, files.len)};
	for (size_t i = 0; i < files.len; i++) {
		struct outline_row row = files.items[i];

		add_directories(&outline, &files, i);
		row.path = span_after(row.path, outline.root.len);
		*ARRAY_PUSH(outline.rows) = row;
		cov_totals_add(&outline.totals, &row.totals);
	}
	free(files.items);
	return outline;
}

void
outline_free(struct outline *outline)
{
	for (size_t i = 0; i < outline->rows.len; i++) {
		if (outline->rows.items[i].unpacked)
			unpacked_file_free(outline->rows.items[i].unpacked);
		free(outline->rows.items[i].unpacked);
	}
	free(outline->rows.items);
}

struct cov_tally
branches_of_line(const struct cov_line *line)
{
	struct cov_tally branches = {0};

	for (uint32_t i = 0; i < line->noutcomes; i++)
		cov_tally_count(&branches, line->outcomes[i].count != 0);
	return branches;
}

void
buf_covered_share(struct buf *out, struct cov_tally tally)
{
	if (!tally.total) {
		buf_putc(out, '-');
		return;
	}

	uint64_t hundredths = scale_down(10000, (struct ratio){tally.covered, tally.total});

	buf_printf(out, "%" PRIu64 ".%02" PRIu64 "%%", hundredths / 100, hundredths % 100);
}

void
buf_uncovered_ranges(struct buf *out, const struct coverage *coverage,
		     const struct covered_file *file, struct unpacked_file *scratch)
{
	coverage_unpack(file, scratch);

	const struct cov_lines *lines = &scratch->lines;
	const struct cov_line *all = lines->lines.items;
	size_t start = out->len;

	for (size_t first = 0; first < lines->lines.len; first++) {
		size_t last = first;

		if (all[first].count)
			continue;
		while (last + 1 < lines->lines.len && !all[last + 1].count &&
		       (!coverage->selection.is_patch ||
			cov_ranges_have_all(&file->selected->changed, all[last].number,
					    all[last + 1].number)))
			last++;
		if (out->len > start)
			buf_putc(out, ',');
		buf_decimal(out, all[first].number);
		if (last > first) {
			buf_putc(out, '-');
			buf_decimal(out, all[last].number);
		}
		first = last;
	}
}
