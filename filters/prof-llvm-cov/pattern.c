#include "pattern.h"

#include "base/diag.h"

/*
 * Scripts that join a list with bars often leave one alternative empty. LLVM refuses that, while
 * the C library may let it match every text, which would empty the report.
 */
static bool
has_empty_alternative(const char *text)
{
	char before = '(';

	for (; *text; text++) {
		if ((*text == '|' && (before == '(' || before == '|')) ||
		    (*text == ')' && before == '|'))
			return true;
		before = *text;
		if (*text == '\\' && text[1])
			text++;
		else if (*text == '[' && text[1] && strchr(text + 2, ']'))
			text = strchr(text + 2, ']');
	}
	return before == '|';
}

pattern_list
patterns_compile(const string_list *texts, const char *option)
{
	pattern_list patterns = {0};

	ARRAY_RESERVE(patterns, texts->len);
	for (size_t i = 0; i < texts->len; i++) {
		const char *text = texts->items[i];
		regex_t *pattern = &patterns.items[patterns.len];
		char cause[200] = "empty alternative";

		if (!*text)
			continue;
		if (!has_empty_alternative(text)) {
			int problem = regcomp(pattern, text, REG_EXTENDED | REG_NOSUB);

			if (!problem) {
				patterns.len++;
				continue;
			}
			regerror(problem, pattern, cause, sizeof cause);
		}
		warn("-%s: '%s' matches nothing: %s", option, text, cause);
	}
	return patterns;
}

bool
patterns_match(const pattern_list *patterns, const char *text)
{
	for (size_t i = 0; i < patterns->len; i++)
		if (regexec(&patterns->items[i], text, 0, NULL, 0) == 0)
			return true;
	return false;
}

void
patterns_free(pattern_list *patterns)
{
	for (size_t i = 0; i < patterns->len; i++)
		regfree(&patterns->items[i]);
	free(patterns->items);
}
