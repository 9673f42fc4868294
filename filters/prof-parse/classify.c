#include "classify.h"

#include "registry/registry.h"

bool
classify_unrecognized(unsigned wanted, struct error *error)
{
	if (error->is_elsewhere || error->problem)
		return false;
	error->problem = wanted == FAMILY_BIT(FAMILY_SAMPLE) ? PROBLEM_SAMPLE_UNRECOGNIZED
			 : wanted == FAMILY_BIT(FAMILY_HEAP) ? PROBLEM_BAD_MAGIC
							     : PROBLEM_UNRECOGNIZED;
	return false;
}

/* LLVM's readers of sample profiles have phrases of their own for the general classes. */
static enum problem
as_sample_problem(enum problem problem)
{
	switch (problem) {
	case PROBLEM_VERSION:
		return PROBLEM_SAMPLE_VERSION;
	case PROBLEM_CUT:
		return PROBLEM_SAMPLE_CUT;
	case PROBLEM_UNCOMPRESS:
		return PROBLEM_SAMPLE_UNCOMPRESS;
	case PROBLEM_MALFORMED:
		return PROBLEM_SAMPLE_MALFORMED;
	default:
		return problem;
	}
}

bool
classify_damage(const struct format *format, struct error *error)
{
	if (!error->problem && !error->is_elsewhere)
		error->problem = format == &format_probes ? PROBLEM_CORRELATION : PROBLEM_MALFORMED;
	/* LLVM finds that a raw file is cut when it compares the header with the file's size. */
	if (format == &format_raw && error->problem == PROBLEM_CUT)
		error->problem = PROBLEM_BAD_HEADER;
	if (format->families == FAMILY_BIT(FAMILY_SAMPLE))
		error->problem = as_sample_problem(error->problem);
	return false;
}
