#include "converter.h"

#include "program/guard.h"

static bool
is_refused(struct span name, const struct refusal *refusal)
{
	const struct span refused = span_of(refusal->name);

	return span_ends(refused, SPAN("_")) ? span_starts(name, refused)
					     : span_equal(name, refused);
}

void
refuse_options(const struct refusal *refusals, char *const argv[])
{
	for (char *const *word = argv + 1; *word; word++) {
		struct span rest = span_of(*word);

		if (!span_skip(&rest, SPAN("-")))
			continue;
		span_skip(&rest, SPAN("-"));

		const struct span name = span_cut(&rest, '=');

		for (const struct refusal *refusal = refusals; refusal->name; refusal++)
			if (is_refused(name, refusal))
				misuse("--%.*s is not supported: %s", SPAN_BRIEF(name),
				       refusal->advice);
	}
}

void
converter_parse(const char *name, const char *synopsis, const char *purpose,
		const struct option *options, int argc, char *argv[])
{
	const struct operands operands =
	    command_parse(name, synopsis, purpose, options, argc, argv);

	if (operands.count)
		misuse_as(PROBLEM_TOO_MANY_OPERANDS, "", "expected only options, found '%s'",
			  operands.words[0]);
}

void
guard_recording(const char *recording, const char *output)
{
	char *inputs[] = {xstrdup(recording), NULL};
	const bool is_same = is_among_inputs(output, (struct operands){inputs, 1});

	free(inputs[0]);
	if (is_same)
		die("%s: will not replace the recording; give the profile another name", output);
}

struct stage *
add_symbolize(struct pipeline *pipeline, const char *recording)
{
	if (recording) {
		struct stage *parse = pipeline_add(pipeline, "prof-parse");

		stage_string(parse, "--kind", "address");
		stage_file(parse, recording);
	}

	struct stage *symbolize = pipeline_add(pipeline, "prof-symbolize");

	stage_word(symbolize, "--abbreviate");
	return symbolize;
}

struct stage *
add_writer(struct pipeline *pipeline, const char *type, const char *output)
{
	struct stage *fmt = pipeline_add(pipeline, "prof-fmt");

	stage_string(fmt, "-t", type);
	stage_string(fmt, "--llvm", pipeline->release);
	stage_string(fmt, "-o", output);
	return fmt;
}
