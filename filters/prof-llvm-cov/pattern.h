/* Lists of regular expressions, as llvm-cov's options take them. */
#ifndef PROF_LLVM_COV_PATTERN_H
#define PROF_LLVM_COV_PATTERN_H

#include <regex.h>

#include "base/options.h"

typedef ARRAY(regex_t) pattern_list;

/* An expression that LLVM would not accept matches nothing there. Here it also draws a warning. */
pattern_list patterns_compile(const string_list *texts, const char *option);

bool patterns_match(const pattern_list *patterns, const char *text);
void patterns_free(pattern_list *patterns);

#endif
