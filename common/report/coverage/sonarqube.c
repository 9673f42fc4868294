/* prof-fmt -t sonarqube: SonarQube's generic test coverage, for sonar.coverageReportPaths. */
#include <inttypes.h>

#include "codec/escape.h"
#include "formats/shared/format.h"
#include "report/coverage/outline.h"

/* SonarQube refuses a whole report that has a line 0. */
static void
put_line(struct buf *out, const struct cov_line *line)
{
	const struct cov_tally branches = branches_of_line(line);

	if (!line->number)
		return;
	buf_puts(out, "<lineToCover lineNumber=\"");
	buf_decimal(out, line->number);
	buf_puts(out, line->count ? "\" covered=\"true" : "\" covered=\"false");
	if (branches.total)
		buf_printf(out, "\" branchesToCover=\"%" PRIu64 "\" coveredBranches=\"%" PRIu64,
			   branches.total, branches.covered);
	buf_puts(out, "\"/>\n");
}

/*
 * The scanner often runs in another job or container, where only a path relative to the project's
 * directory still holds. So a file below the working directory is named from there.
 */
static bool
write_sonarqube(const struct coverage *coverage, const struct write_options *options,
		struct output *out, struct error *error)
{
	struct unpacked_file file = {0};
	struct source_paths paths = {0};

	(void)options;
	if (!coverage_refuse_heat(coverage, "-t sonarqube", error))
		return false;
	buf_puts(&out->buf,
		 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage version=\"1\">\n");
	for (size_t i = 0; i < coverage->files.len; i++) {
		struct span path = coverage->files.items[i]->path;

		coverage_unpack(coverage->files.items[i], &file);
		if (!file.lines.lines.len)
			continue;
		if (!coverage->selection.root)
			source_path_skip_current(&paths, &path);
		buf_puts(&out->buf, "<file path=\"");
		buf_markup_name(&out->buf, path);
		buf_puts(&out->buf, "\">\n");
		for (size_t at = 0; at < file.lines.lines.len; at++) {
			put_line(&out->buf, &file.lines.lines.items[at]);
			output_drain(out);
		}
		buf_puts(&out->buf, "</file>\n");
	}
	buf_puts(&out->buf, "</coverage>\n");
	source_paths_free(&paths);
	unpacked_file_free(&file);
	return true;
}

const struct format format_sonarqube = {
    .name = "sonarqube",
    .families = FAMILY_BIT(FAMILY_COVERAGE),
    .write_coverage = write_sonarqube,
};
