/* The start and finish of a filter: opens its output, and commits or discards it at the end. */
#include "filter/filter.h"

#include "base/diag.h"
#include "io/progress.h"

bool
filter_start(struct filter *filter, struct operands inputs)
{
	reader_init(&filter->in, inputs.words, inputs.count, filter->rules, &filter->error);
	if (failed(&filter->error) ||
	    !output_open(&filter->out, filter->output_path, &filter->error))
		return false;
	if (!output_is_terminal(&filter->out))
		progress_start();
	if (!filter->bare)
		write_open_mark(&filter->out);
	return true;
}

int
filter_finish(struct filter *filter)
{
	progress_stop();
	reader_free(&filter->in);
	if (!failed(&filter->error)) {
		if (!filter->bare)
			write_close_mark(&filter->out);
		if (output_commit(&filter->out, &filter->error))
			return EXIT_SUCCESS;
	}
	complain_of(&filter->error);
	output_discard(&filter->out);
	return EXIT_FAILURE;
}
