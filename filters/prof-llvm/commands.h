/* llvm-profdata's subcommands. Each turns its command line into a pipeline. */
#ifndef PROF_LLVM_COMMANDS_H
#define PROF_LLVM_COMMANDS_H

#include "base/diag.h"
#include "dropin/pipeline.h"

struct command {
	const char *name;
	/*
	 * Runs the subcommand, whose name is argv[0], and returns the pipeline's exit status. It
	 * exits on a usage error.
	 */
	int (*run)(struct pipeline *pipeline, int argc, char *argv[]);
};

enum llvm_kind { LLVM_ANY_KIND, LLVM_INSTR, LLVM_SAMPLE, LLVM_HEAP };
enum llvm_encoding { LLVM_DEFAULT_ENCODING, LLVM_BINARY, LLVM_EXTBINARY, LLVM_TEXT, LLVM_GCC };
enum llvm_show_format { LLVM_SHOW_TEXT, LLVM_SHOW_JSON, LLVM_SHOW_YAML };

/* The options that every subcommand has. */
struct common_options {
	const char *output;
	int kind; /* enum llvm_kind */
	uint64_t hot_cutoff, hot_count, cold_cutoff, cold_count;
};

#define COMMON_DEFAULTS                                                                     \
	{                                                                                   \
		NULL, LLVM_ANY_KIND, OPTION_UNSET, OPTION_UNSET, OPTION_UNSET, OPTION_UNSET \
	}

#define LLVM_NUMBER(name, target, help) OPT_NUMBER(0, name, "N", target, 0, UINT64_MAX, help)

/* clang-format off */
#define THRESHOLD_OPTIONS(o) \
	OPT_MILLIONTHS("profile-summary-cutoff-hot", &(o)->hot_cutoff, UINT64_MAX, \
		    "hot counts make up SHARE of the total (99% or 990000)"), \
	LLVM_NUMBER("profile-summary-hot-count", &(o)->hot_count, \
		    "treat counts of N or more as hot"), \
	OPT_MILLIONTHS("profile-summary-cutoff-cold", &(o)->cold_cutoff, UINT64_MAX, \
		    "cold counts are those left after the hottest SHARE of the total"), \
	LLVM_NUMBER("profile-summary-cold-count", &(o)->cold_count, \
		    "treat counts of N or less as cold")

#define COMMON_OPTIONS(o, pipeline) \
	OPT_STRING('o', "output", "FILE", &(o)->output, "write to FILE"), \
	OPT_SELECT(0, "instr", &(o)->kind, LLVM_INSTR, "read instrumentation profiles"), \
	OPT_SELECT(0, "sample", &(o)->kind, LLVM_SAMPLE, "read sample profiles"), \
	THRESHOLD_OPTIONS(o), \
	PIPELINE_OPTIONS(pipeline)
/* clang-format on */

/*
 * Parses a subcommand's options as LLVM would, and returns its operands. The command is empty if a
 * link's name chose it.
 */
struct operands command_parse(const char *command, const char *synopsis, const char *purpose,
			      const struct option *options, int argc, char *argv[]);

/* Exits with a usage error unless there are exactly count operands. count is 1 or 2. */
void expect_profiles(const char *command, struct operands files, size_t count);

/*
 * Adds the options that every prof-parse stage needs: to accept what llvm-profdata accepts, and to
 * read the kind of profile that the user named.
 */
void add_common_parse_options(struct stage *parse, const struct common_options *common);

int run_merge(struct pipeline *pipeline, int argc, char *argv[]);
int run_show(struct pipeline *pipeline, int argc, char *argv[]);
int run_overlap(struct pipeline *pipeline, int argc, char *argv[]);
int run_order(struct pipeline *pipeline, int argc, char *argv[]);
int run_profgen(struct pipeline *pipeline, int argc, char *argv[]);
int run_create_llvm_prof(struct pipeline *pipeline, int argc, char *argv[]);
int run_create_gcov(struct pipeline *pipeline, int argc, char *argv[]);

#endif
