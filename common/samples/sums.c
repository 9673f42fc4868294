/* Holds the sums of the sample records that several inputs have, as trees. */
#include "samples/sums.h"

#include "samples/records.h"

void
sample_sums_begin(struct sample_sums *sums, const char *label)
{
	sums->builder.names = &sums->names;
	sums->builder.trees.one_shape = sums->builder.refuses_conflicts = true;
	*ARRAY_PUSH(sums->labels) = arena_string(&sums->names.arena, span_of(label));
	sums->builder.rank = (uint32_t)sums->labels.len;
}

bool
sample_sums_wants(struct sample_sums *sums, struct span name)
{
	struct pooled_name *pooled = pooled_name_of(name);

	if (!sums->writes_early)
		return true;
	if (!pooled->number)
		pooled->number = sums->builder.rank;
	return pooled->number != sums->builder.rank;
}

static bool
takes_type(struct trees *trees, struct type type)
{
	if (trees->roots.len == 0)
		trees->type = type;
	return type_equal(trees->type, type);
}

enum addition
sample_sums_add(struct sample_sums *sums, struct record *record)
{
	if (!takes_type(&sums->builder.trees, record->type) || !record_fits_trees(record))
		return NOT_ADDED;
	return tree_builder_add(&sums->builder, record);
}

bool
sample_sums_add_tree(struct sample_sums *sums, struct type type, struct frame *root,
		     bool *saturated)
{
	return takes_type(&sums->builder.trees, type) &&
	       tree_builder_add_tree(&sums->builder, root, saturated);
}

struct labelling {
	const struct sample_sums *sums;
	struct tree_writer writer;
	sum_writer *write;
	void *context;
};

static void
emit_with_label(void *context, struct record *record)
{
	const struct labelling *l = context;
	const struct frame *frame = l->writer.frame;

	l->write(l->context, record, l->sums->labels.items[frame->rank - 1], frame->is_sum);
}

void
sample_sums_finish(struct sample_sums *sums, sum_writer *write, void *context)
{
	const struct trees *trees = &sums->builder.trees;
	struct labelling l = {sums,
			      {.type = trees->type,
			       .sink = {emit_with_label, &l},
			       .omits_implied = true,
			       .orders_fields = true},
			      write,
			      context};

	for (size_t i = 0; i < trees->roots.len; i++)
		tree_emit(&l.writer, trees->roots.items[i]);
	tree_writer_free(&l.writer);
	tree_builder_free(&sums->builder);
}

void
sample_sums_free(struct sample_sums *sums)
{
	name_pool_free(&sums->names);
	free(sums->labels.items);
}
