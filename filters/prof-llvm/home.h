/* Where the other filters are: beside this program, whatever link it was started by. */
#ifndef PROF_LLVM_HOME_H
#define PROF_LLVM_HOME_H

#include "base/arena.h"

/* name is argv[0]. The result ends in a slash. It exits if there is none. */
const char *own_directory(const char *name, struct arena *arena);

#endif
