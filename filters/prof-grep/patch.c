#include "patch.h"

#include <inttypes.h>

#include "patch-names.h"

/* What one file's headers and hunks have said so far. */
struct file_diff {
	struct span git_path, renamed_from; /* from git's own headers, which need no guessing */
	struct span old_name, new_name;
	struct span old_blob, new_blob;
	bool has_names;
	line_ranges removed;	     /* numbered as in the old file */
	line_ranges added, shown;    /* as in the new one; shown has the context too */
	uint32_t old_line, new_line; /* the next of each side */
	uint32_t old_left, new_left; /* in the current hunk */
};

struct patch_reader {
	struct patch *patch;
	struct error *error;
	struct file_diff file;
	struct buf plain;      /* the current line without its colours */
	bool follows_old_name; /* the last line started with "--- " */
	bool awaits_hunk;      /* the last line was one of the two that name a file */
	bool has_diff, has_text;
};

/* Colours are ESC [ NUMBERS m. Git puts them around the carriage return of CRLF, too. */
static struct span
without_colours(struct span line, struct buf *plain)
{
	if (line.len == 0 || !memchr(line.ptr, '\033', line.len))
		return line;
	plain->len = 0;
	while (line.len) {
		buf_put(plain, span_cut(&line, '\033'));
		if (span_skip(&line, SPAN("[")))
			span_cut(&line, 'm');
	}
	return span_trim_end(buf_view(plain));
}

static uint64_t
range_size(struct line_range range)
{
	return (uint64_t)range.last - range.first + 1;
}

/* Adds the lines of an earlier patch to moved, as they are numbered after this file's hunks. */
static void
move_lines(line_ranges *moved, const line_ranges *earlier, const struct file_diff *file)
{
	const line_ranges *removed = &file->removed, *added = &file->added;
	size_t next_removed = 0, next_added = 0;
	uint64_t nremoved = 0, nadded = 0;

	for (size_t i = 0; i < earlier->len; i++) {
		for (uint64_t old = earlier->items[i].first; old <= earlier->items[i].last; old++) {
			if (cov_ranges_has(removed, (uint32_t)old))
				continue;
			while (next_removed < removed->len &&
			       removed->items[next_removed].last < old)
				nremoved += range_size(removed->items[next_removed++]);
			while (next_added < added->len &&
			       added->items[next_added].first <= old - nremoved + nadded)
				nadded += range_size(added->items[next_added++]);

			const uint32_t now = (uint32_t)(old - nremoved + nadded);

			cov_ranges_add(moved, now, now);
		}
	}
}

static struct span
path_after_patch(const struct file_diff *file)
{
	const struct span tail = common_tail(file->old_name, file->new_name);
	struct span name = file->new_name.len ? file->new_name : file->old_name;

	if (file->git_path.len)
		return file->git_path;
	if (tail.len)
		return tail;
	/* A new file has only one name, so only the customary prefix can be recognized. */
	if (!file->old_name.len)
		span_skip(&name, SPAN("b/"));
	return name;
}

static struct patched_file *
find_file(struct patch *patch, struct span path)
{
	struct patched_file *file = map_get_text(&patch->by_path, path);

	if (file)
		return file;
	file = *ARRAY_PUSH(patch->files) = arena_array(&patch->arena, 1, sizeof *file);
	file->path = path;
	map_put_text(&patch->by_path, file);
	return file;
}

/* Whether a diff starts from other contents than the last one of its file ended with. */
static bool
is_out_of_order(const struct patched_file *earlier, const struct file_diff *file)
{
	return !span_starts(earlier->blob, file->old_blob) &&
	       !span_starts(file->old_blob, earlier->blob);
}

static void
add_file(struct patch_reader *reader, const struct file_diff *diff, struct span path)
{
	struct patched_file *file = find_file(reader->patch, path);
	struct patched_file *earlier =
	    diff->renamed_from.len ? find_file(reader->patch, diff->renamed_from) : file;
	const line_ranges *changed = reader->patch->takes_context ? &diff->shown : &diff->added;
	line_ranges lines = {0};

	if ((earlier->lines.len && is_out_of_order(earlier, diff)) ||
	    (earlier != file && file->lines.len))
		error_set(reader->error,
			  "%.*s is changed twice, but not in order; give one diff of the whole "
			  "change, or the oldest patch first",
			  SPAN_BRIEF(path));
	move_lines(&lines, &earlier->lines, diff);
	for (size_t i = 0; i < changed->len; i++)
		cov_ranges_add(&lines, changed->items[i].first, changed->items[i].last);
	cov_ranges_settle(&lines);
	earlier->lines.len = 0;
	free(file->lines.items);
	file->lines = lines;
	file->full_path = diff->new_name;
	if (diff->new_blob.len || earlier != file)
		file->blob = diff->new_blob;
}

static void
end_file(struct patch_reader *reader)
{
	struct file_diff *diff = &reader->file;
	const struct span path = path_after_patch(diff);

	if (path.len && (diff->has_names || diff->renamed_from.len))
		add_file(reader, diff, path);
	free(diff->removed.items);
	free(diff->added.items);
	free(diff->shown.items);
	*diff = (struct file_diff){0};
}

/* FIRST[,COUNT]. With no lines, FIRST is the line before the place of the hunk. */
static bool
parse_side(struct span text, struct span sign, uint32_t *next_line, uint32_t *count)
{
	uint64_t first, size = 1;

	if (!span_skip(&text, sign) || !parse_decimal(span_cut(&text, ','), &first) ||
	    (text.len && !parse_decimal(text, &size)) ||
	    saturating_add(first, size) >= COV_LAST_LINE)
		return false;
	first += size == 0;
	if (first < *next_line)
		return false;
	*next_line = (uint32_t)first;
	*count = (uint32_t)size;
	return true;
}

static bool
start_hunk(struct patch_reader *reader, struct span line)
{
	struct file_diff *file = &reader->file;
	struct span words = line;

	if (!span_is(span_cut_word(&words), "@@"))
		return fail(reader->error,
			    "this is the combined diff of a merge; compare the merge "
			    "with one of its parents");
	if (parse_side(span_cut_word(&words), SPAN("-"), &file->old_line, &file->old_left) &&
	    parse_side(span_cut_word(&words), SPAN("+"), &file->new_line, &file->new_left))
		return true;
	return fail(
	    reader->error,
	    "expected '@@ -LINE,COUNT +LINE,COUNT @@' for lines below the last hunk, found '%.*s'",
	    SPAN_BRIEF(line));
}

/* An empty line is context, since mailers and editors strip the space at its end. */
static bool
read_hunk_line(struct patch_reader *reader, struct span line)
{
	struct file_diff *file = &reader->file;
	const char mark = (char)(line.len ? line.ptr[0] : ' ');
	const bool is_old = mark == ' ' || mark == '-', is_new = mark == ' ' || mark == '+';

	if (mark == '\\') /* "No newline at end of file" */
		return true;
	if ((!is_old && !is_new) || (is_old && !file->old_left) || (is_new && !file->new_left))
		return fail(reader->error,
			    "expected %" PRIu32 " more old and %" PRIu32
			    " more new lines of a unified diff's hunk, found '%.*s'",
			    file->old_left, file->new_left, SPAN_BRIEF(line));
	if (mark == '-')
		cov_ranges_add(&file->removed, file->old_line, file->old_line);
	if (mark == '+')
		cov_ranges_add(&file->added, file->new_line, file->new_line);
	if (is_new)
		cov_ranges_add(&file->shown, file->new_line, file->new_line);
	file->old_line += is_old;
	file->old_left -= is_old;
	file->new_line += is_new;
	file->new_left -= is_new;
	return true;
}

/* The lines between "diff --git" and the names. */
static void
read_git_header(struct file_diff *file, struct span line, struct arena *arena)
{
	if (span_skip(&line, SPAN("rename from "))) {
		file->renamed_from = patch_cut_name(&line, arena);
	} else if (span_skip(&line, SPAN("rename to ")) || span_skip(&line, SPAN("copy to "))) {
		file->git_path = patch_cut_name(&line, arena);
	} else if (span_skip(&line, SPAN("index "))) {
		file->old_blob = arena_span(arena, span_cut(&line, '.'));
		span_skip(&line, SPAN("."));
		file->new_blob = arena_span(arena, span_cut_word(&line));
	}
}

static bool
read_line(struct patch_reader *reader, struct span line)
{
	struct file_diff *file = &reader->file;
	struct arena *arena = &reader->patch->arena;
	const bool follows_old_name = reader->follows_old_name;

	reader->follows_old_name = reader->awaits_hunk = false;
	reader->has_text |= line.len > 0;
	if (file->old_left || file->new_left)
		return read_hunk_line(reader, line);
	if (file->has_names && span_starts(line, SPAN("@@")))
		return start_hunk(reader, line);
	if (span_skip(&line, SPAN("diff --git "))) {
		end_file(reader);
		file->git_path = patch_git_path(line, arena);
		reader->has_diff = true;
	} else if (span_skip(&line, SPAN("--- "))) {
		if (file->has_names)
			end_file(reader);
		file->old_name = patch_cut_name(&line, arena);
		reader->follows_old_name = true;
		reader->awaits_hunk = file->git_path.len > 0;
	} else if (follows_old_name && span_skip(&line, SPAN("+++ "))) {
		file->new_name = patch_cut_name(&line, arena);
		file->has_names = reader->has_diff = reader->awaits_hunk = true;
	} else if (!file->has_names) {
		read_git_header(file, line, arena);
	}
	return !failed(reader->error);
}

bool
patch_read(struct patch *patch, struct source *source, struct error *error)
{
	struct patch_reader reader = {.patch = patch, .error = error};
	uint64_t number = 0;

	for (struct span line; source_line(source, &line, error);) {
		number++;
		if (!read_line(&reader, without_colours(line, &reader.plain)))
			break;
	}
	if (reader.file.old_left || reader.file.new_left)
		error_set(error, "the diff is cut short inside a hunk");
	else if (reader.awaits_hunk)
		error_set(error, "the diff is cut short before a file's first hunk");
	end_file(&reader);
	buf_free(&reader.plain);
	if (failed(error))
		return fail_at(error, "line %" PRIu64, number);
	return reader.has_diff || !reader.has_text ||
	       fail(error, "expected a unified diff, as git diff and diff -u write, but no lines "
			   "start with '--- ' and '+++ '");
}

void
patch_free(struct patch *patch)
{
	for (size_t i = 0; i < patch->files.len; i++)
		free(patch->files.items[i]->lines.items);
	free(patch->files.items);
	map_free(&patch->by_path);
	arena_free(&patch->arena);
}
