/* What the fuzzers of coverage do with a function that a reader has accepted. */
#ifndef FUZZ_COVERAGE_H
#define FUZZ_COVERAGE_H

#include "coverage/function-record.h"
#include "coverage/lines.h"
#include "fuzz.h"

/* A function may span millions of lines, and counting them would only slow the fuzzer down. */
static inline bool
is_short(const struct cov_function *function)
{
	for (uint32_t i = 0; i < function->nregions; i++)
		if (function->regions[i].range.end_line > 2000)
			return false;
	return true;
}

static inline void
count_lines(const struct cov_file *file)
{
	struct cov_segments segments = {0};
	struct cov_lines lines = {0};

	for (size_t i = 0; i < file->nfunctions; i++)
		if (!is_short(file->functions[i]))
			return;
	cov_lines_add_file(&lines, file, &segments);
	cov_lines_finish(&lines);
	cov_lines_free(&lines);
	cov_segments_free(&segments);
}

/* The function's record must be readable, and must give the same record again. */
static inline void
check_function(const struct cov_function *function)
{
	struct function_record_maker first = {0}, second = {0};
	struct cov_set set = {0};
	struct error error = {0};

	if (!cov_set_add_record(&set, function_record_make(&first, function), &error))
		abort();
	function_record_make(&second, set.functions.items);
	if (!span_equal(buf_view(&first.map), buf_view(&second.map)) ||
	    first.fields.len != second.fields.len)
		abort();
	for (uint32_t i = 0, pair[2]; i < function->ndecisions; i++)
		cov_decision_find_pair(&function->decisions[i], 0, pair);
	count_lines(&(struct cov_file){function->files[COV_MAIN_FILE], &function, 1});
	function_record_maker_free(&first);
	function_record_maker_free(&second);
	cov_set_free(&set);
}

#endif
