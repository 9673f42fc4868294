/* Prints the comparison of two sample profiles. */
#include "sample-report.h"

#include "base/sort.h"
#include "formats/sample/writer.h"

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
report_detail_rows(struct report *report, const struct findings *found, const struct detail *detail,
		   struct type type)
{
	const struct frame *root = detail->root;
	struct buf key = {0};

	path_push_callers(&key, root->callers);

	const struct record identity = {.name = root->name, .type = type, .key = path_key(&key)};

	report->function = &identity;
	report_figures(report, &detail->figures);
	report_share(report, NULL, "base-weight", weight_of(found, &detail->figures, BASE));
	report_share(report, NULL, "test-weight", weight_of(found, &detail->figures, TEST));
	report->function = NULL;
	buf_free(&key);
}

static void
put_detail_line(struct buf *out, const struct findings *found, const struct detail *detail)
{
	static const size_t columns[] = {15, 30, 43, 53, 67, 81, 96, 111};
	const struct figures *f = &detail->figures;
	const double shares[] = {weight_of(found, f, BASE),
				 weight_of(found, f, TEST),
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
	put_context(out, detail->root);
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

void
report_findings(struct report *report, struct findings *found, struct type type)
{
	report_program(report);
	report_figures(report, &found->program);
	report_venn(report, &found->functions, "functions", VENN_LABELS("Function", "functions"));
	report_venn(report, &found->hot_functions, "hot-functions",
		    VENN_LABELS("Hot-function", "hot functions"));
	report_venn(report, &found->hot_blocks, "hot-blocks",
		    VENN_LABELS("Hot-block", "hot blocks"));
	sort_stable(found->details.items, found->details.len, sizeof *found->details.items,
		    compare_details);
	if (found->details.len && !report->is_table)
		buf_puts(&report->text,
			 "Function-level details:\n"
			 "Base weight    Test weight    Similarity   Overlap   Base unique   "
			 "Test unique   Base samples   Test samples   Function name\n");
	for (size_t i = 0; i < found->details.len; i++)
		if (report->is_table)
			report_detail_rows(report, found, &found->details.items[i], type);
		else
			put_detail_line(&report->text, found, &found->details.items[i]);
}
