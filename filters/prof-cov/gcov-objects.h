/* The .gcno files that prof-cov was given. */
#ifndef PROF_COV_GCOV_OBJECTS_H
#define PROF_COV_GCOV_OBJECTS_H

#include "formats/gcov/unit.h"

/* One .gcno file. */
struct gcov_object {
	char *path;
	bool is_lost; /* the file is empty, or is missing from beside a .gcda file */
	struct gcov_build build;
	counted_file_list counted; /* the .gcda files that it was compiled for */
	char *problem;		   /* why it is left out, or NULL */
	bool has_negative_counts, lacks_arcs;
};

/* Where the stream says that a .gcda file was. */
struct gcda_origin {
	struct span path;
	bool has_others; /* files of other trees were added to it */
};

/* Starts zeroed. */
struct gcov_objects {
	ARRAY(struct gcov_object) list;
	size_t nsound; /* those that are not lost */
	struct gcov_counters counters;
	ARRAY(struct gcda_origin *) origins; /* one for each counted file */
	struct map origins_by_file;
	struct map unended; /* the sizes of the .gcda files that have no mark at their end */
	bool omits_throws;
};

/* Lists a .gcno file, of which only the header is read now. */
bool gcov_objects_add(struct gcov_objects *objects, const char *path, struct span bytes,
		      struct error *error);

/*
 * Lists a .gcno file that is empty or missing. That is an error only if there are counters for it:
 * GCC 11 leaves empty ones for precompiled headers and for LTO.
 */
void gcov_objects_add_lost(struct gcov_objects *objects, const char *path);

/* Takes a gcov or gcov-file record, and what the latest #source comment said, which must last. */
bool gcov_objects_count(struct gcov_objects *objects, const struct record *record,
			struct gcda_origin origin, struct error *error);

/*
 * The kernel's .gcda files have no mark at their end. This fails if one of the object's has fewer
 * functions than the .gcno file, which would otherwise seem never to have run.
 */
bool gcov_object_check_ends(const struct gcov_objects *objects, const struct gcov_object *object,
			    size_t nfunctions, struct error *error);

/* Returns the path of the .gcno file beside a .gcda file, or NULL for any other. Free it. */
char *gcno_path_beside(struct span path);

void gcov_objects_free(struct gcov_objects *objects);

#endif
