/* prof-merge - sum equal records, and write the canonical stream */
#include "profile/sparse.h"
#include "program/filter.h"
#include "samples/merge.h"

/* Leaves out the names that never ran. A name stays whole, so llvm-cov can tell stale from cold. */
struct sparse {
	struct output *out;
	struct buf name;
	struct buf held; /* the lines of this name, while all of them are zero */
	bool name_ran;
};

static void
emit_if_name_ran(void *context, struct record *record)
{
	struct sparse *sparse = context;

	if (!span_equal(record->name, buf_view(&sparse->name))) {
		sparse->name.len = sparse->held.len = 0;
		sparse->name_ran = false;
		buf_put(&sparse->name, record->name);
	}
	sparse->name_ran = sparse->name_ran || !record_never_ran(record);
	if (!sparse->name_ran) {
		record_print(&sparse->held, record);
		return;
	}
	output_write(sparse->out, buf_view(&sparse->held));
	sparse->held.len = 0;
	write_record(sparse->out, record);
}

static bool
add_sorted(struct merge *merge, struct filter *filter)
{
	for (size_t i = 0; i < filter->in.npaths; i++)
		if (!merge_add_sorted(merge, filter->in.paths[i], filter->in.rules, &filter->error))
			return false;
	return true;
}

int
main(int argc, char *argv[])
{
	struct filter filter = {0};
	struct merge_rules rules = {.memory = UINT64_C(1) << 30};
	bool sorted = false, is_sparse = false;
	const struct option options[] = {
	    OPT_AS_LLVM("first", "as LLVM does, keep the first of two mismatched records"),
	    OPT_FLAG('m', "sorted", &sorted, "merge canonical streams in constant memory"),
	    OPT_SIZE('S', "memory", &rules.memory, "beyond SIZE, spill to TMPDIR (default 1G)"),
	    OPT_FLAG('s', "sparse", &is_sparse, "leave out instrumented functions that never ran"),
	    OPTION_ABBREVIATE(&filter),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-merge", "[options] [stream ...]",
					"Sum equal records, and write the canonical stream.",
					options, DIALECT_POSIX};
	struct operands inputs = filter_parse(&filter, &program, argc, argv);
	struct sparse sparse = {.out = &filter.out};
	struct merge merge;

	rules.shapes = shapes_or_first(SHAPES_ALL);
	merge_init(&merge, rules);
	if (filter_start(&filter, inputs)) {
		const struct sink sink =
		    is_sparse ? (struct sink){emit_if_name_ran, &sparse} : output_sink(&filter.out);

		/* To unite flags, --first must see every input before it writes a line. */
		if (!sorted || like_llvm.keeps_first_shape)
			merge_streams(&merge, &filter.in, sink, &filter.frames);
		else if (add_sorted(&merge, &filter))
			merge_finish(&merge, sink, &filter.error);
	}
	merge_free(&merge);
	buf_free(&sparse.name);
	buf_free(&sparse.held);
	return filter_finish(&filter);
}
