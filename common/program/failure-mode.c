#include "program/failure-mode.h"

#include <stddef.h>

const char *const failure_mode_words[] = {"any", "all", "warn", "salvage", NULL};
