#include "patch.h"

#include <inttypes.h>

#include "coverage/source-path.h"
#include "languages.h"
#include "patch-names.h"

/* What one file's headers and hunks have said so far. */
struct file_diff {
	/* These are from git's own headers, which need no guessing. */
	struct span git_path, shared_end, renamed_from;
	struct span old_blob, new_blob;
	bool is_git;
	bool is_alike; /* it was renamed or copied without a change */
	bool is_whole; /* the headers so far describe a change that needs no hunks */

	struct span old_name, new_name, old_stamp, new_stamp;
	bool has_names, is_binary, is_deleted;
	bool is_link; /* its one line is the name of its target */
	bool hunk_has_change, has_code;
	struct code_scan scan;
	line_ranges removed;	     /* numbered as in the old file */
	line_ranges added, shown;    /* as in the new one; shown has the context too */
	uint32_t old_line, new_line; /* the next of each side */
	uint32_t old_left, new_left; /* in the current hunk */
};

/* What the last line was, if that limits what the next may be. */
enum last_line { LAST_OTHER, LAST_COMMAND, LAST_OLD_NAME, LAST_NEW_NAME, LAST_OF_HUNK };

struct patch_reader {
	struct patch *patch;
	struct error *error;
	struct file_diff file;
	struct buf plain; /* the current line without its colours */
	enum last_line last;
	struct span old_prefix,
	    new_prefix; /* of a diff that is not git's, once a file shows them */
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
	const struct span tail = source_path_common_tail(file->old_name, file->new_name);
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
find_file(struct patch *patch, struct span key)
{
	struct patched_file *file = map_get_text(&patch->by_path, key);

	if (file)
		return file;
	file = *ARRAY_PUSH(patch->files) = arena_array(&patch->arena, 1, sizeof *file);
	file->key = file->path = key;
	map_put_text(&patch->by_path, file);
	return file;
}

/* Whether a diff starts from other contents than the last one of its file ended with. */
static bool
is_out_of_order(const struct patched_file *earlier, const struct file_diff *diff)
{
	const bool creates = diff->has_names && !diff->old_name.len;

	if (!earlier->was_seen)
		return false;
	if (earlier->is_gone || creates)
		return earlier->is_gone != creates;
	if (earlier->blob.len && diff->old_blob.len)
		return !span_starts(earlier->blob, diff->old_blob) &&
		       !span_starts(diff->old_blob, earlier->blob);
	return !span_equal(earlier->new_stamp, diff->old_stamp) &&
	       span_equal(earlier->old_stamp, diff->new_stamp);
}

static void
add_file(struct patch_reader *reader, const struct file_diff *diff, struct span path)
{
	struct patched_file *file =
	    find_file(reader->patch, diff->shared_end.len ? diff->shared_end : path);
	struct patched_file *earlier =
	    diff->renamed_from.len ? find_file(reader->patch, diff->renamed_from) : file;
	const line_ranges *changed = reader->patch->takes_context ? &diff->shown : &diff->added;
	line_ranges lines = {0};

	if (is_out_of_order(earlier, diff) || (earlier != file && file->was_seen && !file->is_gone))
		error_set(reader->error,
			  "%.*s is changed twice, but not in order; give one diff of the whole "
			  "change, or the oldest patch first, as git log --reverse does",
			  SPAN_BRIEF(path));
	move_lines(&lines, &earlier->lines, diff);
	for (size_t i = 0; i < changed->len && !diff->is_link; i++)
		cov_ranges_add(&lines, changed->items[i].first, changed->items[i].last);
	cov_ranges_settle(&lines);
	earlier->lines.len = 0;
	earlier->was_seen = earlier->is_gone = true;
	free(file->lines.items);
	*file = (struct patched_file){
	    file->key,
	    path,
	    diff->new_name,
	    diff->shared_end,
	    lines,
	    .is_gone = diff->is_deleted || (diff->has_names && !diff->new_name.len),
	    .is_created =
		earlier->is_created || earlier != file || (diff->has_names && !diff->old_name.len),
	    .has_code = earlier->has_code || diff->has_code,
	    .is_binary = diff->is_binary || earlier->is_binary,
	    .was_seen = true,
	    .is_new = !diff->is_git && !diff->old_name.len,
	    .blob = diff->new_blob.len ? diff->new_blob : earlier->blob,
	    .old_stamp = diff->old_stamp,
	    .new_stamp = diff->new_stamp,
	};
}

static void
end_file(struct patch_reader *reader)
{
	struct file_diff *diff = &reader->file;
	const struct span path = path_after_patch(diff);

	if (!diff->is_git && diff->has_names && span_ends(diff->old_name, path) &&
	    span_ends(diff->new_name, path)) {
		reader->old_prefix =
		    (struct span){diff->old_name.ptr, diff->old_name.len - path.len};
		reader->new_prefix =
		    (struct span){diff->new_name.ptr, diff->new_name.len - path.len};
	}
	if (path.len &&
	    (diff->has_names || diff->renamed_from.len || diff->is_binary || diff->is_deleted))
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

	file->hunk_has_change = false;
	file->scan = (struct code_scan){.is_rust = span_ends(file->new_name, SPAN(".rs"))};
	if (!file->has_names)
		return fail(reader->error,
			    "a hunk has no '--- ' and '+++ ' lines that name its file");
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
	if (is_new && line.len && line_has_code(&file->scan, span_after(line, 1)))
		file->has_code |= mark == '+' || reader->patch->takes_context;
	file->old_line += is_old;
	file->old_left -= is_old;
	file->new_line += is_new;
	file->new_left -= is_new;
	file->hunk_has_change |= mark != ' ';
	reader->last = LAST_OF_HUNK;
	return file->old_left || file->new_left || file->hunk_has_change ||
	       fail(reader->error, "a hunk has no line that starts with + or -; is this a diff of "
				   "words? Give a plain one");
}

static void
start_git_file(struct patch_reader *reader, struct span names)
{
	struct file_diff *file = &reader->file;
	const struct span shared = patch_git_shared_end(names, &reader->patch->arena);

	/* With -w, git may show no hunk of a file that is new or renamed. */
	if (file->is_git && !file->has_names && !file->is_whole && !file->renamed_from.len &&
	    !file->is_deleted && !span_starts(file->old_blob, SPAN("0000")))
		error_set(reader->error, "the diff of %.*s has no hunks",
			  SPAN_BRIEF(file->git_path));
	end_file(reader);
	file->is_git = reader->has_diff = true;
	file->git_path = shared;
	if (span_cut(&file->git_path, '/').len)
		file->shared_end = shared;
}

/* Whether a hash is that of an empty file, by SHA-1 or by SHA-256. */
static bool
is_empty_blob(struct span blob)
{
	return span_starts(blob, SPAN("e69d")) || span_starts(blob, SPAN("473a"));
}

/* The lines between "diff --git" and the names. */
static void
read_git_header(struct file_diff *file, struct span line, struct arena *arena)
{
	if (span_starts(line, SPAN("new ")) || span_starts(line, SPAN("index ")))
		file->is_link |= span_ends(line, SPAN(" 120000"));
	if (span_skip(&line, SPAN("rename from "))) {
		file->renamed_from = patch_cut_name(&line, arena);
	} else if (span_skip(&line, SPAN("rename to ")) || span_skip(&line, SPAN("copy to "))) {
		file->git_path = patch_cut_name(&line, arena);
		file->shared_end = SPAN("");
		file->is_whole = file->is_alike;
	} else if (span_skip(&line, SPAN("similarity index "))) {
		file->is_alike = span_is(line, "100%");
		file->is_whole = false;
	} else if (span_starts(line, SPAN("new mode "))) {
		file->is_whole = true;
	} else if (span_starts(line, SPAN("deleted file "))) {
		file->is_deleted = true;
	} else if (span_is(line, "GIT binary patch") || span_starts(line, SPAN("Binary files "))) {
		file->is_whole = file->is_binary = true;
	} else if (span_skip(&line, SPAN("index "))) {
		file->old_blob = arena_span(arena, span_cut(&line, '.'));
		span_skip(&line, SPAN("."));
		file->new_blob = arena_span(arena, span_cut_word(&line));
		file->is_whole = file->is_deleted ? is_empty_blob(file->old_blob)
						  : span_starts(file->old_blob, SPAN("0000")) &&
							is_empty_blob(file->new_blob);
	}
}

/* Only in DIRECTORY: NAME */
static void
add_unshown(struct patch_reader *reader, struct span line)
{
	const size_t colon = span_find(line, SPAN(": "));
	struct buf path = {0};

	if (colon == SPAN_ABSENT)
		return;
	source_path_resolve(&path, (struct span){line.ptr, colon}, span_after(line, colon + 2));
	*ARRAY_PUSH(reader->patch->unshown) = arena_span(&reader->patch->arena, buf_view(&path));
	buf_free(&path);
}

/* After a hunk, "-- " starts the signature of a mail, and "---" the next file or message. */
static bool
is_hunk_line(struct span line)
{
	return line.len && strchr("+- ", line.ptr[0]) && !span_is(line, "--") &&
	       !span_starts(line, SPAN("---"));
}

static bool
read_line(struct patch_reader *reader, struct span line)
{
	struct file_diff *file = &reader->file;
	struct arena *arena = &reader->patch->arena;
	const enum last_line last = reader->last;

	if (!line.len && !file->old_left && !file->new_left)
		reader->last = last == LAST_OF_HUNK ? LAST_OTHER : last;
	else
		reader->last = LAST_OTHER;
	reader->has_text |= line.len > 0;
	if (file->old_left || file->new_left)
		return read_hunk_line(reader, line);
	if (span_starts(line, SPAN("@@ -")) || span_starts(line, SPAN("@@@ -")))
		return start_hunk(reader, line);
	if (last == LAST_NEW_NAME && line.len)
		return fail(reader->error, "expected a hunk's '@@' line, found '%.*s'",
			    SPAN_BRIEF(line));
	if (last == LAST_OF_HUNK && is_hunk_line(line))
		return fail(reader->error, "the hunk has more lines than its '@@' line says");
	if (span_skip(&line, SPAN("diff --git "))) {
		start_git_file(reader, line);
	} else if (span_skip(&line, SPAN("--- "))) {
		if (file->has_names || file->is_whole)
			end_file(reader);
		file->old_name = patch_cut_name(&line, arena);
		file->old_stamp = arena_span(arena, line);
		reader->last = LAST_OLD_NAME;
	} else if (last == LAST_OLD_NAME && span_skip(&line, SPAN("+++ "))) {
		file->new_name = patch_cut_name(&line, arena);
		file->new_stamp = arena_span(arena, line);
		file->has_names = reader->has_diff = true;
		reader->last = LAST_NEW_NAME;
	} else if (span_starts(line, SPAN("diff -")) || span_starts(line, SPAN("Index: "))) {
		reader->last = LAST_COMMAND;
	} else if (span_skip(&line, SPAN("Only in "))) {
		add_unshown(reader, line);
	} else if (file->is_git && !file->has_names) {
		read_git_header(file, line, arena);
	}
	return !failed(reader->error);
}

/* source_line leaves what followed the line in place. */
static bool
ends_in_newline(struct span line)
{
	return line.ptr[line.len + strspn(line.ptr + line.len, " \t\r")] == '\n';
}

static void
check_end(struct patch_reader *reader)
{
	const struct file_diff *file = &reader->file;
	/* git diff -D shows only the headers of a deleted file. */
	const bool needs_hunks = !file->is_whole && !(file->is_deleted && file->new_blob.len);

	if (file->old_left || file->new_left)
		error_set(reader->error, "the diff is cut short inside a hunk");
	else if (reader->last == LAST_NEW_NAME || reader->last == LAST_OLD_NAME ||
		 reader->last == LAST_COMMAND || (file->is_git && !file->has_names && needs_hunks))
		error_set(reader->error, "the diff is cut short before a file's first hunk");
}

/* A file that only one side has shows no prefix of its own, so it takes that of the others. */
static void
apply_prefixes(const struct patch_reader *reader)
{
	struct patch *patch = reader->patch;
	size_t kept = 0;

	for (size_t i = 0; i < patch->files.len; i++)
		if (patch->files.items[i]->is_new)
			span_skip(&patch->files.items[i]->path, reader->new_prefix);
	for (size_t i = 0; i < patch->unshown.len; i++)
		if (!reader->old_prefix.len ||
		    !span_starts(patch->unshown.items[i], reader->old_prefix))
			patch->unshown.items[kept++] = patch->unshown.items[i];
	patch->unshown.len = kept;
}

bool
patch_read(struct patch *patch, struct source *source, struct error *error)
{
	struct patch_reader reader = {.patch = patch, .error = error};
	uint64_t number = 0;

	for (struct span line; !failed(error) && source_line(source, &line, error);) {
		number++;
		if (!ends_in_newline(line) && line.len)
			error_set(error, "the diff is cut short: its last line has no newline; add "
					 "one if it is whole");
		read_line(&reader, without_colours(line, &reader.plain));
	}
	patch->is_empty = number == 0;
	check_end(&reader);
	end_file(&reader);
	apply_prefixes(&reader);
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
	free(patch->unshown.items);
	map_free(&patch->by_path);
	arena_free(&patch->arena);
}
