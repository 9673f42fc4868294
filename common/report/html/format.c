/* prof-fmt -t html: a directory of pages with -o, and otherwise one page on standard output. */
#include "formats/shared/format.h"

#include "report/html/html.h"

static bool
write_html(const struct coverage *coverage, const struct write_options *options, struct output *out,
	   struct error *error)
{
	const char *const demangler[] = {options->report.demangler, NULL};
	const struct html_options html = {
	    HTML_DEFAULTS,
	    .title = options->coverage.title,
	    .demangler = demangler[0] ? demangler : NULL,
	    .lists_all_instantiations = options->show.all_functions,
	};

	return options->directory ? html_write_directory(coverage, &html, options->directory, error)
				  : html_write_page(coverage, &html, out, error);
}

const struct format format_html = {
    .name = "html",
    .families = FAMILY_BIT(FAMILY_COVERAGE),
    .writes_directory = true,
    .write_coverage = write_html,
    .options = "all-functions demangle demangler title",
};
