/* llvm-profdata's options for heap profiles and correlation, and what they add to a pipeline. */
#ifndef PROF_LLVM_HEAP_H
#define PROF_LLVM_HEAP_H

#include "commands.h"

struct heap_options {
	string_list profiled_binaries, binary_files, debug_infos, directories;
	int correlate; /* an index in correlate_words, or -1 */
	uint64_t version, seed, most_warnings;
	bool full_schema, random_hotness, debuginfod;
};

extern const char *const correlate_words[];

/* clang-format off */
#define HEAP_DEFAULTS {.correlate = -1, .version = OPTION_UNSET}

/* Rows for a table of options. */
#define HEAP_SHOW_OPTIONS(o) \
	OPT_LIST(0, "profiled-binary", "FILE", &(o)->profiled_binaries, \
		   "the program that wrote a raw heap profile"), \
	OPT_LIST(0, "debug-info", "FILE", &(o)->debug_infos, \
		   "a program whose debug info describes its counters"), \
	LLVM_NUMBER("max-debug-info-correlation-warnings", &(o)->most_warnings, \
		    "ignored: there is one warning at most")
#define HEAP_MERGE_OPTIONS(o) \
	HEAP_SHOW_OPTIONS(o), \
	OPT_LIST(0, "binary-file", "FILE", &(o)->binary_files, \
		   "a program whose sections describe its counters"), \
	OPT_LIST(0, "debug-file-directory", "DIR", &(o)->directories, \
		 "find programs by build id in DIR"), \
	OPT_CHOICE(0, "correlate", "HOW", &(o)->correlate, correlate_words, \
		   "ignored: a raw profile says which it needs"), \
	OPT_FLAG(0, "debuginfod", &(o)->debuginfod, "refused: nothing is downloaded"), \
	OPT_NUMBER(0, "memprof-version", "N", &(o)->version, 2, 4, \
		   "the version of the heap section"), \
	OPT_FLAG(0, "memprof-full-schema", &(o)->full_schema, "keep every number of a context"), \
	OPT_FLAG(0, "memprof-random-hotness", &(o)->random_hotness, \
		 "make contexts cold or not at random"), \
	LLVM_NUMBER("memprof-random-hotness-seed", &(o)->seed, "its seed; 0 takes the time")
/* clang-format on */

/* These add words to the stage that reads or writes. */
void heap_parse_words(struct stage *parse, const struct heap_options *o);
void heap_write_words(struct stage *fmt, const struct heap_options *o);

/* Adds a --binary for each of the programs. */
void stage_binaries(struct stage *parse, const string_list *programs);

void heap_options_free(struct heap_options *o);

#endif
