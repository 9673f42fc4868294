/* gcov's command line. */
#ifndef PROF_GCOV_REQUEST_H
#define PROF_GCOV_REQUEST_H

#include "base/arena.h"
#include "base/options.h"
#include "report/regex-list.h"

enum output_kind {
	OUTPUT_LISTINGS,
	OUTPUT_INTERMEDIATE, /* -i: JSON from GCC 9 on, and otherwise lines of text */
	OUTPUT_JSON,
};

/* An --include or an --exclude. The last one that matches a function decides. */
struct name_filter {
	regex_list pattern;
	bool includes;
};

struct request {
	struct operands operands;
	const char *object_directory, *notes_path, *data_path, *source_prefix;
	int output; /* an output_kind */
	bool no_output, to_stdout, relative_only, progress;

	/* What to show. */
	bool blocks, branches, branch_counts, unconditional, conditions, function_summaries;
	bool demangles, human_readable, colours, hotness, verbose;

	/* How to name the files. */
	bool long_names, preserves_paths, hashes_names;

	ARRAY(struct name_filter) filters;
	bool has_includes, filters_demangled;
	struct arena arena;
};

/* Exits after --help and --version, and on misuse. */
void request_parse(struct request *request, int argc, char *argv[]);
void request_free(struct request *request);

/* Spells out each long option that is abbreviated or has only one dash, as GCC or LLVM allows. */
void spell_out_options(const struct option *options, char *argv[], struct arena *arena);

#endif
