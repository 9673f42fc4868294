/* prof-fmt -t lcov: the tracefile that genhtml, Codecov and editors read. */
#include <inttypes.h>

#include "base/cpu.h"
#include "base/sort.h"
#include "coverage/coverage.h"
#include "formats/lcov/makers.h"
#include "formats/lcov/read.h"
#include "formats/shared/format.h"
#include "io/ordered.h"
#include "stream/name.h"

/* Room for the longest line that is all numbers: a keyword, four numbers and their commas. */
enum { LINE_ROOM = 8 + 4 * (DECIMAL_MAX + 1) };

static bool
has_line_break(struct span text)
{
	return memchr(text.ptr, '\n', text.len) || memchr(text.ptr, '\r', text.len);
}

/* The format has no escapes, so a line break in a name takes the stream's spelling. */
static void
put_last_field(struct buf *out, struct span text, bool may_break)
{
	if (!may_break) {
		buf_put(out, text);
	} else {
		for (size_t i = 0; i < text.len; i++)
			buf_put(out, text.ptr[i] == '\n'   ? SPAN("%0A")
				     : text.ptr[i] == '\r' ? SPAN("%0D")
							   : (struct span){text.ptr + i, 1});
	}
	buf_putc(out, '\n');
}

static char *
start_line(struct buf *out, struct span keyword)
{
	return (char *)memcpy(buf_reserve(out, LINE_ROOM), keyword.ptr, keyword.len) + keyword.len;
}

static char *
print_field(char *to, uint64_t value, char separator)
{
	to = print_decimal(to, value);
	*to = separator;
	return to + 1;
}

static void
put_tally(struct buf *out, struct span found, struct span hit, struct cov_tally tally)
{
	buf_commit(out, print_field(start_line(out, found), tally.total, '\n'));
	buf_commit(out, print_field(start_line(out, hit), tally.covered, '\n'));
}

/* The first line from a number on that ran, or UINT64_MAX. *at is where the last search ended. */
static uint64_t
first_run_from(const struct cov_lines *lines, size_t *at, uint64_t number)
{
	while (*at < lines->lines.len &&
	       (lines->lines.items[*at].number < number || !lines->lines.items[*at].count))
		++*at;
	return *at < lines->lines.len ? lines->lines.items[*at].number : UINT64_MAX;
}

/*
 * lcov 2 takes the functions of one line for one function, and refuses it unless it was called
 * exactly if one of its lines ran. Without a last line, it is taken to end before the next one,
 * which is wrong for a lambda inside a function that ran. lcov 1 counts a function twice if it has
 * a last line, so by default only those get one for which that guess would fail.
 */
static void
put_starts(struct ordered_part *out, const struct cov_lines *lines, enum last_lines which,
	   bool may_break)
{
	const struct cov_entry *entry = lines->entries.items, *all_end = entry + lines->entries.len;

	for (size_t searched = 0; entry < all_end;) {
		const uint64_t first_run = first_run_from(lines, &searched, entry->line);
		const struct cov_entry *end = entry;
		uint64_t last_line = 0;
		bool was_called = false;

		for (; end < all_end && end->line == entry->line; end++) {
			last_line = MAX(last_line, end->last_line);
			was_called |= end->count != 0;
		}

		const uint64_t next_start = end < all_end ? end->line : UINT64_MAX;
		const bool is_needed = was_called != (first_run < next_start);

		/* clang's notes and many tracefiles have no last line, so the counts must tell. */
		if (!last_line && is_needed && first_run != UINT64_MAX)
			last_line = first_run;
		/* A lambda shares its first or last line with code that may have run without it. */
		if (!was_called && first_run)
			last_line = MIN(last_line, first_run - 1);
		if (which == LAST_LINES_NONE || (which == LAST_LINES_NEEDED && !is_needed))
			last_line = 0;
		for (; entry < end; entry++) {
			char *to =
			    print_field(start_line(&out->buf, SPAN("FN:")), entry->line, ',');

			buf_commit(&out->buf, last_line ? print_field(to, last_line, ',') : to);
			put_last_field(&out->buf, entry->name, may_break);
			ordered_drain(out);
		}
	}
}

static void
put_calls(struct ordered_part *out, const struct cov_lines *lines, bool may_break)
{
	struct buf *text = &out->buf;

	for (size_t i = 0; i < lines->entries.len; i++) {
		const struct cov_entry *entry = &lines->entries.items[i];

		buf_commit(text, print_field(start_line(text, SPAN("FNDA:")), entry->count, ','));
		put_last_field(text, entry->name, may_break);
		ordered_drain(out);
	}
}

/*
 * A branch's column serves as its block, so that the numbers mean the same in the tracefiles of
 * different builds. An e before it is lcov 2's mark of an exception, and makes lcov 1 skip the
 * branch. A dash says that the branch was not even reached.
 */
static void
put_branches(struct ordered_part *out, const struct cov_lines *lines, bool marks_throws)
{
	const struct cov_line *counted = lines->lines.items;

	for (size_t i = 0, at = 0; i < lines->outcomes.len; i++) {
		const struct cov_outcome *outcome = &lines->outcomes.items[i];
		char *to = print_field(start_line(&out->buf, SPAN("BRDA:")), outcome->line, ',');

		while (at < lines->lines.len && counted[at].number < outcome->line)
			at++;
		if (outcome->is_throw && marks_throws)
			*to++ = 'e';
		to = print_field(to, cov_block_of_column(outcome->column), ',');
		to = print_field(to, outcome->index, ',');
		if (outcome->count || (at < lines->lines.len &&
				       counted[at].number == outcome->line && counted[at].count)) {
			to = print_field(to, outcome->count, '\n');
		} else {
			*to++ = '-';
			*to++ = '\n';
		}
		buf_commit(&out->buf, to);
		ordered_drain(out);
	}
}

/* lcov's own text for a condition is its index, and it refuses to add those whose texts differ. */
static void
put_condition(struct buf *out, const struct cov_condition_group *group,
	      const struct cov_condition *condition, uint32_t index, struct cov_tally *written)
{
	struct buf scratch = {0};

	for (unsigned side = 0; side < 2; side++) {
		if (!condition->has_side[side])
			continue;
		buf_printf(out, "MCDC:%" PRIu32 ",%" PRIu32 ",%c,%" PRIu64 ",%" PRIu32 ",",
			   group->line, group->size, side ? 'f' : 't', condition->counts[side],
			   index);
		if (condition->text.len)
			put_last_field(out, name_raw(&scratch, condition->text), true);
		else
			buf_printf(out, "%" PRIu32 "\n", index);
		cov_tally_count(written, condition->counts[side] != 0);
	}
	buf_free(&scratch);
}

/*
 * lcov tells a line's decisions apart only by their sizes. So where two have the same size, the
 * indexes of the second one's conditions continue those of the first.
 */
static void
put_conditions(struct ordered_part *out, const struct cov_conditions *judged)
{
	struct keyed *order = xmalloc_array(judged->groups.len, sizeof *order);
	struct cov_tally written = {0};
	uint32_t index = 0;

	for (size_t i = 0; i < judged->groups.len; i++) {
		struct cov_condition_group *group = &judged->groups.items[i];

		order[i] = (struct keyed){place_of(group->line, group->size), group};
	}
	sort_keyed(order, judged->groups.len);
	for (size_t i = 0; i < judged->groups.len; i++) {
		const struct cov_condition_group *group = order[i].item;

		if (i && order[i - 1].key != order[i].key)
			index = 0;
		for (uint32_t c = 0; c < group->nconditions && !group->is_in_macro; c++) {
			const struct cov_condition *condition = &group->conditions[c];

			if (condition->has_side[0] || condition->has_side[1])
				put_condition(&out->buf, group, condition, index++, &written);
		}
		ordered_drain(out);
	}
	if (written.total)
		put_tally(&out->buf, SPAN("MCF:"), SPAN("MCH:"), written);
	free(order);
}

/* Whether any branches are numbered otherwise than by column, or as llvm-cov numbers them. */
static bool
has_other_numbering(const struct cov_lines *lines)
{
	for (size_t i = 0; i < lines->outcomes.len; i++) {
		const struct cov_outcome *outcome = &lines->outcomes.items[i];

		if (!cov_outcome_has_column(outcome) &&
		    outcome->column - cov_block_of_column(outcome->column) != COV_LLVM_PAIRS)
			return true;
	}
	return false;
}

static void
put_file(struct ordered_part *out, struct span path, const struct unpacked_file *file,
	 const struct coverage_write_options *options, bool has_plain_names)
{
	const struct cov_lines *lines = &file->lines;
	struct buf *text = &out->buf;
	bool may_break = false;

	for (size_t i = 0; !has_plain_names && i < lines->entries.len; i++)
		may_break |= has_line_break(lines->entries.items[i].name);
	/* llvm-cov writes no TN, so it tells a reader that these are not llvm-cov's numbers. */
	if (has_other_numbering(lines)) {
		buf_puts(text, "TN:");
		lcov_put_makers(text, lines);
		if (!options->marks_throws)
			lcov_put_throws(text, lines);
		buf_putc(text, '\n');
	}
	buf_puts(text, "SF:");
	put_last_field(text, path, has_line_break(path));
	put_starts(out, lines, (enum last_lines)options->last_lines, may_break);
	put_calls(out, lines, may_break);
	put_tally(text, SPAN("FNF:"), SPAN("FNH:"), file->totals.functions);
	for (size_t i = 0; i < lines->lines.len; i++) {
		const struct cov_line *line = &lines->lines.items[i];
		char *to = print_field(start_line(text, SPAN("DA:")), line->number, ',');

		buf_commit(text, print_field(to, line->count, '\n'));
		ordered_drain(out);
	}
	put_branches(out, lines, options->marks_throws);
	put_tally(text, SPAN("BRF:"), SPAN("BRH:"), file->totals.branches);
	if (file->conditions.groups.len && !options->omits_conditions)
		put_conditions(out, &file->conditions);
	put_tally(text, SPAN("LF:"), SPAN("LH:"), file->totals.lines);
	buf_puts(text, "end_of_record\n");
}

struct tracefile {
	const struct coverage *coverage;
	struct unpacked_file *unpacked; /* one for each thread */
	const struct coverage_write_options *options;
};

static void
make_section(void *context, struct ordered_part *part)
{
	const struct tracefile *tracefile = context;
	const struct covered_file *file = tracefile->coverage->files.items[part->number];
	struct unpacked_file *unpacked = &tracefile->unpacked[part->thread];

	coverage_unpack(file, unpacked);
	if (unpacked->lines.lines.len || file->has_uncounted)
		put_file(part, file->path, unpacked, tracefile->options,
			 !file->functions && !tracefile->coverage->packer.has_escapes);
}

static bool
write_lcov(const struct coverage *coverage, const struct write_options *options, struct output *out,
	   struct error *error)
{
	if (!coverage_refuse_heat(coverage, "-t lcov", error))
		return false;

	const unsigned threads = thread_limit();
	struct tracefile tracefile = {coverage, xcalloc(threads, sizeof *tracefile.unpacked),
				      &options->coverage};

	write_in_order(out, coverage->files.len, threads, make_section, &tracefile);
	for (unsigned i = 0; i < threads; i++)
		unpacked_file_free(&tracefile.unpacked[i]);
	free(tracefile.unpacked);
	return true;
}

const struct format format_lcov = {
    .name = "lcov",
    .families = FAMILY_BIT(FAMILY_COVERAGE),
    .sniff = lcov_sniff,
    .read = lcov_read,
    .write_coverage = write_lcov,
    .options = "last-lines mark-throws no-mcdc",
};
