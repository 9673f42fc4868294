#include "base/problem.h"

#include <stddef.h>

#define MALFORMED "malformed instrumentation profile data"
#define SAME_BINARY \
	"Make sure that all profile data to be merged is generated from the same binary."

const struct phrase llvm_phrases[] = {
#define PROBLEM(id, ...) [id] = {.text = __VA_ARGS__},
#include "base/problems.def"
#undef PROBLEM
};
