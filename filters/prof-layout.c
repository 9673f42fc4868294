/* prof-layout - nest or flatten a sample profile */
#include "program/filter.h"
#include "samples/emit.h"
#include "samples/merge.h"
#include "samples/nesting.h"

struct conversion {
	bool nests, merged_base;
};

static void
convert(const struct profile *profile, struct trees *old, struct conversion c,
	struct filter *filter)
{
	struct trees new = {.one_shape = like_llvm.keeps_first_shape && !c.nests}, *result = &new;

	if (!c.nests)
		trees_flatten(&new, old);
	else if (old->type.kind == KIND_CONTEXT)
		trees_nest(&new, old, c.merged_base);
	else
		result = old;
	profile_emit_rest(profile, result->type, output_sink(&filter->out));
	trees_write(result, &filter->frames);
	trees_free(&new);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {.rules.refuses_coverage = true};
	struct conversion c = {0};
	const struct option options[] = {
	    OPT_FLAG('b', "merged-base", &c.merged_base,
		     "nest: also add each inlined context to its function's own profile"),
	    OPT_AS_LLVM("first", "flat: as LLVM, even where that counts samples twice"),
	    OPTION_ABBREVIATE(&filter),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-layout", "[options] nest | flat [stream ...]",
					"Nest or flatten a sample profile.", options,
					DIALECT_POSIX};
	const struct operands words = filter_parse(&filter, &program, argc, argv);
	const char *nesting = words.count ? words.words[0] : "";
	struct profile profile;
	struct trees trees;

	c.nests = strcmp(nesting, "nest") == 0;
	if (!c.nests && strcmp(nesting, "flat") != 0)
		misuse("expected the layout nest or flat, found '%s'", nesting);
	if (c.merged_base && !c.nests)
		misuse("--merged-base goes only with nest");
	filter_start(&filter, (struct operands){words.words + 1, words.count - 1});
	if (profile_read_trees(&profile, &trees, SHAPES_ALL, &filter.in))
		convert(&profile, &trees, c, &filter);
	trees_free(&trees);
	profile_free(&profile);
	return filter_finish(&filter);
}
