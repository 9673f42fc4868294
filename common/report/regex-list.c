#include "report/regex-list.h"

bool
regex_list_add(regex_list *list, const char *pattern, int flags, struct error *error)
{
	regex_t *compiled = xmalloc(sizeof *compiled);
	const int problem = regcomp(compiled, pattern, REG_EXTENDED | REG_NOSUB | flags);
	char reason[200];

	if (!problem) {
		*ARRAY_PUSH(*list) = compiled;
		return true;
	}
	regerror(problem, compiled, reason, sizeof reason);
	free(compiled);
	return fail(error, "%s", reason);
}

bool
regex_list_matches(const regex_list *list, const char *text)
{
	for (size_t i = 0; i < list->len; i++)
		if (regexec(list->items[i], text, 0, NULL, 0) == 0)
			return true;
	return false;
}

void
regex_list_free(regex_list *list)
{
	for (size_t i = 0; i < list->len; i++) {
		regfree(list->items[i]);
		free(list->items[i]);
	}
	free(list->items);
}
