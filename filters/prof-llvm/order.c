/* Turns "llvm-profdata order" into the pipeline prof-parse | prof-order. */
#include "commands.h"

int
run_order(struct pipeline *pipeline, int argc, char *argv[])
{
	struct common_options common = COMMON_DEFAULTS;
	uint64_t held_out = OPTION_UNSET;
	const struct option options[] = {
	    COMMON_OPTIONS(&common, pipeline),
	    OPT_NUMBER(0, "num-test-traces", "N", &held_out, 0, UINT32_MAX,
		       "keep the last N traces aside, and score the order on them"),
	    OPT_END,
	};
	struct operands files =
	    command_parse("order", "[options] file",
			  "Order functions by temporal traces, as llvm-profdata order does.",
			  options, argc, argv);

	expect_profiles("order", files, 1);

	struct stage *parse = pipeline_add(pipeline, "prof-parse");
	struct stage *order = pipeline_add(pipeline, "prof-order");

	common.kind = LLVM_INSTR;
	stage_word(parse, "--each");
	add_common_parse_options(parse, &common);
	stage_file(parse, files.words[0]);
	stage_word(order, "--first");
	stage_number(order, "--test-traces", held_out);
	stage_string(order, "-o", common.output);
	return pipeline_run(pipeline);
}
