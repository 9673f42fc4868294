/* Reads a unified diff, as git and diff -u write it, for the lines that it adds or changes. */
#ifndef PROF_GREP_PATCH_H
#define PROF_GREP_PATCH_H

#include "base/map.h"
#include "coverage/exclusions.h"
#include "io/source.h"

/* A file as it is after the patch. */
struct patched_file {
	struct span path;      /* without the prefix that tells the two sides apart, such as b/ */
	struct span full_path; /* with it */
	struct span blob;      /* git's abbreviated hash of the contents, or empty */
	line_ranges lines;     /* settled */
};

/* Starts zeroed but for the setting. */
struct patch {
	bool takes_context; /* the unchanged lines of a hunk count as changed */

	ARRAY(struct patched_file *) files; /* a file that was deleted has no lines */
	struct map by_path;
	struct arena arena;
};

/*
 * Text around the diff, such as a mail's headers, is passed over. In a series of patches, the lines
 * of the earlier ones move with the later ones. Errors name the line, but not the file.
 */
bool patch_read(struct patch *patch, struct source *source, struct error *error);

void patch_free(struct patch *patch);

#endif
