/* Gives each function a status, sorts the functions, and lists them. */
#include "report.h"

#include "base/sort.h"
#include "report/text-table.h"

/* A share is an integer from 0 to WHOLE, not a double, so that every machine sorts shares alike. */
#define WHOLE UINT64_C(1000000000000000000)

enum status { SAME, NEW, GONE, STALE, MOVED, SHIFTED, HOTTER, COLDER, STATUSES };

static const struct {
	const char *word;
	enum colour colour;
	bool is_loss; /* the compiler cannot use some or all of the function's old counts */
} statuses[STATUSES] = {
    [NEW] = {"new", COLOUR_GREEN, false},	  [GONE] = {"gone", COLOUR_NONE, true},
    [STALE] = {"stale", COLOUR_YELLOW, true},	  [MOVED] = {"moved", COLOUR_YELLOW, true},
    [SHIFTED] = {"shifted", COLOUR_YELLOW, true}, [HOTTER] = {"hotter", COLOUR_RED, false},
    [COLDER] = {"colder", COLOUR_CYAN, false},
};

static const char *const headings[][2] = {
    [LARGEST_FIRST] = {"status\tchange%\tA%\tB%\tA\tB\tfunction",
		       "status\tchange\tA%\tB%\tA\tB\tfunction"},
    [STALE_FIRST] = {"status\tlost%\tchange%\tA%\tB%\tline\tfunction",
		     "status\tlost%\tchange\tA%\tB%\tline\tfunction"},
};

struct row {
	const struct change *change;
	uint64_t weights[SIDES];
	uint64_t shares[SIDES]; /* the weights themselves, if the comparison is absolute */
	enum status status;
};

typedef ARRAY(struct row) row_list;

static enum status
status_of(const struct row *row)
{
	const struct change *change = row->change;

	if (change->moved_to)
		return MOVED;
	if (!change->is_in[BEFORE] || !change->is_in[AFTER])
		return change->is_in[AFTER] ? NEW : GONE;
	if (change->is_stale)
		return STALE;
	if (change->drifted_line.count)
		return SHIFTED;
	if (row->shares[AFTER] == row->shares[BEFORE])
		return SAME;
	return row->shares[AFTER] > row->shares[BEFORE] ? HOTTER : COLDER;
}

/* A function that has moved gets one row, under its old name, with the weight of its new one. */
static row_list
make_rows(const struct changes *changes)
{
	row_list rows = {0};

	for (size_t i = 0; i < changes->functions.len; i++) {
		const struct change *change = &changes->functions.items[i];
		const struct change *now = change->moved_to ? change->moved_to : change;
		struct row row = {change,
				  .weights = {change->weights[BEFORE], now->weights[AFTER]}};

		if (change->is_move_target || (!change->is_in[BEFORE] && !change->is_in[AFTER]))
			continue;
		for (enum side side = BEFORE; side < SIDES; side++)
			row.shares[side] =
			    changes->is_absolute
				? row.weights[side]
				: scale_down(row.weights[side],
					     (struct ratio){WHOLE, MAX(changes->totals[side], 1)});
		row.status = status_of(&row);
		*ARRAY_PUSH(rows) = row;
	}
	return rows;
}

static uint64_t
size_of(const struct row *row)
{
	return MAX(row->shares[BEFORE], row->shares[AFTER]) -
	       MIN(row->shares[BEFORE], row->shares[AFTER]);
}

static int
largest_first(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return size_of(a) != size_of(b)
		   ? COMPARE(size_of(b), size_of(a))
		   : span_compare(a->change->label->name, b->change->label->name);
}

static int
stale_first(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	if (statuses[a->status].is_loss != statuses[b->status].is_loss)
		return statuses[a->status].is_loss ? -1 : 1;
	return a->change->lost != b->change->lost ? COMPARE(b->change->lost, a->change->lost)
						  : largest_first(a, b);
}

static void
put_change(struct text_table *table, const struct row *row, bool is_absolute)
{
	const char *sign = row->shares[AFTER] < row->shares[BEFORE] ? "-" : "+";
	char text[DECIMAL_MAX + 2] = {*sign};

	print_decimal(text + 1, size_of(row));
	if (is_absolute)
		text_table_word(table, text);
	else
		text_table_share(table, sign, size_of(row), WHOLE);
}

static void
put_row(struct text_table *table, const struct changes *changes, const struct row *row,
	enum row_order order)
{
	text_table_word(table, statuses[row->status].word);
	if (order == STALE_FIRST)
		text_table_share(table, "", row->change->lost, changes->totals[BEFORE]);
	put_change(table, row, changes->is_absolute);
	for (enum side side = BEFORE; side < SIDES; side++)
		text_table_share(table, "", row->weights[side], changes->totals[side]);
	if (order == LARGEST_FIRST) {
		text_table_count(table, row->weights[BEFORE]);
		text_table_count(table, row->weights[AFTER]);
	} else if (row->status == SHIFTED) {
		text_table_count(table, row->change->drifted_line.place);
	} else {
		text_table_word(table, "-");
	}
	text_table_end_row(table, row->change->label->text, statuses[row->status].colour);
}

void
report_rows(const struct changes *changes, enum row_order order, uint64_t top, struct output *out)
{
	const row_list rows = make_rows(changes);
	struct text_table table;

	sort_stable(rows.items, rows.len, sizeof *rows.items,
		    order == STALE_FIRST ? stale_first : largest_first);
	text_table_start(&table, out, headings[order][changes->is_absolute], top);
	for (size_t i = 0; i < rows.len && table.room; i++)
		if (rows.items[i].status != SAME)
			put_row(&table, changes, &rows.items[i], order);
	text_table_finish(&table);
	free(rows.items);
}

void
report_totals(const struct changes *changes, enum row_order order)
{
	const row_list rows = make_rows(changes);
	size_t counts[STATUSES] = {0};
	struct buf share = {0};

	for (size_t i = 0; i < rows.len; i++)
		counts[rows.items[i].status]++;
	buf_percent(&share, order == STALE_FIRST ? changes->lost_weight : changes->stale_weight,
		    changes->totals[BEFORE]);
	if (order == STALE_FIRST)
		inform("%s%% of A is lost: %zu stale, %zu gone, %zu moved, %zu shifted",
		       buf_string(&share), counts[STALE], counts[GONE], counts[MOVED],
		       counts[SHIFTED]);
	else
		inform("%zu new, %zu gone, %zu stale (%s%% of A), %zu hotter, %zu colder, %zu same",
		       counts[NEW], counts[GONE], counts[STALE], buf_string(&share), counts[HOTTER],
		       counts[COLDER], counts[SAME]);
	buf_free(&share);
	free(rows.items);
}
