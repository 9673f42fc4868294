#include "lister.h"

#include "base/diag.h"

struct cached_text {
	struct source_text text;
	bool was_tried;
};

void
lister_init(struct lister *lister, struct job *job)
{
	const struct show_options *options = &job->request->show;

	*lister = (struct lister){
	    .job = job,
	    .options = options,
	    .out = &job->out,
	    .has_line_counts =
		options->line_counts || options->line_counts_or_regions || !options->regions,
	    .has_region_counts = options->regions || options->line_counts_or_regions,
	    .counts_are_binary =
		options->binary_counters ||
		(job->set.functions.len && job->set.functions.items->is_single_byte),
	    .texts = xcalloc(job->set.sources.len, sizeof *lister->texts),
	};
}

void
lister_free(struct lister *lister)
{
	for (size_t i = 0; i < lister->job->set.sources.len; i++)
		source_text_free(&lister->texts[i].text);
	free(lister->texts);
}

const struct source_text *
lister_text(struct lister *lister, const struct cov_source *source)
{
	struct cached_text *cached = &lister->texts[source->index];

	if (!cached->was_tried) {
		struct error error = {0};

		if (!source_text_read(&cached->text, lister->job->local_paths[source->index],
				      &error))
			complain("%s", error.text);
		cached->was_tried = true;
	}
	return cached->text.lines.len ? &cached->text : NULL;
}
