/* The source files of a selection: what each is called, and which of its lines are left out. */
#include <unistd.h>

#include "codec/md5.h"
#include "coverage/coverage.h"
#include "io/file-path.h"
#include "selector.h"
#include "stream/name.h"

/* A relative path starts at an earlier stage's root, at the current directory, or at our root. */
const char *
locate_source(struct selector *selector, struct span path)
{
	const char *plain = arena_string(&selector->arena, path);
	const char *found = root_find(&selector->earlier_root, path);

	if (!found && root_is_set(&selector->root) && access(plain, F_OK) != 0)
		found = root_find(&selector->root, path);
	return found ? found : plain;
}

struct span
name_in_output(struct selector *selector, struct span path, bool *is_own)
{
	*is_own = true;
	if (!selector->selection->root)
		return SPAN("");

	const struct span name = root_name_of(&selector->root, path);

	*is_own = name.len && !root_has_in_build_tree(&selector->root, name);
	return name;
}

static void
add_chosen_lines(struct selector *selector, struct source_file *file)
{
	for (size_t i = 0; i < selector->places.len; i++) {
		struct place *place = &selector->places.items[i];

		if (path_patterns_keep(&place->file, file->path))
			cov_ranges_add(&file->chosen, place->lines.first, place->lines.last);
	}
	cov_ranges_settle(&file->chosen);
}

static void
describe_file(struct selector *selector, struct source_file *file)
{
	bool is_own;

	file->path = span_of(locate_source(selector, name_raw_copy(&selector->arena, file->name)));

	const struct span from_root = name_in_output(selector, file->path, &is_own);

	file->new_name = from_root.len ? name_spell(&selector->arena, from_root) : file->name;
	/* The root may be that of a container, whose sources are in the current directory here. */
	if (from_root.len && !selector->root.exists)
		file->path = from_root;
	selector->has_own_source |= is_own;
	add_chosen_lines(selector, file);
	file->is_wanted = file->is_named = is_own && (file->chosen.len || !selector->places.len) &&
					   path_patterns_keep(&selector->patterns, file->path);
	if (selector->selection->diff)
		file->is_wanted &= patch_match_offer(&selector->match, file->path, &file->patched);
}

struct source_file *
find_file(struct selector *selector, struct span name)
{
	struct source_file *file = selector->latest;

	if (!file || !span_equal(file->name, name))
		file = map_get_text(&selector->by_name, name);
	if (file)
		return selector->latest = file;
	file = *ARRAY_PUSH(selector->files) = arena_array(&selector->arena, 1, sizeof *file);
	file->name = arena_span(&selector->arena, name);
	map_put_text(&selector->by_name, file);
	describe_file(selector, file);
	return selector->latest = file;
}

/* A path comes from the input, so it may name a device or a pipe, which would never end. */
bool
read_markers(struct selector *selector, const char *path, bool obeys_comments,
	     struct markers *markers, struct error *cause)
{
	struct buf plain = {0};
	struct source source = {0};
	struct stat status;

	if (path[0] != '/')
		buf_puts(&plain, "./");
	source_path_resolve(&plain, SPAN(""), span_of(path));
	if (stat(buf_string(&plain), &status) == 0 && !S_ISREG(status.st_mode)) {
		error_set(cause, "not a regular file");
	} else if (source_open(&source, plain.data, cause) && source_slurp(&source, cause)) {
		if (obeys_comments)
			markers_find(markers, source.bytes, path, &selector->bad_markers,
				     &selector->filter->error);
		markers_match(markers, source.bytes, &selector->line_patterns,
			      &selector->branch_patterns);
	}
	source_free(&source);
	buf_free(&plain);
	return !failed(cause);
}

static bool
is_dropped_whole(const struct selector *selector, const struct source_file *file)
{
	return !file->is_wanted || (selector->selection->diff && !file->patched);
}

static const char *
advice_on_unread(const struct selector *selector, const char *path)
{
	if (access(path, F_OK) == 0)
		return "mend that";
	if (!selector->selection->root)
		return "point the paths at the sources with prof-remap --prefix";
	return selector->root.exists ? "if it was deleted, build again in a clean tree"
				     : "run this at the top of the sources";
}

/* The coverage may be from elsewhere, while the diff's file is here. */
static void
read_markers_once(struct selector *selector, struct source_file *file)
{
	const bool obeys = selector->selection->obeys_markers;
	struct error cause = {0};

	if (file->was_read)
		return;
	file->was_read = true;
	if (!reads_sources(selector->selection) || is_dropped_whole(selector, file) ||
	    read_markers(selector, file->path.ptr, obeys, &file->markers, &cause) ||
	    (file->patched &&
	     read_markers(selector, patch_match_local_path(&selector->match, file->patched->path),
			  obeys, &file->markers, &(struct error){0})))
		return;
	error_set(&selector->filter->error,
		  "%s: %s, so its exclusion markers are unknown; %s, or leave it out with "
		  "--exclude-path",
		  file->path.ptr, cause.text, advice_on_unread(selector, file->path.ptr));
}

bool
must_wait_for_whole_file(struct selector *selector, struct source_file *file)
{
	read_markers_once(selector, file);
	return markers_need_coverage(&file->markers);
}

void
resolve_markers(struct selector *selector)
{
	struct coverage coverage = {0};
	struct unpacked_file unpacked = {0};
	bool is_needed = false;

	for (size_t i = 0; i < selector->files.len; i++)
		is_needed |= selector->files.items[i]->had_records &&
			     must_wait_for_whole_file(selector, selector->files.items[i]);
	if (!is_needed)
		return;
	for (size_t i = 0; i < selector->held.len; i++)
		coverage_add(&coverage, selector->held.items[i], &selector->filter->error);
	coverage_finish(&coverage);
	for (size_t i = 0; i < selector->files.len && !failed(&selector->filter->error); i++) {
		struct source_file *file = selector->files.items[i];

		if (!markers_need_coverage(&file->markers))
			continue;

		const struct cov_source *source =
		    cov_set_source(&coverage.set, name_raw(&selector->spelling, file->name));
		const struct covered_file *covered = map_get_text(&coverage.by_path, source->path);

		if (!covered)
			continue;
		coverage_unpack(covered, &unpacked);
		markers_resolve(&file->markers, &unpacked.lines, file->path.ptr,
				&selector->bad_markers, &selector->filter->error);
	}
	unpacked_file_free(&unpacked);
	coverage_free(&coverage);
}

static void
put_ranges(struct buf *out, const line_ranges *ranges)
{
	buf_uleb(out, ranges->len);
	for (size_t i = 0; i < ranges->len; i++)
		buf_le64(out, place_of(ranges->items[i].first, ranges->items[i].last));
}

/* Equal selections get equal hashes, so that their functions still add up in a merge. */
static void
hash_exclusions(struct selector *selector, struct source_file *file)
{
	struct buf text = {0};

	put_ranges(&text, &file->excluded.lines);
	put_ranges(&text, &file->excluded.branches);
	buf_put(&text, file->new_name);

	const uint64_t hash = md5_id(buf_view(&text));

	text.len = 0;
	buf_putc(&text, 'h');
	buf_hex16(&text, hash);
	file->hash = arena_span(&selector->arena, buf_view(&text));
	buf_free(&text);
}

const struct cov_exclusions *
exclusions_of(struct selector *selector, struct source_file *file)
{
	if (file->is_settled)
		return &file->excluded;
	if (is_dropped_whole(selector, file)) {
		cov_ranges_add(&file->excluded.lines, 0, COV_LAST_LINE);
	} else {
		if (file->patched)
			cov_ranges_add_all_but(&file->excluded.lines, &file->patched->lines);
		if (file->chosen.len)
			cov_ranges_add_all_but(&file->excluded.lines, &file->chosen);
		read_markers_once(selector, file);
		cov_exclusions_add(&file->excluded, &file->markers.excluded);
		cov_exclusions_settle(&file->excluded);
		cov_ranges_settle(&file->markers.throws);
	}
	if (file->excluded.lines.len || file->excluded.branches.len)
		hash_exclusions(selector, file);
	file->is_settled = true;
	return &file->excluded;
}
