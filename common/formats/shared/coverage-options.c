#include "formats/shared/coverage-options.h"

const char *const last_lines_words[] = {"needed", "all", "none", NULL};

const char *
option_set_percentage(const struct option *option, const char *text)
{
	struct percentage *percentage = option->target;
	struct option of_value = *option;

	percentage->text = span_of(text);
	if (span_ends(percentage->text, SPAN("%")))
		percentage->text.len--;
	of_value.target = &percentage->value;
	return option_set_least_percent(&of_value, text);
}
