/* llvm-cov show -format=html: the pages of prof-fmt -t html, for the files that were chosen. */
#include "job.h"
#include "report/html/html.h"

static void
list_chosen_files(struct job *job, struct coverage *coverage)
{
	sort_chosen_files(job);
	for (size_t i = 0; i < job->chosen.len; i++) {
		const struct cov_file *chosen = job->chosen.items[i];

		if (i && chosen->source == job->chosen.items[i - 1]->source)
			continue;

		const struct covered_file file = {
		    .path = chosen->source->path, .functions = chosen, .selected = &whole_file};

		*ARRAY_PUSH(coverage->files) = arena_copy(&job->arena, &file, sizeof file);
	}
}

void
show_html(struct job *job)
{
	const struct show_options *show = &job->request->show;
	const char *path = show->directory;
	const struct html_options options = {
	    .title = show->title,
	    .created = time_of_profile(job),
	    .demangler = demangler_command(job),
	    .lists_all_instantiations = show->instantiations,
	    .has_directory_pages = show->directory_pages,
	    .has_binary_counts = show->binary_counters,
	    .tab_size = (unsigned)show->tab_size,
	    .high_percent = show->watermarks.high,
	    .low_percent = show->watermarks.low,
	    .local_paths = job->local_paths,
	};
	struct coverage coverage = {0};

	list_chosen_files(job, &coverage);
	if (path && *path) {
		struct output_directory *directory =
		    output_directory_start(path, "html", false, &job->error);

		if (directory)
			html_write_directory(&coverage, &options, directory, &job->error);
		output_directory_finish(directory, &job->error);
	} else {
		html_write_page(&coverage, &options, &job->out, &job->error);
	}
	coverage_free(&coverage);
}
