/*
 * Pairs the files of a patch with those of the coverage. A diff's paths start at the top of a
 * repository, while a compiler's start wherever it ran, so two paths fit if one ends with the
 * other. What the longer one has in front is the pair's root. Several sources can fit one path,
 * as lib/util.c and test/util.c both fit util.c, and then the roots of the other pairs decide.
 */
#ifndef PROF_GREP_PATCH_MATCH_H
#define PROF_GREP_PATCH_MATCH_H

#include "patch.h"

/* Starts zeroed. */
struct patch_match {
	struct map by_last_part; /* the files of the patch */
	struct map roots;
	ARRAY(struct pairing) pairings;
	struct arena arena;
};

void patch_match_start(struct patch_match *match, const struct patch *patch);

/*
 * Offers a source file of the coverage, and returns whether it fits any file of the patch. If so,
 * patch_match_finish may set *result to that file.
 */
bool patch_match_offer(struct patch_match *match, struct span path,
		       const struct patched_file **result);

/*
 * Decides, warns of choices that were doubtful, and returns the number of sources that it paired.
 */
size_t patch_match_finish(struct patch_match *match);

void patch_match_free(struct patch_match *match);

#endif
