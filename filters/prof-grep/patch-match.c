#include "patch-match.h"

#include <unistd.h>

#include "base/diag.h"
#include "base/sort.h"
#include "io/file-path.h"
#include "patch-names.h"

/* One of the patch's files that have the same last part. */
struct namesake {
	struct span last_part;
	const struct patched_file *file;
	struct namesake *next;
};

/* The directories that the paths of the coverage have in front, or else those of the patch. */
struct root {
	struct span path;
	size_t pairings;
};

struct pairing {
	struct span source;
	const struct patched_file *file, **result;
	struct root *root;
	bool is_exact; /* the paths are the same, or are so from the current directory */
};

static struct span
last_part(struct span path)
{
	const size_t slash = span_find_last(path, '/');

	return slash == SPAN_ABSENT ? path : span_after(path, slash + 1);
}

void
patch_match_start(struct patch_match *match, const struct patch *patch)
{
	for (size_t i = 0; i < patch->files.len; i++) {
		const struct patched_file *file = patch->files.items[i];
		struct namesake *added = arena_alloc(&match->arena, sizeof *added);
		struct namesake *first = map_get_text(&match->by_last_part, last_part(file->path));

		*added = (struct namesake){last_part(file->path), file, first ? first->next : NULL};
		if (first)
			first->next = added;
		else
			map_put_text(&match->by_last_part, added);
	}
}

/* A path from Windows gets slashes. One from a build directory loses the ".." that lead out. */
static struct span
comparable_path(struct span path, struct arena *arena)
{
	char *slashed = arena_string(arena, path);
	struct buf clean = {0};

	for (char *c = slashed; (c = strchr(c, '\\'));)
		*c = '/';
	buf_clean_path(&clean, (struct span){slashed, path.len});
	path = arena_span(arena, buf_view(&clean));
	buf_free(&clean);
	while (span_skip(&path, SPAN("../")))
		continue;
	return path;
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

enum identity { FILE_UNKNOWN, FILE_SAME, FILE_OTHER };

/*
 * What the current directory says about two paths. A source outside it may be in a copy of the
 * repository, so only one inside it can be known to be another file.
 */
static enum identity
identify(struct span source, struct span patched, struct arena *arena)
{
	struct stat ours, theirs;
	char directory[4096];

	if (stat(arena_string(arena, source), &ours) != 0 ||
	    stat(arena_string(arena, patched), &theirs) != 0)
		return FILE_UNKNOWN;
	if (ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino)
		return FILE_SAME;
	if (source.ptr[0] != '/')
		return FILE_OTHER;
	return getcwd(directory, sizeof directory) && span_skip(&source, span_of(directory)) &&
		       span_starts(source, SPAN("/"))
		   ? FILE_OTHER
		   : FILE_UNKNOWN;
}

static bool
try_pairing(struct patch_match *match, struct pairing pairing)
{
	const struct span source = pairing.source;
	const struct span patched = comparable_path(pairing.file->path, &match->arena);
	const struct span longer = source.len > patched.len ? source : patched;
	const size_t shared = common_tail(source, patched).len;

	if (shared < MIN(source.len, patched.len))
		return false;

	const enum identity identity =
	    source.len == patched.len || span_equal(source, pairing.file->full_path)
		? FILE_SAME
		: identify(source, patched, &match->arena);

	if (identity == FILE_OTHER)
		return false;
	pairing.is_exact = identity == FILE_SAME;
	pairing.root = find_root(match, (struct span){longer.ptr, longer.len - shared});
	pairing.root->pairings++;
	*ARRAY_PUSH(match->pairings) = pairing;
	return true;
}

bool
patch_match_offer(struct patch_match *match, struct span path, const struct patched_file **result)
{
	const struct span source = comparable_path(path, &match->arena);
	bool fits = false;

	for (const struct namesake *n = map_get_text(&match->by_last_part, last_part(source)); n;
	     n = n->next)
		fits |= try_pairing(
		    match, (struct pairing){.source = source, .file = n->file, .result = result});
	return fits;
}

/* Whether a root lies inside one that has as many pairs, which is then the repository's top. */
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

	return pairing->is_exact ||
	       (source.len < pairing->file->path.len && last_part(source).len < source.len) ||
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

size_t
patch_match_finish(struct patch_match *match)
{
	struct recurring doubts = {.what = "paths that fit several sources"};
	struct map chosen = {0}; /* the first pairing of each patched file */
	size_t count = 0;

	sort_stable(match->pairings.items, match->pairings.len, sizeof *match->pairings.items,
		    compare_pairings);
	for (size_t i = 0; i < match->pairings.len; i++) {
		struct pairing *pairing = &match->pairings.items[i];
		const struct pairing *first = map_get_id(&chosen, (uintptr_t)pairing->file);

		if (*pairing->result || !is_believable(match, pairing))
			continue;
		if (!first || pairing->is_exact || span_equal(first->source, pairing->source)) {
			*pairing->result = pairing->file;
			map_set_id(&chosen, (uintptr_t)pairing->file, pairing);
			count++;
		} else if (!first->is_exact && first->root->pairings == pairing->root->pairings) {
			warn_recurring(&doubts,
				       "the diff's %.*s is taken to be %.*s, and not %.*s; "
				       "prof-remap --prefix can give the coverage the diff's paths",
				       SPAN_BRIEF(pairing->file->path), SPAN_BRIEF(first->source),
				       SPAN_BRIEF(pairing->source));
		}
	}
	recurring_finish(&doubts);
	map_free(&chosen);
	return count;
}

void
patch_match_free(struct patch_match *match)
{
	map_free(&match->by_last_part);
	map_free(&match->roots);
	free(match->pairings.items);
	arena_free(&match->arena);
}
