/* What the subcommands share: parsing their options, and starting the stage that reads. */
#include "commands.h"

#include <stdio.h>

struct operands
command_parse(const char *command, const char *synopsis, const char *purpose,
	      const struct option *options, int argc, char *argv[])
{
	static char name[256]; /* static, because the parser quotes it in later messages */

	snprintf(name, sizeof name, "%s%s%s", diag_program(), *command ? " " : "", command);

	const struct program program = {name, synopsis, purpose, options, DIALECT_LLVM};

	return options_parse(&program, argc, argv);
}

void
expect_profiles(const char *command, struct operands files, size_t count)
{
	if (files.count != count)
		misuse_as(files.count > count ? PROBLEM_TOO_MANY_OPERANDS
					      : PROBLEM_TOO_FEW_OPERANDS,
			  "", "%s takes %s, and was given %zu", command,
			  count == 1 ? "one profile" : "two profiles", files.count);
}

void
add_common_parse_options(struct stage *parse, const struct common_options *common)
{
	static const char *const kinds[] = {NULL, "instr", "sample", "memory"};

	stage_word(parse, "--allow-empty");
	stage_word(parse, "--as-llvm");
	stage_string(parse, "--kind", kinds[common->kind]);
	stage_flag(parse, "--abbreviate", common->kind == LLVM_SAMPLE);
}
