#include "memory.h"

#include <time.h>

const char *const correlate_words[] = {"debug-info", "binary", NULL};

void
memory_parse_words(struct stage *parse, const struct memory_options *o)
{
	if (o->debuginfod)
		misuse("--debuginfod is not supported: fetch the programs with debuginfod-find, "
		       "and give --debug-file-directory");
	if (o->debug_info && o->binary_file)
		misuse_as(PROBLEM_TWO_CORRELATIONS, "", NULL);
	if (o->correlate >= 0 && !o->directories.len)
		misuse_as(PROBLEM_CORRELATE_WHERE, "", NULL);
	stage_word(parse, "--heap-order");
	stage_string(parse, "--binary", o->profiled_binary);
	stage_string(parse, "--binary", o->binary_file);
	stage_string(parse, "--binary", o->debug_info);
	for (size_t i = 0; i < o->directories.len; i++)
		stage_string(parse, "--debug-file-directory", o->directories.items[i]);
}

void
memory_write_words(struct stage *fmt, const struct memory_options *o)
{
	stage_number(fmt, "--heap-version", o->version);
	stage_string(fmt, "--heap-schema", o->full_schema ? "full" : NULL);
	if (o->random_hotness)
		stage_number(fmt, "--random-hotness", o->seed ? o->seed : (uint64_t)time(NULL));
}
