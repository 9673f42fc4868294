/* Reads a unified diff, as git and diff -u write it, for the lines that it adds or changes. */
#ifndef PROF_GREP_PATCH_H
#define PROF_GREP_PATCH_H

#include "base/map.h"
#include "coverage/exclusions.h"
#include "io/source.h"

/* A file as it is after the patch. */
struct patched_file {
	struct span key;
	struct span path;      /* without the prefix that tells the two sides apart, such as b/ */
	struct span full_path; /* with it */
	/* If it is not known where the prefix ends, the path is some end of this text. */
	struct span shared_end;
	line_ranges lines; /* settled */
	bool is_gone;	   /* it was deleted, or renamed to another */
	bool is_created;   /* it did not exist before */
	bool has_code;	   /* some of the lines may be code */
	bool is_binary;	   /* the diff does not say which lines changed */
	bool is_paired;	   /* with a file of the coverage */

	/* What its last diff said, by which the next one is known to follow it. */
	bool was_seen, is_new;
	struct span blob;		  /* git's abbreviated hash of the contents, or empty */
	struct span old_stamp, new_stamp; /* the dates or revisions after the names */
};

/* Starts zeroed but for the setting. */
struct patch {
	bool takes_context; /* the unchanged lines of a hunk count as changed */

	bool is_empty; /* the input had no lines at all */
	ARRAY(struct patched_file *) files;
	ARRAY(struct span) unshown; /* new files and directories, which diff -r only names */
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
