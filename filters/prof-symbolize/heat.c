/* Keeps the heat of each source file as the lines of a coverage report are kept. */
#include "heat.h"

#include "base/sort.h"
#include "coverage/line-record.h"
#include "io/file-path.h"
#include "stream/name.h"
#include "stream/writer.h"

struct hot_file *
heat_file(struct heat *heat, struct source_file source)
{
	if (!source.name.len)
		return NULL;
	heat->joined.len = heat->clean.len = 0;
	source_file_path(&heat->joined, source);
	buf_clean_path(&heat->clean, buf_view(&heat->joined));

	struct hot_file *file = map_get_text(&heat->by_path, buf_view(&heat->clean));

	if (!file) {
		file = *ARRAY_PUSH(heat->files) = arena_array(&heat->arena, 1, sizeof *file);
		file->path = arena_span(&heat->arena, buf_view(&heat->clean));
		map_put_text(&heat->by_path, file);
	}
	return file;
}

/* Line 0 is code of no one line. Only damage gives a line longer than the stream's nine digits. */
static bool
is_line(uint32_t line)
{
	return line && line <= 999999999;
}

void
heat_add_line(struct heat *heat, struct hot_file *file, uint32_t line, uint64_t count)
{
	if (!file || !is_line(line))
		return;
	*ARRAY_PUSH(file->lines.lines) = (struct cov_line){.number = line, .count = count};
	heat->total = saturating_add(heat->total, count);
}

void
heat_add_function(struct hot_file *file, uint32_t line, struct span name, uint64_t count)
{
	if (!file || !is_line(line) || !count)
		return;
	*ARRAY_PUSH(file->lines.lines) = (struct cov_line){.number = line};
	*ARRAY_PUSH(file->lines.entries) =
	    (struct cov_entry){.line = line, .count = count, .name = name};
}

static bool
has_samples(const struct cov_lines *lines)
{
	for (size_t i = 0; i < lines->lines.len; i++)
		if (lines->lines.items[i].count)
			return true;
	return lines->entries.len != 0;
}

void
heat_write(struct heat *heat, struct output *out)
{
	struct line_record_maker maker = {0};

	sort_by_text((void **)heat->files.items, heat->files.len);
	for (size_t i = 0; i < heat->files.len; i++) {
		struct cov_lines *lines = &heat->files.items[i]->lines;
		const struct span path = name_spell(&heat->arena, heat->files.items[i]->path);

		if (!has_samples(lines))
			continue;
		cov_lines_finish(lines);
		for (size_t j = 0; j < lines->lines.len; j++) {
			struct record *record =
			    line_record_make(&maker, path, &lines->lines.items[j]);

			record->type.suffixes = SUFFIX_HEAT;
			write_record(out, record);
		}
	}
	line_record_maker_free(&maker);
}

void
heat_free(struct heat *heat)
{
	for (size_t i = 0; i < heat->files.len; i++)
		cov_lines_free(&heat->files.items[i]->lines);
	free(heat->files.items);
	map_free(&heat->by_path);
	buf_free(&heat->joined);
	buf_free(&heat->clean);
	arena_free(&heat->arena);
}
