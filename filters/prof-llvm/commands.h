/* llvm-profdata's subcommands. Each turns its command line into a pipeline. */
#ifndef PROF_LLVM_COMMANDS_H
#define PROF_LLVM_COMMANDS_H

#include "base/diag.h"
#include "pipeline.h"

struct command {
	const char *name;
	/* argv[0] is the subcommand. It exits on misuse, and returns the status of the pipeline. */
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
#define COMMON_OPTIONS(o, pipeline) \
	OPT_STRING('o', "output", "FILE", &(o)->output, "write to FILE"), \
	OPT_SELECT(0, "instr", &(o)->kind, LLVM_INSTR, "instrumentation profiles"), \
	OPT_SELECT(0, "sample", &(o)->kind, LLVM_SAMPLE, "sample profiles"), \
	LLVM_NUMBER("profile-summary-cutoff-hot", &(o)->hot_cutoff, "millionths that are hot"), \
	LLVM_NUMBER("profile-summary-hot-count", &(o)->hot_count, "the count that is hot"), \
	LLVM_NUMBER("profile-summary-cutoff-cold", &(o)->cold_cutoff, "millionths not cold"), \
	LLVM_NUMBER("profile-summary-cold-count", &(o)->cold_count, "the count that is cold"), \
	PIPELINE_OPTIONS(pipeline)
/* clang-format on */

/* Parses a subcommand's words in LLVM's dialect. */
struct operands command_parse(const char *command, const char *synopsis, const char *purpose,
			      const struct option *options, int argc, char *argv[]);

/* Exits unless there are that many operands, which is one or two. */
void expect_profiles(const char *command, struct operands files, size_t count);

/* Gives a prof-parse stage what it always needs: LLVM's leniency, and the kind asked for. */
void parse_as_llvm(struct stage *parse, const struct common_options *common);

int run_merge(struct pipeline *pipeline, int argc, char *argv[]);
int run_show(struct pipeline *pipeline, int argc, char *argv[]);
int run_overlap(struct pipeline *pipeline, int argc, char *argv[]);
int run_order(struct pipeline *pipeline, int argc, char *argv[]);

#endif
