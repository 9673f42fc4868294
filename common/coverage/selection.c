#include "coverage/selection.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/sort.h"
#include "io/file-path.h"
#include "stream/name.h"

const struct selected_file whole_file = {0};

struct exclusion_fact {
	struct span hash; /* empty if it applies to every function */
	struct cov_exclusions excluded;
};

static struct selected_file *
file_of_fact(struct cov_selection *selection, const struct record *record)
{
	const struct span path =
	    source_path_identify(&selection->paths, name_raw_copy(&selection->arena, record->key));
	struct selected_file *file = map_get_text(&selection->by_path, path);

	if (!file) {
		file = *ARRAY_PUSH(selection->files) =
		    arena_array(&selection->arena, 1, sizeof *file);
		file->path = path;
		map_put_text(&selection->by_path, file);
	}
	return file;
}

static struct span
hashes_of(struct cov_selection *selection, const struct record *record)
{
	const struct field *field = record_field(record, TAG_SELECTED);

	return field ? arena_span(&selection->arena, field->text) : SPAN("");
}

static void
add_exclusions(struct cov_selection *selection, const struct record *record)
{
	struct selected_file *file = file_of_fact(selection, record);
	struct exclusion_fact fact = {.hash = hashes_of(selection, record)};

	cov_exclusions_add_record(&fact.excluded, record);
	*ARRAY_PUSH(file->facts) = fact;
}

/* Adds a source's path in the diff to a set, and returns it if it is new there. */
static struct span *
add_diff_path(struct cov_selection *selection, struct map *set, struct span spelled)
{
	const struct span path = name_raw_copy(&selection->arena, spelled);

	if (map_get_text(set, path))
		return NULL;

	struct span *kept = arena_copy(&selection->arena, &path, sizeof path);

	map_put_text(set, kept);
	return kept;
}

static void
add_changed(struct cov_selection *selection, const struct record *record)
{
	cov_ranges_add_fields(&file_of_fact(selection, record)->changed, record, TAG_LINES);
	for (uint32_t i = 0; i < record->nfields; i++)
		if (record->fields[i].tag == TAG_FILE)
			add_diff_path(selection, &selection->built, record->fields[i].text);
}

static void
add_unbuilt(struct cov_selection *selection, const struct record *record)
{
	const struct field *in_diff = record_field(record, TAG_FILE);
	struct span *path = add_diff_path(selection, &selection->unbuilt_paths,
					  in_diff ? in_diff->text : record->key);

	if (path)
		*ARRAY_PUSH(selection->unbuilt) = path;
}

/* In a sum of the coverage of several machines, only one root can be here. */
static void
add_root(struct cov_selection *selection, struct span spelled)
{
	const char *root =
	    arena_string(&selection->arena, name_raw_copy(&selection->arena, spelled));

	if (!selection->root && !span_is(spelled, ".") && access(root, F_OK) == 0)
		selection->root = root;
}

/* What a project never counts, by its root or its markers, does not make a selection partial. */
static void
add_selection_fact(struct cov_selection *selection, const struct record *record)
{
	struct span key = record->key;

	selection->cuts_functions |= span_is(key, SELECTION_PATCH) || span_is(key, SELECTION_LINES);
	if (span_is(key, SELECTION_PATCH))
		selection->is_patch = true;
	else if (span_is(key, SELECTION_MARKERS))
		selection->has_obeyed_markers = true;
	else if (span_skip(&key, SPAN(SELECTION_ROOT)))
		add_root(selection, key);
	else
		selection->is_partial = true;
	selection->had_branches |= record_has_flag(record, FLAG_BRANCHES);
	selection->had_functions |= record_has_flag(record, FLAG_FUNCTIONS);
	selection->had_conditions |= record_has_flag(record, FLAG_CONDITIONS);
}

void
cov_selection_add(struct cov_selection *selection, const struct record *record)
{
	if (record->type.kind == KIND_FUNCTION)
		*ARRAY_PUSH(selection->hashes) = hashes_of(selection, record);
	else if (record->type.kind == KIND_EXCLUDED)
		add_exclusions(selection, record);
	else if (record->type.kind == KIND_CHANGED)
		add_changed(selection, record);
	else if (record->type.kind == KIND_UNBUILT)
		add_unbuilt(selection, record);
	else if (record->type.kind == KIND_SELECTION)
		add_selection_fact(selection, record);
}

static bool
applies(const struct exclusion_fact *fact, struct span hashes)
{
	return !fact->hash.len || span_find(hashes, fact->hash) != SPAN_ABSENT;
}

static bool
are_selected_alike(const struct selected_file *file, struct span a, struct span b)
{
	for (size_t i = 0; i < file->facts.len; i++)
		if (applies(&file->facts.items[i], a) != applies(&file->facts.items[i], b))
			return false;
	return true;
}

static struct span
hashes_at(const struct cov_selection *selection, const struct cov_function *function,
	  const struct cov_set *set)
{
	return selection->hashes.items[function - set->functions.items];
}

static void
add_part(struct selected_file *file, const struct cov_file *functions, struct span hashes)
{
	struct selected_part part = {.functions = *functions};

	part.functions.functions = xmalloc_array(functions->nfunctions, sizeof(void *));
	part.functions.nfunctions = 0;
	for (size_t i = 0; i < file->facts.len; i++)
		if (applies(&file->facts.items[i], hashes))
			cov_exclusions_add(&part.excluded, &file->facts.items[i].excluded);
	cov_exclusions_settle(&part.excluded);
	if (file->parts.len)
		cov_exclusions_intersect(&file->excluded, &part.excluded);
	else
		cov_exclusions_add(&file->excluded, &part.excluded);
	*ARRAY_PUSH(file->parts) = part;
}

const struct selected_file *
cov_selection_of(struct cov_selection *selection, struct span path,
		 const struct cov_file *functions, const struct cov_set *set)
{
	struct selected_file *file =
	    selection->files.len
		? map_get_text(&selection->by_path, source_path_identify(&selection->paths, path))
		: NULL;

	if (!file)
		return &whole_file;
	if (file->has_records)
		return file;
	file->has_records = true;
	cov_ranges_settle(&file->changed);
	for (size_t i = 0; functions && file->facts.len && i < functions->nfunctions; i++) {
		const struct span hashes = hashes_at(selection, functions->functions[i], set);
		size_t part = 0;

		while (
		    part < file->parts.len &&
		    !are_selected_alike(
			file, hashes,
			hashes_at(selection, file->parts.items[part].functions.functions[0], set)))
			part++;
		if (part == file->parts.len)
			add_part(file, functions, hashes);

		struct cov_file *alike = &file->parts.items[part].functions;

		alike->functions[alike->nfunctions++] = functions->functions[i];
	}
	return file;
}

void
cov_selection_finish(struct cov_selection *selection)
{
	size_t unbuilt = 0;

	for (size_t i = 0; selection->is_patch && i < selection->files.len; i++)
		selection->has_lost_code |= selection->files.items[i]->changed.len &&
					    !selection->files.items[i]->has_records;
	/* In a sum of several builds' patches, a source needs to be in only one of them. */
	for (size_t i = 0; selection->is_patch && i < selection->unbuilt.len; i++)
		if (!map_get_text(&selection->built, *selection->unbuilt.items[i]))
			selection->unbuilt.items[unbuilt++] = selection->unbuilt.items[i];
	selection->unbuilt.len = unbuilt;
	sort_by_text((void **)selection->unbuilt.items, unbuilt);
}

const char *
cov_selection_name(const struct cov_selection *selection)
{
	if (selection->is_patch)
		return "patch";
	return selection->is_partial ? "selection" : NULL;
}

char *
cov_selection_locate(const struct cov_selection *selection, const char *path)
{
	if (!selection->root || path_is_absolute(span_of(path)))
		return xstrdup(path);

	char *below_root = xformat("%s/%s", selection->root, path);

	/* In a sum, the paths of another input may start at the current directory. */
	if (access(below_root, F_OK) == 0)
		return below_root;
	free(below_root);
	return xstrdup(path);
}

/* Whether the action follows LCOV, GCOV, GRCOV or GCOVR. */
static bool
has_marker(struct span line, struct span action)
{
	const size_t at = span_find(line, action);
	const struct span tool = {line.ptr, at};

	return at != SPAN_ABSENT && (span_ends(tool, SPAN("COV")) || span_ends(tool, SPAN("COVR")));
}

/*
 * A tracefile does not say whether lcov applied the markers, so this looks for a marked line that
 * still has a count. Only the common markers are sought; prof-grep knows them all.
 */
bool
cov_selection_check_markers(const struct cov_selection *selection, const char *path,
			    struct span text, const struct cov_lines *lines, struct error *error)
{
	const struct cov_line *line = lines->lines.items;
	size_t left = lines->lines.len;
	bool is_in_range = false;

	if (selection->has_obeyed_markers || span_find(text, SPAN("_EXCL_")) == SPAN_ABSENT)
		return true;
	for (uint32_t number = 1; text.len && left; number++) {
		const struct span source = span_cut(&text, '\n');

		is_in_range = (is_in_range || has_marker(source, SPAN("_EXCL_START"))) &&
			      !has_marker(source, SPAN("_EXCL_STOP"));
		if (line->number > number)
			continue;
		if (is_in_range || has_marker(source, SPAN("_EXCL_LINE")) ||
		    has_marker(source, SPAN("_EXCL_FUNCTION")) ||
		    (line->noutcomes && has_marker(source, SPAN("_EXCL_BR_LINE"))))
			return fail(error,
				    "%s: line %" PRIu32
				    ": an exclusion marker was not applied; pass the coverage "
				    "through prof-grep --exclusions",
				    path, number);
		line++;
		left--;
	}
	return true;
}

static void
selected_file_free(struct selected_file *file)
{
	for (size_t i = 0; i < file->facts.len; i++)
		cov_exclusions_free(&file->facts.items[i].excluded);
	for (size_t i = 0; i < file->parts.len; i++) {
		free(file->parts.items[i].functions.functions);
		cov_exclusions_free(&file->parts.items[i].excluded);
	}
	free(file->facts.items);
	free(file->parts.items);
	free(file->changed.items);
	cov_exclusions_free(&file->excluded);
}

void
cov_selection_free(struct cov_selection *selection)
{
	for (size_t i = 0; i < selection->files.len; i++)
		selected_file_free(selection->files.items[i]);
	free(selection->files.items);
	free(selection->hashes.items);
	free(selection->unbuilt.items);
	map_free(&selection->by_path);
	map_free(&selection->built);
	map_free(&selection->unbuilt_paths);
	source_paths_free(&selection->paths);
	arena_free(&selection->arena);
}
