/* Extended regular expressions, of which any may match. */
#ifndef REPORT_REGEX_LIST_H
#define REPORT_REGEX_LIST_H

#include <regex.h>

#include "base/alloc.h"
#include "base/error.h"

typedef ARRAY(regex_t *) regex_list;

/* flags is 0 or REG_ICASE. An error does not repeat the pattern. */
bool regex_list_add(regex_list *list, const char *pattern, int flags, struct error *error);
bool regex_list_matches(const regex_list *list, const char *text);
void regex_list_free(regex_list *list);

#endif
