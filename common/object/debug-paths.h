/* Where separate files of debug information are kept, by GDB's conventions. Free the results. */
#ifndef OBJECT_DEBUG_PATHS_H
#define OBJECT_DEBUG_PATHS_H

#include "base/span.h"

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

/* Returns DIRECTORY/.build-id/ab/cdef.debug for the id abcdef, which has at least two digits. */
char *build_id_path(const char *directory, struct span id);

/* Returns the directory that a file is in once links are followed, without a final slash. */
char *real_directory_of(const char *path);

#endif
