#include "commands.h"

struct operands
command_parse(const char *name, const char *synopsis, const char *purpose,
	      const struct option *options, int argc, char *argv[])
{
	const struct program program = {name, synopsis, purpose, options, DIALECT_LLVM};

	return options_parse(&program, argc, argv);
}

void
parse_as_llvm(struct stage *parse, const struct common_options *common)
{
	static const char *const kinds[] = {NULL, "instr", "sample", "memory"};

	stage_word(parse, "--allow-empty");
	stage_string(parse, "--kind", kinds[common->kind]);
}
