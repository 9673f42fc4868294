/*
 * Pairs the files of a patch with those of the coverage. A diff's paths start at the top of a
 * repository, while a compiler's start wherever it ran. Where the files are on this machine,
 * coverage/source-path.h says which are the same. Elsewhere two paths fit if one ends with the
 * other, and what the longer one has in front is the pair's root. Several sources can fit one path,
 * as lib/util.c and test/util.c both fit util.c, and then the roots of the other pairs decide.
 */
#ifndef PROF_GREP_PATCH_MATCH_H
#define PROF_GREP_PATCH_MATCH_H

#include "coverage/source-path.h"
#include "patch.h"

/* Starts zeroed. */
struct patch_match {
	struct buf top, real_top; /* the directory of this machine where the diff's paths start */
	struct span root;	  /* what the coverage's paths have in front of the diff's */
	bool has_root;

	/* The files of the patch: by what they are here, by their paths, and by parts of those. */
	struct map by_identity, by_path, by_tail, by_name;
	struct map roots;
	ARRAY(struct pairing) pairings;
	struct source_paths paths;
	struct buf scratch;
	struct arena arena;
};

/* Where a file's prefix does not end in a slash, this may correct its path. */
void patch_match_start(struct patch_match *match, struct patch *patch);

/*
 * Offers a source file of the coverage, and returns whether it fits any file of the patch. If so,
 * patch_match_finish may set *result to that file.
 */
bool patch_match_offer(struct patch_match *match, struct span path,
		       const struct patched_file **result);

/* Decides, and sets is_paired in the patch's files. It fails if two sources fit equally well. */
bool patch_match_finish(struct patch_match *match, struct error *error);

/* The path that the coverage would have for a file of the patch, as far as that is known. */
struct span patch_match_place(struct patch_match *match, const struct patched_file *file);

/* The path of a file of the patch on this machine. */
const char *patch_match_local_path(struct patch_match *match, struct span path);

void patch_match_free(struct patch_match *match);

#endif
