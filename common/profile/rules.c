#include "profile/rules.h"

#include "gcov/lists.h"

/* LLVM unites differing suffixes, and a compiler then misreads some of the sum. */
static bool
can_unite_instr(struct type a, struct type b)
{
	return (a.kind == KIND_FE) == (b.kind == KIND_FE) && a.suffixes == b.suffixes;
}

static bool
can_unite_samples(struct type a, struct type b)
{
	/* These say what a compiler may assume, not what the counts measure. */
	const unsigned harmless = SUFFIX_FS | SUFFIX_PREINLINED | SUFFIX_PARTIAL;

	return a.kind == b.kind && !((a.suffixes ^ b.suffixes) & ~harmless);
}

/* Samples of lines say where the time goes, and would show lines that ran as never run. */
static bool
can_unite_coverage(struct type a, struct type b)
{
	return !((a.suffixes ^ b.suffixes) & SUFFIX_HEAT);
}

_Static_assert(FAMILY_COUNT == 7, "decide which rules a new family has");

const struct family_rules family_rules[FAMILY_COUNT] = {
    [FAMILY_INSTR] = {.can_unite = can_unite_instr, .has_one_shape = true},
    [FAMILY_SAMPLE] = {.can_unite = can_unite_samples, .has_one_shape = true},
    /* Functions that share a name and a hash can still be different functions. */
    [FAMILY_COVERAGE] = {.can_unite = can_unite_coverage,
			 .keeps_own_suffixes = true,
			 .keeps_unrun = true},
    /* Every shape goes to the writer of a .gcda file, which must judge the file as a whole. */
    [FAMILY_GCOV] = {.has_lists = gcov_has_lists, .dissolve_lists = gcov_dissolve_lists},
    /* Each build and each event is a shape, and all are kept. */
    [FAMILY_ADDRESS] = {0},
};
