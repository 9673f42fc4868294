/* prof-fmt -t csv: a row for each record, quoted as in RFC 4180, for spreadsheets and databases. */
#include "coverage/coverage.h"
#include "coverage/function-record.h"
#include "coverage/line-record.h"
#include "coverage/summary.h"
#include "formats/shared/format.h"
#include "report/labels.h"
#include "report/weights.h"

struct sheet {
	struct buf *out;
	struct labels labels;
	step_list steps;
	struct buf stack;
	const struct weighed *rows_end, *file_end; /* of all rows, and of the current file's */
	struct covered_file file;
	struct unpacked_file unpacked;
	struct line_packer packer;
	struct map branches; /* the first outcome of each of the file's lines, by its number */
	struct error *error;
};

/*
 * Appends a quoted cell. Text that a spreadsheet would run as a formula gets a leading apostrophe.
 */
static void
put_text(struct buf *out, struct span text)
{
	buf_putc(out, '"');
	if (strchr("=+-@ ", text.ptr[0]))
		buf_putc(out, '\'');
	for (size_t i = 0; i < text.len; i++)
		buf_fill(out, text.ptr[i], text.ptr[i] == '"' ? 2 : 1);
	buf_putc(out, '"');
}

static void
put_number(struct buf *out, uint64_t number)
{
	buf_putc(out, ',');
	buf_decimal(out, number);
}

/* Appends a record's call stack as LLVM writes a context: "main:3 @ foo:2.1 @ bar". */
static void
put_stack(struct sheet *sheet, const struct record *record)
{
	record_stack(&sheet->steps, record);
	sheet->stack.len = 0;
	for (size_t i = 0; i < sheet->steps.len; i++) {
		const struct step *step = &sheet->steps.items[i];

		if (i)
			buf_puts(&sheet->stack, " @ ");
		buf_put(&sheet->stack, label_of(&sheet->labels, step->name)->text);
		if (step->mark || i + 1 < sheet->steps.len) {
			buf_putc(&sheet->stack, ':');
			buf_place(&sheet->stack, step->mark ? step->place : step[1].place);
		}
	}
	buf_putc(sheet->out, ',');
	put_text(sheet->out, buf_view(&sheet->stack));
}

static void
put_counters(struct sheet *sheet, const struct weighed *row)
{
	buf_puts(sheet->out, ",h");
	buf_hex16(sheet->out, row->record->hash);
	put_number(sheet->out, row->own);
	put_number(sheet->out, record_heat(row->record));
	buf_putc(sheet->out, ',');
	for (uint32_t i = 0; i < row->record->ncounts; i++) {
		if (i)
			buf_putc(sheet->out, ' ');
		buf_decimal(sheet->out, row->record->counts[i]);
	}
}

static void
put_frame(struct sheet *sheet, const struct weighed *row)
{
	put_stack(sheet, row->record);
	put_number(sheet->out, row->own);
	put_number(sheet->out, row->record->heat);
	put_number(sheet->out, record_value(row->record, TAG_HEAD));
}

static void
put_allocation(struct sheet *sheet, const struct weighed *row)
{
	static const enum block_number sums[] = {BLOCK_ALLOCATIONS, BLOCK_LIFETIME, BLOCK_ACCESSES};
	const struct record *record = row->record;

	put_stack(sheet, record);
	put_number(sheet->out, row->own);
	for (size_t i = 0; i < COUNT_OF(sums); i++) {
		uint64_t once = (uint32_t)sums[i] < record->ncounts ? record->counts[sums[i]] : 0;

		put_number(sheet->out, saturating_mul(once, record_value(record, TAG_TIMES)));
	}
}

/* The file and the line, the count, and how many outcomes of branches there are and were taken. */
static void
put_coverage_cells(struct sheet *sheet, struct span file, struct span line, uint64_t count,
		   struct cov_tally branches)
{
	buf_putc(sheet->out, ',');
	put_text(sheet->out, label_of(&sheet->labels, file)->text);
	buf_putc(sheet->out, ',');
	buf_put(sheet->out, line);
	put_number(sheet->out, count);
	put_number(sheet->out, branches.total);
	put_number(sheet->out, branches.covered);
}

/* Unpacks the file that starts at a row, which leaves one tool's branches on each line. */
static void
start_file(struct sheet *sheet, const struct weighed *row)
{
	const struct record *first = row->record;
	const struct cov_lines *lines = &sheet->unpacked.lines;

	sheet->file.packed.len = 0;
	for (; row < sheet->rows_end && row->record->type.kind == first->type.kind &&
	       span_equal(row->record->name, first->name);
	     row++)
		line_packer_add(&sheet->packer, &sheet->file.packed, row->record);
	sheet->file_end = row;
	coverage_unpack(&sheet->file, &sheet->unpacked);
	map_free(&sheet->branches);
	for (size_t i = lines->outcomes.len; i-- > 0;)
		map_set_id(&sheet->branches, lines->outcomes.items[i].line,
			   &lines->outcomes.items[i]);
}

static void
put_line(struct sheet *sheet, const struct weighed *row)
{
	if (!sheet->file_end || row >= sheet->file_end)
		start_file(sheet, row);

	const struct cov_lines *lines = &sheet->unpacked.lines;
	const uint32_t number = line_record_number(row->record);
	struct cov_tally taken = {0};

	for (const struct cov_outcome *outcome = map_get_id(&sheet->branches, number);
	     outcome && outcome < lines->outcomes.items + lines->outcomes.len &&
	     outcome->line == number;
	     outcome++)
		cov_tally_count(&taken, outcome->count != 0);
	put_coverage_cells(sheet, row->record->name, row->record->key, row->record->heat, taken);
}

static void
put_function(struct sheet *sheet, const struct weighed *row)
{
	const struct record *record = row->record;
	struct cov_set set = {0};
	char line[DECIMAL_MAX];

	if (cov_set_add_record(&set, record, sheet->error)) {
		const struct cov_function *function = set.functions.items;
		struct span files = record_field(record, TAG_FILES)->text;

		put_coverage_cells(
		    sheet, span_cut(&files, ','),
		    span_between(line, print_decimal(line, function->regions[0].range.line)),
		    function->count, cov_branch_tally(function));
	}
	cov_set_free(&set);
}

static void
put_coverage(struct sheet *sheet, const struct weighed *row)
{
	(row->record->type.kind == KIND_FUNCTION ? put_function : put_line)(sheet, row);
}

static void
put_address(struct sheet *sheet, const struct weighed *row)
{
	static const enum tag tags[] = {TAG_BUILD_ID, TAG_EVENT};

	buf_putc(sheet->out, ',');
	put_text(sheet->out, labels_show(&sheet->labels, row->record->key));
	put_number(sheet->out, row->record->heat);
	for (size_t i = 0; i < COUNT_OF(tags); i++) {
		const struct span text = record_text(row->record, tags[i]);

		buf_putc(sheet->out, ',');
		if (text.len)
			put_text(sheet->out, labels_show(&sheet->labels, text));
	}
}

/* What names a row. A line has the first function that starts on it, or an empty cell. */
static void
put_function_name(struct sheet *sheet, const struct record *record)
{
	const struct field *entry = record_field(record, TAG_FN);

	if (entry || schema_of(record->type)->key != TEXT_LINE)
		put_text(
		    sheet->out,
		    label_of(&sheet->labels, entry ? entry->text : record_function(record))->text);
}

static const struct {
	const char *heading;
	void (*put)(struct sheet *sheet, const struct weighed *row);
} columns[] = {
    [FAMILY_INSTR] = {"hash,sum,max,counters", put_counters},
    [FAMILY_SAMPLE] = {"stack,self,total,head", put_frame},
    [FAMILY_HEAP] = {"stack,bytes,allocations,lifetime,accesses", put_allocation},
    [FAMILY_COVERAGE] = {"file,line,count,branches,taken", put_coverage},
    [FAMILY_GCOV] = {"hash,sum,max,counters", put_counters},
    [FAMILY_ADDRESS] = {"key,count,build-id,event", put_address},
};
_Static_assert(COUNT_OF(columns) == FAMILY_COUNT, "each family has its columns");

static void
put_rows(struct sheet *sheet, const struct profile *profile, enum family family, struct output *out)
{
	weighed_list rows = weigh_records(profile, family);

	sheet->rows_end = rows.len ? rows.items + rows.len : NULL;
	for (size_t i = 0; i < profile->records.len; i++)
		sheet->file.has_plain_blocks |= says_plain_blocks(profile->records.items[i]);
	buf_printf(sheet->out, "%s,type,%s\n", family == FAMILY_ADDRESS ? "module" : "function",
		   columns[family].heading);
	for (size_t i = 0; i < rows.len; i++) {
		const struct record *record = rows.items[i].record;

		put_function_name(sheet, record);
		buf_putc(sheet->out, ',');
		buf_puts(sheet->out, type_name(record->type).text);
		columns[family].put(sheet, &rows.items[i]);
		buf_putc(sheet->out, '\n');
		output_drain(out);
	}
	free(rows.items);
}

static bool
csv_write(struct profile *profile, const struct write_options *options, struct output *out,
	  struct error *error)
{
	struct sheet sheet = {.out = &out->buf, .file.has_uncounted = true, .error = error};
	bool ok = labels_prepare(&sheet.labels, profile, chosen_demangler(&options->report), error);

	if (ok)
		put_rows(&sheet, profile, options->family, out);
	labels_free(&sheet.labels);
	free(sheet.steps.items);
	buf_free(&sheet.stack);
	buf_free(&sheet.file.packed);
	unpacked_file_free(&sheet.unpacked);
	line_packer_free(&sheet.packer);
	map_free(&sheet.branches);
	return !failed(error);
}

const struct format format_csv = {
    .name = "csv",
    .families = ANY_FAMILY,
    .write = csv_write,
    .options = "demangle demangler",
};
