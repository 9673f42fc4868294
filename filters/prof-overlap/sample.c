/*
 * Compares two sample profiles. It pairs their functions and inlinees by name, and within each pair
 * it compares the lines that have the same offset and discriminator.
 */
#include "sample.h"

#include "formats/sample/writer.h"
#include "sample-report.h"
#include "samples/emit.h"
#include "samples/sum.h"
#include "samples/summary.h"

/* Similarities this close to 0 or 1 are rounding error. The report is too coarse to show it. */
#define NEGLIGIBLE 0.000005

/* Of the lines of a frame and its inlinees: their sum, the largest count, and how many are hot. */
struct lines {
	uint64_t sum, max, hot;
};

struct comparison {
	const struct overlap_options *options;
	struct trees *trees; /* one for each side */
	uint64_t hot_count[SIDES];

	struct findings found;
	struct buf title;
};

/*
 * Adds more to total. With --first the sum wraps, as in LLVM: old probe profiles write an unknown
 * count as 2^64 - 1, and rely on that.
 */
static void
increase(uint64_t *total, uint64_t more)
{
	*total = like_llvm.wraps_counts ? *total + more : saturating_add(*total, more);
}

static double
distance(double a, double b)
{
	return a > b ? a - b : b - a;
}

static void
venn_add(struct venn *venn, bool in_base, bool in_test, uint64_t count)
{
	if (in_base && in_test)
		venn->both += count;
	else if (in_base || in_test)
		venn->only[in_base ? BASE : TEST] += count;
}

static struct lines
lines_of(const struct comparison *c, enum side side, struct frame *top)
{
	struct lines lines = {0};

	for (struct walk w = walk_from(top); w.frame; walk_step(&w))
		for (uint32_t i = 0; !w.leaving && i < w.frame->nsamples; i++) {
			uint64_t count = w.frame->samples[i].count;

			increase(&lines.sum, count);
			lines.max = MAX(lines.max, count);
			lines.hot += count >= c->hot_count[side];
		}
	return lines;
}

/*
 * Adds the two counts of a line, or of an unmatched inlinee that has that many hot blocks. Returns
 * the difference between the counts' shares of their functions.
 */
static double
add_place(struct comparison *c, struct figures *f, uint64_t base, uint64_t test, uint64_t blocks)
{
	increase(&f->lesser, MIN(base, test));
	increase(&f->greater, MAX(base, test));
	venn_add(&c->found.hot_blocks, base >= c->hot_count[BASE], test >= c->hot_count[TEST],
		 blocks);
	return distance(fraction(base, f->samples[BASE]), fraction(test, f->samples[TEST]));
}

static double
add_unmatched(struct comparison *c, struct figures *f, enum side side, uint64_t count,
	      uint64_t blocks)
{
	increase(&f->unmatched[side], count);
	return add_place(c, f, side == BASE ? count : 0, side == TEST ? count : 0, blocks);
}

static double
add_unmatched_frame(struct comparison *c, struct figures *f, enum side side, struct frame *frame)
{
	struct lines lines = lines_of(c, side, frame);

	return add_unmatched(c, f, side, lines.sum, lines.hot);
}

static double
compare_lines(struct comparison *c, struct figures *f, const struct frame *base,
	      const struct frame *test)
{
	double apart = 0;

	for (uint32_t i = 0, j = 0; i < base->nsamples || j < test->nsamples;) {
		int order = i == base->nsamples ? 1
			    : j == test->nsamples
				? -1
				: COMPARE(base->samples[i].place, test->samples[j].place);

		if (order < 0)
			apart += add_unmatched(c, f, BASE, base->samples[i++].count, 1);
		else if (order > 0)
			apart += add_unmatched(c, f, TEST, test->samples[j++].count, 1);
		else
			apart +=
			    add_place(c, f, base->samples[i++].count, test->samples[j++].count, 1);
	}
	return apart;
}

static int
compare_inlinees(const struct frame *a, const struct frame *b)
{
	return a->place != b->place ? COMPARE(a->place, b->place) : name_order(a->name, b->name);
}

/*
 * Returns the sum, over all lines, of the difference between the line's shares of the function in
 * the two profiles. It is at most 2.
 */
static double
/* NOLINTNEXTLINE(misc-no-recursion): LIMIT_NESTING */
compare_frames(struct comparison *c, struct figures *f, const struct frame *base,
	       const struct frame *test)
{
	double apart = compare_lines(c, f, base, test);

	for (uint32_t i = 0, j = 0; i < base->ninlinees || j < test->ninlinees;) {
		int order = i == base->ninlinees ? 1
			    : j == test->ninlinees
				? -1
				: compare_inlinees(base->inlinees[i], test->inlinees[j]);

		if (order < 0)
			apart += add_unmatched_frame(c, f, BASE, base->inlinees[i++]);
		else if (order > 0)
			apart += add_unmatched_frame(c, f, TEST, test->inlinees[j++]);
		else
			apart += compare_frames(c, f, base->inlinees[i++], test->inlinees[j++]);
	}
	return apart;
}

static void
compare_functions(struct comparison *c, struct figures *f, const struct frame *base,
		  const struct frame *test)
{
	double within = 1 - compare_frames(c, f, base, test) / 2;
	double base_weight = weight_of(&c->found, f, BASE),
	       test_weight = weight_of(&c->found, f, TEST);

	f->similarity = within < NEGLIGIBLE ? 0 : within * (1 - distance(base_weight, test_weight));
	c->found.program.similarity += f->similarity * (base_weight + test_weight) / 2;
	increase(&c->found.program.lesser, f->lesser);
	increase(&c->found.program.greater, f->greater);
	for (enum side side = BASE; side < SIDES; side++)
		increase(&c->found.program.unmatched[side], f->unmatched[side]);
}

static bool
is_asked_for(struct comparison *c, const struct detail *matched)
{
	const struct overlap_options *options = c->options;

	if (matched->figures.similarity < fraction(options->similarity_cutoff, CUTOFF_SCALE))
		return true;
	if (!options->function)
		return false;
	c->title.len = 0;
	put_context(&c->title, matched->root);
	return is_named(options, buf_view(&c->title));
}

/* Adds a function to the findings. base or test is NULL if that profile lacks the function. */
static void
add_function(struct comparison *c, struct frame *base, struct frame *test)
{
	struct lines in_base = lines_of(c, BASE, base), in_test = lines_of(c, TEST, test);
	struct detail detail = {{.samples = {in_base.sum, in_test.sum}}, test};

	venn_add(&c->found.functions, base != NULL, test != NULL, 1);
	venn_add(&c->found.hot_functions, base && in_base.max >= c->hot_count[BASE],
		 test && in_test.max >= c->hot_count[TEST], 1);
	if (base && test) {
		compare_functions(c, &detail.figures, base, test);
	} else {
		add_unmatched_frame(c, &c->found.program, base ? BASE : TEST, base ? base : test);
		detail.figures.unmatched[TEST] = in_test.sum;
	}
	if (test && (in_test.max >= c->options->value_cutoff || (base && is_asked_for(c, &detail))))
		*ARRAY_PUSH(c->found.details) = detail;
}

static struct frame *
counterpart(struct trees *trees, const struct frame *root)
{
	return trees_find(trees, root->name, root->callers, 0);
}

static void
match_roots(struct comparison *c)
{
	struct trees *base = &c->trees[BASE], *test = &c->trees[TEST];

	for (size_t i = 0; i < test->roots.len; i++)
		add_function(c, counterpart(base, test->roots.items[i]), test->roots.items[i]);
	for (size_t i = 0; i < base->roots.len; i++)
		if (!counterpart(test, base->roots.items[i]))
			add_function(c, base->roots.items[i], NULL);
	if (distance(c->found.program.similarity, 1) < NEGLIGIBLE)
		c->found.program.similarity = 1;
}

static bool
check_types(const struct profile profiles[SIDES], struct error *error)
{
	struct type base = profile_type(&profiles[BASE], FAMILY_SAMPLE);
	struct type test = profile_type(&profiles[TEST], FAMILY_SAMPLE);

	if (!base.kind || !test.kind)
		return true;
	if ((base.suffixes ^ test.suffixes) & SUFFIX_PROBE)
		return fail(error,
			    "cannot compare probe-based profile with non-probe-based profile");
	return base.kind == test.kind ||
	       fail(error, "cannot compare CS profile with non-CS profile; see prof-layout");
}

/* Copies trees, with real names in place of the MD5s for which one is known. */
struct respelling {
	struct spellings spellings;
	struct tree_sum sum;
	struct path path;
	struct arena scratch;
};

static void
add_respelled(void *context, struct record *record)
{
	struct respelling *r = context;

	spellings_apply(&r->spellings, record, &r->scratch);
	path_follow(&r->path, record->key);
	tree_sum_add_record(&r->sum, record, &r->path, false);
	arena_reset(&r->scratch);
}

static void
respell(struct respelling *r, struct trees *trees)
{
	const struct type type = trees->type;
	struct tree_writer writer = {
	    .type.kind = type.kind, .sink = {add_respelled, r}, .omits_implied = true};

	for (size_t i = 0; i < trees->roots.len; i++)
		tree_emit(&writer, trees->roots.items[i]);
	tree_writer_free(&writer);
	trees_free(trees);
	tree_sum_finish(&r->sum, trees);
	trees_set_one_shape(trees, true);
	trees->type = type;
}

/* Lets a function that one side knows only by its MD5 match the other side's name for it. */
static void
agree_on_names(struct trees trees[SIDES], struct name_pool *names)
{
	struct respelling r = {.sum.names = names};
	struct record named = {.type.kind = KIND_SAMPLE, .key = SPAN(".")};

	for (size_t i = 0; i < names->list.len; i++) {
		named.name = names->list.items[i]->text;
		spellings_want(&r.spellings, &named);
	}
	for (size_t i = 0; i < names->list.len; i++) {
		named.name = names->list.items[i]->text;
		spellings_learn(&r.spellings, &named);
	}
	for (enum side side = BASE; r.spellings.any_found && side < SIDES; side++)
		respell(&r, &trees[side]);
	spellings_free(&r.spellings);
	path_free(&r.path);
	arena_free(&r.scratch);
}

static void
measure_side(struct comparison *c, enum side side)
{
	const struct trees *trees = &c->trees[side];
	struct summary summary = {0};

	if (c->options->context_summary)
		summary_add_roots(&summary, trees);
	else
		summary_add_trees(&summary, trees);
	c->hot_count[side] = summary_threshold(&summary, c->options->hot);
	summary_free(&summary);
	for (size_t i = 0; i < trees->roots.len; i++)
		increase(&c->found.program.samples[side],
			 lines_of(c, side, trees->roots.items[i]).sum);
}

double
trees_overlap(struct report *report, struct profile profiles[SIDES], struct trees trees[SIDES],
	      const struct overlap_options *options, struct error *error)
{
	struct comparison c = {.options = options, .trees = trees};

	if (!check_types(profiles, error))
		return 0;
	if (!like_llvm.reports)
		agree_on_names(trees, &profiles[BASE].names);
	for (enum side side = BASE; side < SIDES; side++) {
		measure_side(&c, side);
		if (c.found.program.samples[side] == 0)
			report_no_counts(report, side, "sample");
	}
	if (c.found.program.samples[BASE] && c.found.program.samples[TEST]) {
		match_roots(&c);
		report_findings(report, &c.found, c.trees[TEST].type);
	}
	free(c.found.details.items);
	buf_free(&c.title);
	return c.found.program.similarity;
}
