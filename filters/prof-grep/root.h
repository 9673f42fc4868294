/* The top directory of a project: which sources are its own, and what they are called there. */
#ifndef PROF_GREP_ROOT_H
#define PROF_GREP_ROOT_H

#include "base/arena.h"
#include "base/buf.h"

/* Starts zeroed. */
struct project_root {
	const char *spellings[2]; /* without links, and as a compiler records it; NULL if not set */
	bool exists, is_current;
	struct buf current;
	struct arena arena;
};

void root_set(struct project_root *root, struct span directory);

static inline bool
root_is_set(const struct project_root *root)
{
	return root->spellings[0] != NULL;
}

/* Returns a source's path from the root, followed by a NUL, or an empty span if it is outside. */
struct span root_name_of(struct project_root *root, struct span path);

/* Returns the path that a name from the root has, if such a file is there, and otherwise NULL. */
const char *root_find(struct project_root *root, struct span name);

/* Whether a name from the root leads into the build tree of CMake, Meson or Cargo. */
bool root_has_in_build_tree(struct project_root *root, struct span name);

void root_free(struct project_root *root);

#endif
