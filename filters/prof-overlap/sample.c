/* Matches the trees of two sample profiles, and within them each line with the one at its place. */
#include "sample.h"

#include "base/sort.h"
#include "profile/spelling.h"
#include "samples/records.h"
#include "samples/summary.h"
#include "stream/name.h"
#include "stream/path.h"

/* Less than the report shows, and more than rounding errors come to. */
#define NEGLIGIBLE 0.000005

/* How many things are in both profiles, or in just one. */
struct venn {
	uint64_t both, only[SIDES];
};

/* Of a function, or of the whole program. */
struct figures {
	uint64_t samples[SIDES];
	uint64_t unmatched[SIDES]; /* samples at places that the other profile lacks */
	uint64_t lesser, greater;  /* summed over the places */
	double similarity;
};

struct detail {
	struct figures figures;
	const struct frame *root;
};

/* The lines of a frame and its inlinees. */
struct lines {
	uint64_t sum, most, hot;
};

struct comparison {
	const struct overlap_options *options;
	struct trees trees[SIDES];
	uint64_t hot_count[SIDES];

	struct figures program;
	struct venn functions, hot_functions, hot_blocks;
	ARRAY(struct detail) details;
	struct buf title;
};

/* LLVM wraps, and old probe profiles, which spell "unknown" as 2^64 - 1, rely on it. */
static void
increase(const struct comparison *c, uint64_t *total, uint64_t more)
{
	*total = c->options->first ? *total + more : saturating_add(*total, more);
}

static double
fraction(uint64_t part, uint64_t whole)
{
	return share_of((double)part, (double)whole);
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

			increase(c, &lines.sum, count);
			lines.most = MAX(lines.most, count);
			lines.hot += count >= c->hot_count[side];
		}
	return lines;
}

/* Adds a place that stands for so many blocks. Returns how far apart its two shares are. */
static double
add_place(struct comparison *c, struct figures *f, uint64_t base, uint64_t test, uint64_t blocks)
{
	increase(c, &f->lesser, MIN(base, test));
	increase(c, &f->greater, MAX(base, test));
	venn_add(&c->hot_blocks, base >= c->hot_count[BASE], test >= c->hot_count[TEST], blocks);
	return distance(fraction(base, f->samples[BASE]), fraction(test, f->samples[TEST]));
}

static double
add_unmatched(struct comparison *c, struct figures *f, enum side side, uint64_t count,
	      uint64_t blocks)
{
	increase(c, &f->unmatched[side], count);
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

/* The sum of the distances between their lines' shares of the function: at most 2. */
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

static double
weight_of(const struct comparison *c, const struct figures *function, enum side side)
{
	return fraction(function->samples[side], c->program.samples[side]);
}

static void
compare_functions(struct comparison *c, struct figures *f, const struct frame *base,
		  const struct frame *test)
{
	double within = 1 - compare_frames(c, f, base, test) / 2;
	double base_weight = weight_of(c, f, BASE), test_weight = weight_of(c, f, TEST);

	f->similarity = within < NEGLIGIBLE ? 0 : within * (1 - distance(base_weight, test_weight));
	c->program.similarity += f->similarity * (base_weight + test_weight) / 2;
	increase(c, &c->program.lesser, f->lesser);
	increase(c, &c->program.greater, f->greater);
	for (enum side side = BASE; side < SIDES; side++)
		increase(c, &c->program.unmatched[side], f->unmatched[side]);
}

/* As LLVM writes it: main:3 @ foo:2.1 @ bar */
static struct span
title_of(struct buf *title, const struct frame *root)
{
	struct span callers = root->callers;

	title->len = 0;
	for (struct step step; callers.len && path_pop(&callers, &step);) {
		name_decode(title, step.name);
		buf_putc(title, ':');
		buf_place(title, step.place);
		buf_puts(title, " @ ");
	}
	name_decode(title, root->name);
	return buf_view(title);
}

static bool
is_asked_for(struct comparison *c, const struct detail *matched)
{
	const struct overlap_options *options = c->options;

	return matched->figures.similarity < fraction(options->similarity_cutoff, CUTOFF_SCALE) ||
	       (options->function && is_named(options, title_of(&c->title, matched->root)));
}

/* One of the two may be NULL. */
static void
add_function(struct comparison *c, struct frame *base, struct frame *test)
{
	struct lines in_base = lines_of(c, BASE, base), in_test = lines_of(c, TEST, test);
	struct detail detail = {{.samples = {in_base.sum, in_test.sum}}, test};

	venn_add(&c->functions, base != NULL, test != NULL, 1);
	venn_add(&c->hot_functions, base && in_base.most >= c->hot_count[BASE],
		 test && in_test.most >= c->hot_count[TEST], 1);
	if (base && test) {
		compare_functions(c, &detail.figures, base, test);
	} else {
		add_unmatched_frame(c, &c->program, base ? BASE : TEST, base ? base : test);
		detail.figures.unmatched[TEST] = in_test.sum;
	}
	if (test &&
	    (in_test.most >= c->options->value_cutoff || (base && is_asked_for(c, &detail))))
		*ARRAY_PUSH(c->details) = detail;
}

static struct frame *
counterpart(const struct trees *trees, const struct frame *root)
{
	return trees_find(trees, root->name, root->callers, 0);
}

static void
match_roots(struct comparison *c)
{
	const struct trees *base = &c->trees[BASE], *test = &c->trees[TEST];

	for (size_t i = 0; i < test->roots.len; i++)
		add_function(c, counterpart(base, test->roots.items[i]), test->roots.items[i]);
	for (size_t i = 0; i < base->roots.len; i++)
		if (!counterpart(test, base->roots.items[i]))
			add_function(c, base->roots.items[i], NULL);
	if (distance(c->program.similarity, 1) < NEGLIGIBLE)
		c->program.similarity = 1;
}

static void
report_venn(struct report *report, const struct venn *venn, const char *topic,
	    const char *const labels[4])
{
	report->topic = topic;
	report_share(report, labels[0], "overlap",
		     fraction(venn->both, venn->both + venn->only[BASE] + venn->only[TEST]));
	report_count(report, labels[1], "both", venn->both);
	report_count(report, labels[2], "base-only", venn->only[BASE]);
	report_count(report, labels[3], "test-only", venn->only[TEST]);
}

#define VENN_LABELS(title, things)                                           \
	((const char *const[]){"  " title " overlap", "    overlap " things, \
			       "    " things " unique in base profile",      \
			       "    " things " unique in test profile"})

static void
report_figures(struct report *report, const struct figures *f)
{
	report->topic = "samples";
	report_share(report, "  Whole program profile similarity", "similarity", f->similarity);
	report_share(report, "  Whole program sample overlap", "overlap",
		     fraction(f->lesser, f->greater));
	report_share(report, "    percentage of samples unique in base profile", "base-only",
		     fraction(f->unmatched[BASE], f->samples[BASE]));
	report_share(report, "    percentage of samples unique in test profile", "test-only",
		     fraction(f->unmatched[TEST], f->samples[TEST]));
	report_count(report, "    total samples in base profile", "base-sum", f->samples[BASE]);
	report_count(report, "    total samples in test profile", "test-sum", f->samples[TEST]);
}

static void
report_detail_rows(struct report *report, const struct comparison *c, const struct detail *detail)
{
	const struct frame *root = detail->root;
	const struct record identity = {.name = root->name,
					.type = c->trees[TEST].type,
					.key = root->callers.len ? root->callers : SPAN(".")};

	report->function = &identity;
	report_figures(report, &detail->figures);
	report_share(report, NULL, "base-weight", weight_of(c, &detail->figures, BASE));
	report_share(report, NULL, "test-weight", weight_of(c, &detail->figures, TEST));
	report->function = NULL;
}

static void
put_detail_line(struct buf *out, struct comparison *c, const struct detail *detail)
{
	static const size_t columns[] = {15, 30, 43, 53, 67, 81, 96, 111};
	const struct figures *f = &detail->figures;
	const double shares[] = {weight_of(c, f, BASE),
				 weight_of(c, f, TEST),
				 f->similarity,
				 fraction(f->lesser, f->greater),
				 fraction(f->unmatched[BASE], f->samples[BASE]),
				 fraction(f->unmatched[TEST], f->samples[TEST])};
	size_t start = out->len;

	for (size_t i = 0; i < COUNT_OF(columns); i++) {
		if (i < COUNT_OF(shares))
			buf_printf(out, "%.2f%%", shares[i] * 100);
		else
			buf_decimal(out, f->samples[i - COUNT_OF(shares)]);
		buf_fill(out, ' ',
			 start + columns[i] > out->len ? start + columns[i] - out->len : 1);
	}
	buf_put(out, title_of(&c->title, detail->root));
	buf_putc(out, '\n');
}

static int
compare_details(const void *left, const void *right)
{
	const struct figures *a = &((const struct detail *)left)->figures;
	const struct figures *b = &((const struct detail *)right)->figures;

	return a->samples[BASE] != b->samples[BASE] ? COMPARE(b->samples[BASE], a->samples[BASE])
						    : COMPARE(b->samples[TEST], a->samples[TEST]);
}

static void
report_all(struct report *report, struct comparison *c)
{
	report_program(report);
	report_figures(report, &c->program);
	report_venn(report, &c->functions, "functions", VENN_LABELS("Function", "functions"));
	report_venn(report, &c->hot_functions, "hot-functions",
		    VENN_LABELS("Hot-function", "hot functions"));
	report_venn(report, &c->hot_blocks, "hot-blocks", VENN_LABELS("Hot-block", "hot blocks"));
	sort_stable(c->details.items, c->details.len, sizeof *c->details.items, compare_details);
	if (c->details.len && !report->is_table)
		buf_puts(&report->text,
			 "Function-level details:\n"
			 "Base weight    Test weight    Similarity   Overlap   Base unique   "
			 "Test unique   Base samples   Test samples   Function name\n");
	for (size_t i = 0; i < c->details.len; i++)
		if (report->is_table)
			report_detail_rows(report, c, &c->details.items[i]);
		else
			put_detail_line(&report->text, c, &c->details.items[i]);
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

/* Gives each MD5 the name that the other profile has for it. */
static void
share_spellings(struct profile profiles[SIDES], struct spellings *spellings)
{
	for (struct profile *p = profiles; p < profiles + SIDES; p++)
		for (size_t i = 0; i < p->records.len; i++)
			spellings_want(spellings, p->records.items[i]);
	for (struct profile *p = profiles; spellings->wanted.len && p < profiles + SIDES; p++)
		for (size_t i = 0; i < p->records.len; i++)
			spellings_learn(spellings, p->records.items[i]);
	for (struct profile *p = profiles; spellings->any_found && p < profiles + SIDES; p++)
		for (size_t i = 0; i < p->records.len; i++)
			spellings_apply(spellings, p->records.items[i], &p->arena);
}

/* Frames match whatever their checksums are, and a profile has kept one shape of each. */
static void
forget_checksums(struct record *record)
{
	for (uint32_t i = 0; i < record->nfields; i++)
		if (record->fields[i].tag == TAG_CFG)
			record->fields[i].text.len = 0;
}

static void
load(struct comparison *c, enum side side, struct profile *profile)
{
	struct trees *trees = &c->trees[side];
	struct summary summary = {0};

	for (size_t i = 0; i < profile->records.len; i++)
		forget_checksums(profile->records.items[i]);
	trees_build(trees, profile);
	if (c->options->context_summary)
		summary_add_roots(&summary, trees);
	else
		summary_add_trees(&summary, trees);
	c->hot_count[side] = summary_threshold(&summary, c->options->hot);
	summary_free(&summary);
	for (size_t i = 0; i < trees->roots.len; i++)
		increase(c, &c->program.samples[side],
			 lines_of(c, side, trees->roots.items[i]).sum);
}

double
sample_overlap(struct report *report, struct profile profiles[SIDES],
	       const struct overlap_options *options, struct error *error)
{
	struct comparison c = {.options = options};
	struct spellings spellings = {0};

	if (!check_types(profiles, error))
		return 0;
	if (!options->first)
		share_spellings(profiles, &spellings);
	for (enum side side = BASE; side < SIDES; side++) {
		load(&c, side, &profiles[side]);
		if (c.program.samples[side] == 0)
			report_no_counts(report, side, "sample");
	}
	if (c.program.samples[BASE] && c.program.samples[TEST]) {
		match_roots(&c);
		report_all(report, &c);
	}
	for (enum side side = BASE; side < SIDES; side++)
		trees_free(&c.trees[side]);
	spellings_free(&spellings);
	free(c.details.items);
	buf_free(&c.title);
	return c.program.similarity;
}
