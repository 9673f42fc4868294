/* Writes a table: tab-separated for a file or pipe, and aligned and coloured for a terminal. */
#include "report/text-table.h"

#include <sys/ioctl.h>

#include "report/labels.h"

enum {
	MAX_COLUMNS = 8,
	GAP = 2,
	MIN_NAME_WIDTH = 12,
	SPARE_LINES = 3, /* for the heading, a closing message and the prompt */
};

/*
 * Returns a dimension of the screen. As POSIX asks, the variable overrides the terminal's own size.
 */
static size_t
screen_size(const char *variable, unsigned measured, unsigned usual)
{
	const char *text = getenv(variable);
	uint64_t size;

	if (text && parse_decimal(span_of(text), &size) && size > 0 && size <= UINT16_MAX)
		return (size_t)size;
	return measured ? measured : usual;
}

void
text_table_start(struct text_table *table, struct output *out, const char *heading, uint64_t limit)
{
	struct winsize size = {0};

	*table = (struct text_table){.out = out, .room = SIZE_MAX};
	if (output_is_terminal(out)) {
		ioctl(out->fd, TIOCGWINSZ, &size);

		size_t lines = screen_size("LINES", size.ws_row, 24);

		table->width = screen_size("COLUMNS", size.ws_col, 80);
		limit = limit ? limit : MAX(saturating_sub(lines, SPARE_LINES), 1);
	} else {
		buf_putc(&table->cells, '#');
	}
	text_table_end_row(table, span_of(heading), COLOUR_BOLD);
	if (limit)
		table->room = (size_t)MIN(limit, SIZE_MAX);
}

void
text_table_word(struct text_table *table, const char *word)
{
	buf_puts(&table->cells, word);
	buf_putc(&table->cells, '\t');
}

void
text_table_count(struct text_table *table, uint64_t count)
{
	buf_decimal(&table->cells, count);
	buf_putc(&table->cells, '\t');
}

void
buf_percent(struct buf *out, uint64_t part, uint64_t whole)
{
	uint64_t hundredths = scale_nearest(part, (struct ratio){10000, MAX(whole, 1)});

	buf_decimal(out, hundredths / 100);
	buf_putc(out, '.');
	buf_decimal(out, hundredths / 10 % 10);
	buf_decimal(out, hundredths % 10);
}

void
text_table_share(struct text_table *table, const char *sign, uint64_t part, uint64_t whole)
{
	buf_puts(&table->cells, sign);
	buf_percent(&table->cells, part, whole);
	buf_putc(&table->cells, '\t');
}

void
text_table_end_row(struct text_table *table, struct span label, enum colour colour)
{
	buf_put(&table->cells, label);
	buf_putc(&table->cells, '\n');
	table->room--;
	if (table->width) {
		*ARRAY_PUSH(table->colours) = colour;
		return;
	}
	buf_put(&table->out->buf, buf_view(&table->cells));
	output_drain(table->out);
	table->cells.len = 0;
}

static void
put_row(struct buf *out, struct span row, const size_t *widths, size_t screen_width)
{
	struct span cell = span_cut(&row, '\t');
	size_t used = 0;

	for (; row.len; cell = span_cut(&row, '\t'), widths++) {
		buf_fill(out, ' ', *widths - cell.len);
		buf_put(out, cell);
		buf_fill(out, ' ', GAP);
		used += *widths + GAP;
	}

	size_t room = MAX(screen_width, used + MIN_NAME_WIDTH) - used;

	if (label_clip(cell, room).len < cell.len) {
		buf_put(out, label_clip(cell, room - 3));
		cell = SPAN("...");
	}
	buf_put(out, cell);
}

static void
measure(struct span rows, size_t widths[MAX_COLUMNS])
{
	while (rows.len) {
		struct span row = span_cut(&rows, '\n');

		for (size_t column = 0; row.len && column < MAX_COLUMNS; column++) {
			size_t width = span_cut(&row, '\t').len;

			widths[column] = MAX(widths[column], width);
		}
	}
}

void
text_table_finish(struct text_table *table)
{
	struct buf *out = &table->out->buf;
	struct span rows = buf_view(&table->cells);
	size_t widths[MAX_COLUMNS] = {0};
	const bool coloured = colour_is_wanted();

	measure(rows, widths);
	for (size_t i = 0; i < table->colours.len; i++) {
		enum colour colour = coloured ? table->colours.items[i] : COLOUR_NONE;

		if (colour)
			output_set_style(table->out, colour);
		put_row(out, span_cut(&rows, '\n'), widths, table->width);
		if (colour)
			output_set_style(table->out, COLOUR_NONE);
		buf_putc(out, '\n');
		output_drain(table->out);
	}
	buf_free(&table->cells);
	free(table->colours.items);
}
