#include "formats/shared/coverage-options.h"

const char *const last_lines_words[] = {"needed", "all", "none", NULL};

const char *
option_set_percentage(const struct option *option, const char *text)
{
	struct percentage *percentage = option->target;

	percentage->text = span_of(text);
	if (span_ends(percentage->text, SPAN("%")))
		percentage->text.len--;
	if (!parse_ratio(percentage->text, &percentage->value) ||
	    percentage->value.numerator > saturating_mul(100, percentage->value.denominator))
		return "a percentage from 0 to 100";
	return NULL;
}
