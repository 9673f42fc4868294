/* Turns --supplement-instr-with-sample into a prof-supplement stage. */
#include "supplement.h"

struct stage *
add_supplement(struct pipeline *pipeline, const struct common_options *common,
	       const struct supplement_options *o)
{
	if (common->kind == LLVM_SAMPLE)
		misuse_as(PROBLEM_SUPPLEMENT_KIND, "", NULL);

	struct stage *supplement = pipeline_add(pipeline, "prof-supplement");

	stage_word(supplement, "--first");
	stage_number(supplement, "--min-counters", o->min_counters);
	stage_string(supplement, "--zero-ratio", o->zero_ratio);
	stage_number(supplement, "--cold-count", o->cold_count ? o->cold_count : OPTION_UNSET);
	stage_word(supplement, "--samples");

	struct stage *parse = stage_add_producer(supplement, "prof-parse");

	add_common_parse_options(parse, &(struct common_options){.kind = LLVM_SAMPLE});
	stage_file(parse, o->samples);
	return parse;
}
