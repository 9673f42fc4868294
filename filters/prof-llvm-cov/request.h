/* What a command line of llvm-cov asks for. */
#ifndef PROF_LLVM_COV_REQUEST_H
#define PROF_LLVM_COV_REQUEST_H

#include "base/arena.h"
#include "base/options.h"

enum command { COMMAND_EXPORT, COMMAND_REPORT, COMMAND_SHOW, COMMAND_COUNT };
enum output_format { FORMAT_TEXT, FORMAT_HTML, FORMAT_LCOV };
enum branch_style { BRANCHES_HIDDEN = -1, BRANCHES_COUNT, BRANCHES_PERCENT };

extern const char *const command_names[COMMAND_COUNT];

/* Where the function records come from: prof-cov makes them, unless a stream is named. */
struct input_options {
	const char *records;
	const char *profile;
	bool empty_profile;
	string_list objects, architectures;
	const char *compilation_dir;
	uint64_t threads; /* or 0 for one on each core */
	bool explain;
};

/* A percentage that a function's coverage must be above or below. It is negative if unset. */
struct coverage_bounds {
	double above, below;
};

struct selection_options {
	string_list sources; /* files and directories */
	string_list ignored_paths, included_paths, path_equivalences;
	string_list names, name_patterns, name_lists;
	struct coverage_bounds regions, lines;
};

struct export_options {
	bool summary_only, skip_expansions, skip_functions, skip_branches;
	bool unify_instantiations;
};

/* The optional columns of the tables. */
struct report_options {
	bool regions, instantiations, branches, mcdc;
	bool by_function;
};

/* The percentages at which the bars of an HTML report change colour. */
struct watermarks {
	double high, low;
};

struct show_options {
	bool line_counts, regions, line_counts_or_regions;
	bool expansions, instantiations, mcdc, binary_counters, created_time;
	int branches; /* enum branch_style */
	const char *directory, *title;

	/* These concern only HTML. */
	bool directory_pages;
	uint64_t tab_size;
	struct watermarks watermarks;
};

struct request {
	enum command command;
	int format;	  /* enum output_format */
	uint64_t release; /* of LLVM, or 0 to go by the profile */
	bool colours, strict;
	string_list demangler; /* a program and its arguments */
	struct input_options input;
	struct selection_options selection;
	struct export_options export;
	struct report_options report;
	struct show_options show;

	/* The options that concern the report, as words for the last stage of a pipeline. */
	string_list report_words;
	struct arena arena;
};

/* argv[0] is the command's name. It exits after --help, and on misuse. */
void request_parse(struct request *request, enum command command, int argc, char *argv[]);
void request_free(struct request *request);

#endif
