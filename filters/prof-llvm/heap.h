/* llvm-profdata's options for heap profiles and correlation, and what they add to a pipeline. */
#ifndef PROF_LLVM_HEAP_H
#define PROF_LLVM_HEAP_H

#include "commands.h"

struct heap_options {
	string_list profiled_binaries, binary_files, debug_infos, directories;
	int correlate; /* an index in correlate_words, or -1 */
	uint64_t version, seed, max_warnings;
	bool full_schema, random_hotness, debuginfod;
};

extern const char *const correlate_words[];

/* clang-format off */
#define HEAP_DEFAULTS {.correlate = -1, .version = OPTION_UNSET}

/* Rows for the option tables of show and merge. */
#define HEAP_SHOW_OPTIONS(o) \
	OPT_LIST(0, "profiled-binary", "FILE", &(o)->profiled_binaries, \
		   "the program that wrote a raw heap profile"), \
	OPT_LIST(0, "debug-info", "FILE", &(o)->debug_infos, \
		   "a program whose debug info describes its counters"), \
	LLVM_NUMBER("max-debug-info-correlation-warnings", &(o)->max_warnings, \
		    "ignored, since correlation gives at most one warning")
#define HEAP_MERGE_OPTIONS(o) \
	HEAP_SHOW_OPTIONS(o), \
	OPT_LIST(0, "binary-file", "FILE", &(o)->binary_files, \
		   "a program whose sections describe its counters"), \
	OPT_LIST(0, "debug-file-directory", "DIR", &(o)->directories, \
		 "find programs by build id in DIR"), \
	OPT_CHOICE(0, "correlate", "HOW", &(o)->correlate, correlate_words, \
		   "ignored, since each raw profile says how it is correlated"), \
	OPT_FLAG(0, "debuginfod", &(o)->debuginfod, "not supported: nothing is downloaded"), \
	OPT_NUMBER(0, "memprof-version", "N", &(o)->version, 2, 4, \
		   "write version N of the heap section"), \
	OPT_FLAG(0, "memprof-full-schema", &(o)->full_schema, \
		 "write every statistic of each allocation context"), \
	OPT_FLAG(0, "memprof-random-hotness", &(o)->random_hotness, \
		 "mark allocation contexts cold or not cold at random"), \
	LLVM_NUMBER("memprof-random-hotness-seed", &(o)->seed, \
		    "seed --memprof-random-hotness with N; 0 uses the clock")
/* clang-format on */

/* These add options to the prof-parse stage and to the prof-fmt stage. */
void heap_add_parse_options(struct stage *parse, const struct heap_options *o);
void heap_add_write_options(struct stage *fmt, const struct heap_options *o);

/* Adds a --binary for each of the programs. */
void stage_binaries(struct stage *parse, const string_list *programs);

void heap_options_free(struct heap_options *o);

#endif
