/* prof-fmt -t html: a directory of pages, or one page that needs no other file. */
#include "formats/shared/format.h"

#include "report/coverage/heat.h"
#include "report/demangle.h"
#include "report/html/html.h"

static bool
write_html(const struct coverage *coverage, const struct write_options *options, struct output *out,
	   struct error *error)
{
	if (!refuse_gates_on_heat(coverage, options, error))
		return false;

	struct arena arena = {0};
	const struct html_options html = {
	    HTML_DEFAULTS,
	    .title = options->coverage.title,
	    .demangler = demangler_words(options->report.demangler, &arena),
	    .lists_all_instantiations = options->show.all_functions || coverage->is_heat,
	};
	const bool ok = options->directory
			    ? html_write_directory(coverage, &html, options->directory, error)
			    : html_write_page(coverage, &html, out, error);

	arena_free(&arena);
	return ok;
}

const struct format format_html = {
    .name = "html",
    .families = FAMILY_BIT(FAMILY_COVERAGE),
    .writes_directory = true,
    .write_coverage = write_html,
    .options = "all-functions demangle demangler title",
};
