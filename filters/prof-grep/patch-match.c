#include "patch-match.h"

#include <ctype.h>
#include <unistd.h>

#include "base/sort.h"
#include "io/file-path.h"

/* One of the patch's files that have the same key in a table. */
struct candidate {
	struct span key;
	struct span path; /* of the file; it may have several if its prefix is in doubt */
	struct patched_file *file;
	struct candidate *next;
};

/* The directories that the paths of the coverage have in front, or else those of the patch. */
struct root {
	struct span path;
	size_t pairings;
};

struct pairing {
	struct span source, patched;
	struct patched_file *file;
	const struct patched_file **result;
	struct root *root;
	struct span rival_root; /* if the source looks like another file here: see rival_root_of */
	bool is_exact;		/* the paths are the same, or lead to the same file */
};

static void
add_candidate(struct patch_match *match, struct map *table, struct candidate candidate)
{
	struct candidate *added = arena_copy(&match->arena, &candidate, sizeof candidate);
	struct candidate *first = map_get_text(table, candidate.key);

	if (first) {
		added->next = first->next;
		first->next = added;
	} else {
		map_put_text(table, added);
	}
}

/* A path from a build directory loses the ".." that lead out. */
static struct span
without_climbing(struct span path)
{
	while (span_skip(&path, SPAN("../")))
		continue;
	return path;
}

static struct span
last_part(struct span path)
{
	size_t start = path.len;

	while (start && path.ptr[start - 1] != '/' && path.ptr[start - 1] != '\\')
		start--;
	return span_after(path, start);
}

static void
add_path(struct patch_match *match, struct patched_file *file, struct span path)
{
	struct span tail = path = without_climbing(path);

	add_candidate(match, &match->by_path, (struct candidate){path, path, file, NULL});
	add_candidate(match, &match->by_name,
		      (struct candidate){last_part(path), path, file, NULL});
	for (span_cut(&tail, '/'); tail.len; span_cut(&tail, '/'))
		add_candidate(match, &match->by_tail, (struct candidate){tail, path, file, NULL});
}

const char *
patch_match_local_path(struct patch_match *match, struct span path)
{
	match->scratch.len = 0;
	source_path_resolve(&match->scratch, buf_view(&match->top), path);
	return buf_string(&match->scratch);
}

static bool
is_here(struct patch_match *match, struct span path)
{
	return access(patch_match_local_path(match, path), F_OK) == 0;
}

/*
 * Of the names old-src/a.c and new-src/a.c, the path is some end of "-src/a.c". It is the longest
 * that is here. Failing that, the coverage may fit any that starts a word.
 */
static void
add_doubtful_paths(struct patch_match *match, struct patched_file *file)
{
	const struct span all = file->shared_end;
	struct span rest = all;
	const size_t doubtful = span_cut(&rest, '/').len;

	for (size_t i = 0; i < doubtful; i++) {
		if (is_here(match, span_after(all, i))) {
			file->path = span_after(all, i);
			return;
		}
	}
	for (size_t i = 0; i < doubtful; i++)
		if (i == 0 || !isalnum((unsigned char)all.ptr[i - 1]))
			add_path(match, file, span_after(all, i));
}

static void
add_identity(struct patch_match *match, struct patched_file *file, struct span path)
{
	const struct span key =
	    source_path_identify(&match->paths, span_of(patch_match_local_path(match, path)));

	add_candidate(match, &match->by_identity, (struct candidate){key, file->path, file, NULL});
}

void
patch_match_start(struct patch_match *match, struct patch *patch)
{
	struct span *paths = arena_array(&match->arena, patch->files.len, sizeof *paths);

	for (size_t i = 0; i < patch->files.len; i++)
		paths[i] = patch->files.items[i]->path;
	source_path_find_start(&match->top, "diff", paths, patch->files.len);
	source_path_put_real(&match->real_top, buf_view(&match->top));
	for (size_t i = 0; i < patch->files.len; i++) {
		struct patched_file *file = patch->files.items[i];

		if (file->is_gone)
			continue;
		add_doubtful_paths(match, file);
		add_path(match, file, file->path);
		add_identity(match, file, file->path);
		/* The prefix may be a directory that is here, as in diff -ru old new. */
		if (!is_here(match, file->path) && file->full_path.len)
			add_identity(match, file, file->full_path);
	}
}

static struct root *
find_root(struct patch_match *match, struct span path)
{
	struct root *root = map_get_text(&match->roots, path);

	if (!root) {
		root = arena_copy(&match->arena, &(struct root){path, 0}, sizeof *root);
		map_put_text(&match->roots, root);
	}
	return root;
}

static void
add_pairing(struct patch_match *match, struct pairing pairing, const struct candidate *candidate)
{
	const struct span source = pairing.source, patched = candidate->path;
	const struct span longer = source.len > patched.len ? source : patched;

	pairing.patched = patched;
	pairing.file = candidate->file;
	pairing.is_exact |= span_equal(source, patched);
	pairing.root = find_root(
	    match,
	    (struct span){longer.ptr, longer.len - source_path_common_tail(source, patched).len});
	pairing.root->pairings++;
	*ARRAY_PUSH(match->pairings) = pairing;
}

/* A source outside the repository may be a copy of any of its files. One inside is only itself. */
static bool
is_in_repository(struct patch_match *match, struct span source)
{
	if (access(source.ptr, F_OK) != 0)
		return false;
	match->scratch.len = 0;
	source_path_put_real(&match->scratch, source);

	struct span real = buf_view(&match->scratch);

	return span_skip(&real, buf_view(&match->real_top)) && span_starts(real, SPAN("/"));
}

/*
 * /ci/src/a.c fits a.c, but if src/a.c is here too, it is more likely that file. Returns the
 * directory, here /ci/src/src/, in which the coverage would otherwise have that file, or nothing.
 */
static struct span
rival_root_of(struct patch_match *match, struct span source, const struct candidate *candidate)
{
	const struct span root = {source.ptr, source.len - MIN(source.len, candidate->path.len)};
	struct span tail = source;

	for (; tail.len > candidate->path.len; span_cut(&tail, '/')) {
		if (path_is_absolute(tail) || !is_here(match, tail))
			continue;
		match->scratch.len = 0;
		buf_put(&match->scratch, root);
		buf_put(&match->scratch, (struct span){tail.ptr, tail.len - candidate->path.len});
		return arena_span(&match->arena, buf_view(&match->scratch));
	}
	return SPAN("");
}

static void
add_fitting(struct patch_match *match, struct pairing pairing, const struct candidate *candidate,
	    struct span identity)
{
	for (; candidate; candidate = candidate->next) {
		const bool is_present = is_here(match, candidate->path);
		const bool is_copy = !is_in_repository(match, identity);

		pairing.rival_root = is_copy && (is_present || candidate->file->is_created)
					 ? rival_root_of(match, pairing.source, candidate)
					 : SPAN("");
		if (span_equal(pairing.source, candidate->path) || !is_present || is_copy)
			add_pairing(match, pairing, candidate);
	}
}

bool
patch_match_offer(struct patch_match *match, struct span path, const struct patched_file **result)
{
	struct stat status;

	/* Most sources are not in the patch. Only a link can be a file of another name. */
	if (!map_get_text(&match->by_name, last_part(path)) &&
	    (lstat(arena_string(&match->arena, path), &status) != 0 || !S_ISLNK(status.st_mode)))
		return false;

	const size_t before = match->pairings.len;
	const struct span identity = source_path_identify(&match->paths, path);
	const struct candidate *same = map_get_text(&match->by_identity, identity);

	match->scratch.len = 0;
	source_path_resolve(&match->scratch, SPAN(""), path);

	const struct pairing pairing = {
	    without_climbing(arena_span(&match->arena, buf_view(&match->scratch))),
	    .result = result, .is_exact = same != NULL};

	if (same) {
		add_pairing(match, pairing, same);
		return true;
	}
	for (struct span tail = pairing.source; tail.len; span_cut(&tail, '/'))
		add_fitting(match, pairing, map_get_text(&match->by_path, tail), identity);
	add_fitting(match, pairing, map_get_text(&match->by_tail, pairing.source), identity);
	return match->pairings.len > before;
}

/* Whether a directory above the root is the root of at least as many pairs, and so the likelier. */
static bool
is_inside_better_root(const struct patch_match *match, const struct root *root)
{
	for (struct span above = {root->path.ptr, 0}; above.len < root->path.len; above.len++) {
		const bool is_directory =
		    above.len ? span_ends(above, SPAN("/")) : !path_is_absolute(root->path);
		const struct root *other = is_directory ? map_get_text(&match->roots, above) : NULL;

		if (other && other->pairings >= root->pairings)
			return true;
	}
	return false;
}

/*
 * A repository's packages may each have coverage with paths of their own. So a source's path may be
 * the shorter one under any root, provided that it is more than a file's name.
 */
static bool
is_believable(const struct patch_match *match, const struct pairing *pairing)
{
	const struct span source = pairing->source;

	if (pairing->rival_root.len && !map_get_text(&match->roots, pairing->rival_root))
		return false;
	return pairing->is_exact ||
	       (source.len < pairing->patched.len && memchr(source.ptr, '/', source.len)) ||
	       !is_inside_better_root(match, pairing->root);
}

/* The likeliest pairings come first. */
static int
compare_pairings(const void *a, const void *b)
{
	const struct pairing *left = a, *right = b;

	if (left->is_exact != right->is_exact)
		return left->is_exact ? -1 : 1;
	if (left->root->pairings != right->root->pairings)
		return COMPARE(right->root->pairings, left->root->pairings);
	if (left->root->path.len != right->root->path.len)
		return COMPARE(left->root->path.len, right->root->path.len);
	return span_compare(left->source, right->source);
}

/* Whether there is nothing to choose between a pairing and one that was already accepted. */
static bool
is_tie(const struct pairing *accepted, const struct pairing *pairing)
{
	return !accepted->is_exact && accepted->root->pairings == pairing->root->pairings &&
	       (accepted->file->lines.len || pairing->file->lines.len);
}

bool
patch_match_finish(struct patch_match *match, struct error *error)
{
	static const char advice[] = "prof-remap --prefix can give the coverage the diff's paths";
	struct map accepted = {0}; /* by the address of the patched file, and of the result */

	sort_stable(match->pairings.items, match->pairings.len, sizeof *match->pairings.items,
		    compare_pairings);
	for (size_t i = 0; i < match->pairings.len && !failed(error); i++) {
		struct pairing *pairing = &match->pairings.items[i];
		const struct pairing *of_file = map_get_id(&accepted, (uintptr_t)pairing->file);
		const struct pairing *of_source = map_get_id(&accepted, (uintptr_t)pairing->result);

		if (!is_believable(match, pairing))
			continue;
		if (of_source) {
			if (!of_file && is_tie(of_source, pairing))
				error_set(error, "the coverage's %.*s may be %.*s or %.*s; %s",
					  SPAN_BRIEF(pairing->source),
					  SPAN_BRIEF(of_source->patched),
					  SPAN_BRIEF(pairing->patched), advice);
		} else if (!of_file || pairing->is_exact ||
			   span_equal(of_file->source, pairing->source)) {
			*pairing->result = pairing->file;
			pairing->file->is_paired = true;
			map_set_id(&accepted, (uintptr_t)pairing->file, pairing);
			map_set_id(&accepted, (uintptr_t)pairing->result, pairing);
			if (!match->has_root && span_ends(pairing->source, pairing->patched)) {
				match->root = pairing->root->path;
				match->has_root = true;
			}
		} else if (is_tie(of_file, pairing)) {
			error_set(error, "the diff's %.*s may be %.*s or %.*s; %s",
				  SPAN_BRIEF(pairing->patched), SPAN_BRIEF(of_file->source),
				  SPAN_BRIEF(pairing->source), advice);
		}
	}
	map_free(&accepted);
	return !failed(error);
}

struct span
patch_match_place(struct patch_match *match, const struct patched_file *file)
{
	match->scratch.len = 0;
	if (match->has_root)
		source_path_resolve(&match->scratch, match->root, file->path);
	else if (access(arena_string(&match->arena, file->path), F_OK) == 0 ||
		 !is_here(match, file->path))
		return file->path;
	return arena_span(&match->arena, buf_view(&match->scratch));
}

void
patch_match_free(struct patch_match *match)
{
	buf_free(&match->top);
	buf_free(&match->real_top);
	map_free(&match->by_identity);
	map_free(&match->by_path);
	map_free(&match->by_tail);
	map_free(&match->by_name);
	map_free(&match->roots);
	free(match->pairings.items);
	source_paths_free(&match->paths);
	buf_free(&match->scratch);
	arena_free(&match->arena);
}
