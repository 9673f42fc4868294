/*
 * Translates llvm-profdata's options for heap profiles and correlation into the filters' options.
 */
#include "heap.h"

#include <time.h>

const char *const correlate_words[] = {"debug-info", "binary", NULL};

void
stage_binaries(struct stage *parse, const string_list *programs)
{
	for (size_t i = 0; i < programs->len; i++)
		stage_string(parse, "--binary", programs->items[i]);
}

void
heap_add_parse_options(struct stage *parse, const struct heap_options *o)
{
	if (o->debuginfod)
		misuse("--debuginfod is not supported: fetch the programs with debuginfod-find, "
		       "and give --debug-file-directory");
	if (o->debug_infos.len && o->binary_files.len)
		misuse_as(PROBLEM_TWO_CORRELATIONS, "", NULL);
	if (o->correlate >= 0 && !o->directories.len)
		misuse_as(PROBLEM_CORRELATE_WHERE, "", NULL);
	stage_word(parse, "--heap-order");
	stage_binaries(parse, &o->profiled_binaries);
	stage_binaries(parse, &o->binary_files);
	stage_binaries(parse, &o->debug_infos);
	for (size_t i = 0; i < o->directories.len; i++)
		stage_string(parse, "--debug-file-directory", o->directories.items[i]);
}

void
heap_add_write_options(struct stage *fmt, const struct heap_options *o)
{
	stage_number(fmt, "--heap-version", o->version);
	stage_string(fmt, "--heap-schema", o->full_schema ? "full" : NULL);
	if (o->random_hotness)
		stage_number(fmt, "--random-hotness", o->seed ? o->seed : (uint64_t)time(NULL));
}

void
heap_options_free(struct heap_options *o)
{
	free(o->profiled_binaries.items);
	free(o->binary_files.items);
	free(o->debug_infos.items);
	free(o->directories.items);
}
