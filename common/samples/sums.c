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
	if (!takes_type(&sums->builder.trees, record->type))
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

bool
sample_sums_may_hide_conflicts(const struct sample_sums *sums)
{
	const struct tree_builder *builder = &sums->builder;

	return builder->trees.type.suffixes & SUFFIX_PROBE && builder->has_hashed_names &&
	       builder->has_real_names;
}

struct labelling {
	const struct sample_sums *sums;
	struct tree_writer writer;
	sum_writer *write;
	void *context;
	const struct frame *frame; /* the one being emitted */
};

static void
emit_with_label(void *context, struct record *record)
{
	const struct labelling *l = context;

	l->write(l->context, record, l->sums->labels.items[l->frame->rank - 1], l->frame->is_sum);
}

/* Emits the frames that the inputs from first to last were the first to have. */
static void
emit_ranks(struct labelling *l, uint32_t first, uint32_t last)
{
	const struct trees *trees = &l->sums->builder.trees;

	for (size_t i = 0; i < trees->roots.len; i++) {
		tree_writer_forget(&l->writer);
		for (struct walk w = walk_from(trees->roots.items[i]); w.frame; walk_step(&w)) {
			l->frame = w.frame;
			if (!w.leaving && w.frame->rank >= first && w.frame->rank <= last)
				frame_emit(&l->writer, w.frame);
		}
	}
}

void
sample_sums_finish(struct sample_sums *sums, sum_writer *write, void *context)
{
	const uint32_t latest = sums->builder.rank;
	struct labelling l = {.sums = sums,
			      .writer = {.type = sums->builder.trees.type,
					 .sink = {emit_with_label, &l},
					 .omits_implied = true,
					 .orders_fields = true,
					 .abbreviator = &sums->abbreviator},
			      .write = write,
			      .context = context};

	tree_builder_pool_names(&sums->builder);
	/* Of frames that conflict, prof-merge --first must see the earlier input's first. */
	if (sample_sums_may_hide_conflicts(sums)) {
		emit_ranks(&l, 1, latest - 1);
		emit_ranks(&l, latest, latest);
	} else {
		emit_ranks(&l, 1, latest);
	}
	tree_writer_free(&l.writer);
	tree_builder_free(&sums->builder);
}

void
sample_sums_free(struct sample_sums *sums)
{
	name_pool_free(&sums->names);
	free(sums->labels.items);
}
