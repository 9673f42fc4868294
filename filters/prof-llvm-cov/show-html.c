/* llvm-cov show -format=html: the pages of prof-fmt -t html, for the files that were chosen. */
#include "job.h"
#include "report/html/html.h"

/* The file with only the functions that the options select. */
static const struct cov_file *
wanted_part(struct job *job, const struct cov_file *file)
{
	if (!job->is_wanted)
		return file;

	struct cov_file part = {
	    .source = file->source,
	    .functions = arena_array(&job->arena, file->nfunctions, sizeof(void *)),
	};

	for (size_t i = 0; i < file->nfunctions; i++)
		if (job->is_wanted[job_index_of(job, file->functions[i])])
			part.functions[part.nfunctions++] = file->functions[i];
	return arena_copy(&job->arena, &part, sizeof part);
}

static void
list_chosen_files(struct job *job, struct coverage *coverage)
{
	sort_chosen_files(job);
	for (size_t i = 0; i < job->chosen.len; i++) {
		const struct cov_file *chosen = job->chosen.items[i];

		if (i && chosen == job->chosen.items[i - 1])
			continue;

		const struct covered_file file = {.path = chosen->source->path,
						  .functions = wanted_part(job, chosen),
						  .selected = &whole_file};

		*ARRAY_PUSH(coverage->files) = arena_copy(&job->arena, &file, sizeof file);
	}
}

static struct html_options
options_of(struct job *job)
{
	const struct show_options *show = &job->request->show;
	struct html_options options = {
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

	return options;
}

void
show_html(struct job *job)
{
	const char *path = job->request->show.directory;
	const struct html_options options = options_of(job);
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
