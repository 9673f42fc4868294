/* The start and finish of a filter: opens its output, and commits or discards it at the end. */
#include "filter/filter.h"

#include "base/diag.h"
#include "io/progress.h"

bool
filter_start(struct filter *filter, struct operands inputs)
{
	if (filter->abbreviates && filter->bare)
		misuse("--abbreviate is only for a stream that has its marks");
	reader_init(&filter->in, inputs.words, inputs.count, filter->rules, &filter->error);
	if (failed(&filter->error) ||
	    !output_open(&filter->out, filter->output_path, &filter->error))
		return false;
	if (!output_is_terminal(&filter->out))
		progress_start();
	if (!filter->bare)
		(filter->abbreviates ? write_abbreviated_mark : write_open_mark)(&filter->out);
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

uint64_t
llvm_from_environment(void)
{
	const char *text = getenv("PROF_LLVM");
	uint64_t release = 0;

	if (text && *text && (!parse_decimal(span_of(text), &release) || release == 0))
		misuse("PROF_LLVM: expected a release of LLVM such as 19, found '%s'", text);
	return release;
}
