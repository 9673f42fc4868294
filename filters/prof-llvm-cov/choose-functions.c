/* Decides which functions show lists, and under which names functions appear. */
#include <fnmatch.h>

#include "io/source.h"
#include "job.h"

struct name_filter {
	const string_list *parts;
	regex_list patterns;
	string_list globs;
	bool in_own_section; /* of the allowlist that is being read */
	struct arena *arena;
	struct buf name;
};

/* An allowlist has lines "allowlist_fun:GLOB". It may have sections for other tools too. */
static bool
take_allowlist_line(void *context, struct span line, struct error *error)
{
	struct name_filter *filter = context;

	if (span_skip(&line, SPAN("["))) {
		const char *section = arena_string(filter->arena, span_cut(&line, ']'));

		filter->in_own_section = fnmatch(section, "llvmcov", 0) == 0;
	} else if (span_find(line, SPAN(":")) == SPAN_ABSENT) {
		return fail(error, "expected allowlist_fun:NAME, found '%.*s'", SPAN_BRIEF(line));
	} else if (filter->in_own_section && span_skip(&line, SPAN("allowlist_fun:"))) {
		*ARRAY_PUSH(filter->globs) = arena_string(filter->arena, line);
	}
	return true;
}

static bool
name_matches(struct name_filter *filter, struct span name)
{
	filter->name.len = 0;
	buf_put(&filter->name, name);

	const char *text = buf_string(&filter->name);

	for (size_t i = 0; i < filter->parts->len; i++)
		if (strstr(text, filter->parts->items[i]))
			return true;
	for (size_t i = 0; i < filter->globs.len; i++)
		if (fnmatch(filter->globs.items[i], text, 0) == 0)
			return true;
	return regex_list_matches(&filter->patterns, text);
}

static bool
has_bound(struct coverage_bounds bounds)
{
	return bounds.above >= 0 || bounds.below >= 0;
}

static bool
meets_a_bound(struct coverage_bounds bounds, struct cov_tally tally)
{
	double percent = cov_percent(tally);

	return (bounds.above >= 0 && percent > bounds.above) || percent < bounds.below;
}

static bool
coverage_matches(struct job *job, const struct cov_function *function)
{
	const struct selection_options *options = &job->request->selection;
	struct cov_summary summary = cov_summarize_function(function, &job->segments);

	return meets_a_bound(options->regions, summary.of[COV_REGIONS]) ||
	       meets_a_bound(options->lines, summary.of[COV_LINES]);
}

/* A function must match one of the options about names, and one of those about coverage. */
bool
choose_functions(struct job *job)
{
	const struct selection_options *options = &job->request->selection;
	bool by_name = options->names.len || options->name_patterns.len || options->name_lists.len;
	bool by_coverage = has_bound(options->regions) || has_bound(options->lines);

	if (!by_name && !by_coverage)
		return true;

	struct name_filter filter = {
	    .parts = &options->names,
	    .patterns = patterns_compile(&options->name_patterns, "name-regex"),
	    .arena = &job->arena,
	};

	for (size_t i = 0; i < options->name_lists.len && !failed(&job->error); i++) {
		filter.in_own_section = true;
		read_list(options->name_lists.items[i], take_allowlist_line, &filter, &job->error);
	}
	job->selects_functions = true;
	for (size_t i = 0; i < job->chosen.len; i++) {
		const struct cov_file *file = job->chosen.items[i];
		struct cov_file part = {
		    file->source, arena_array(&job->arena, file->nfunctions, sizeof(void *)), 0};

		for (size_t f = 0; f < file->nfunctions; f++)
			if ((!by_name || name_matches(&filter, file->functions[f]->name)) &&
			    (!by_coverage || coverage_matches(job, file->functions[f])))
				part.functions[part.nfunctions++] = file->functions[f];
		job->chosen.items[i] = arena_copy(&job->arena, &part, sizeof part);
	}
	regex_list_free(&filter.patterns);
	free(filter.globs.items);
	buf_free(&filter.name);
	return !failed(&job->error);
}

const char *const *
demangler_command(struct job *job)
{
	const string_list *words = &job->request->demangler;

	if (!words->len)
		return NULL;
	return memcpy(arena_array(&job->arena, words->len + 1, sizeof *words->items), words->items,
		      words->len * sizeof *words->items);
}

bool
name_functions(struct job *job)
{
	const char *const *command = demangler_command(job);

	for (size_t i = 0; command && i < job->set.functions.len; i++)
		function_names_add(&job->names, job->set.functions.items[i].name);
	return function_names_demangle(&job->names, command, &job->error);
}
