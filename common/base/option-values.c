/* The setters of base/options.h: from an option's text to its value. */
#include "base/options.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/diag.h"

enum { MILLIONTHS_IN_PERCENT = 10000 };

/* Holds a setter's description of what it expected. The process exits after printing it. */
static char expected[512];

static const char *
parse_switch(const char *text, bool *on)
{
	struct span word = span_of(text);

	*on = span_is_ignoring_case(word, "true") || span_is(word, "1") || word.len == 0;
	if (*on || span_is_ignoring_case(word, "false") || span_is(word, "0"))
		return NULL;
	return "true or false";
}

const char *
option_set_flag(const struct option *option, const char *text)
{
	return parse_switch(text, option->target);
}

const char *
option_set_as_llvm(const struct option *option, const char *text)
{
	(void)option;
	(void)text;
	policy_work_as_llvm();
	return NULL;
}

const char *
option_set_constant(const struct option *option, const char *text)
{
	bool on;

	if (parse_switch(text, &on) || !on)
		return "no value";
	*(int *)option->target = (int)option->low;
	return NULL;
}

const char *
option_set_string(const struct option *option, const char *text)
{
	*(const char **)option->target = text;
	return NULL;
}

const char *
option_set_list(const struct option *option, const char *text)
{
	string_list *list = option->target;

	*ARRAY_PUSH(*list) = text;
	return NULL;
}

static bool
parse_whole_number(struct span digits, uint64_t *value)
{
	return span_skip(&digits, SPAN("0x")) ? parse_hex(digits, value)
					      : parse_decimal(digits, value);
}

const char *
option_set_number(const struct option *option, const char *text)
{
	uint64_t *value = option->target;

	if (parse_whole_number(span_of(text), value) && *value >= option->low &&
	    *value <= option->high)
		return NULL;
	if (option->high == UINT64_MAX)
		snprintf(expected, sizeof expected, "a whole number, %" PRIu64 " or more",
			 option->low);
	else
		snprintf(expected, sizeof expected, "a whole number from %" PRIu64 " to %" PRIu64,
			 option->low, option->high);
	return expected;
}

const char *
option_set_size(const struct option *option, const char *text)
{
	static const char units[] = "kKmMgGtT";
	struct span digits = span_of(text);
	const char *unit = digits.len ? strchr(units, text[digits.len - 1]) : NULL;
	uint64_t *value = option->target;
	struct ratio amount;

	digits.len -= unit != NULL;
	if (parse_ratio(digits, &amount)) {
		*value = scale_down(unit ? UINT64_C(1024) << (unit - units) / 2 * 10 : 1, amount);
		if (*value)
			return NULL;
	}
	return "a size such as 4096, 64K, 100M or 2G";
}

const char *
option_set_real(const struct option *option, const char *text)
{
	char *end;
	double value = strtod(text, &end);

	if (end != text && !*end && value >= 0 && value <= (double)option->high) {
		*(double *)option->target = value;
		return NULL;
	}
	snprintf(expected, sizeof expected, "a number from 0 to %" PRIu64, option->high);
	return expected;
}

const char *
option_set_ratio(const struct option *option, const char *text)
{
	return parse_ratio(span_of(text), option->target) ? NULL : "a number such as 3, 0.5 or 2/3";
}

const char *
option_set_percent(const struct option *option, const char *text)
{
	struct span number = span_of(text);
	struct ratio *percent = option->target;

	number.len -= span_ends(number, SPAN("%"));
	return parse_ratio(number, percent) &&
		       percent->numerator <= saturating_mul(percent->denominator, 100)
		   ? NULL
		   : "a percentage from 0 to 100";
}

const char *
option_set_least_percent(const struct option *option, const char *text)
{
	const struct ratio *percent = option->target;
	const char *problem = option_set_percent(option, text);

	if (!problem && !strchr(text, '%') && percent->numerator &&
	    percent->numerator < percent->denominator)
		return "a percentage such as 80, or one below 1 with its sign, such as 0.8%";
	return problem;
}

bool
option_parse_millionths(const char *name, struct span text, uint64_t *value)
{
	struct ratio percent;

	if (span_ends(text, SPAN("%"))) {
		if (!parse_ratio((struct span){text.ptr, text.len - 1}, &percent))
			return false;
		*value = scale_down(MILLIONTHS_IN_PERCENT, percent);
		return true;
	}
	if (!parse_whole_number(text, value))
		return false;
	/*
	 * Nobody wants a cutoff below 1%, so 99 or 999 is a slip. llvm-profdata takes them as
	 * typed.
	 */
	if (*value && *value < MILLIONTHS_IN_PERCENT && !like_llvm.messages)
		misuse("--%s: a plain number is in millionths, so %" PRIu64
		       " would mean 0.%04" PRIu64
		       "%%; write a percentage with its sign, such as 99%% or 99.9%%",
		       name, *value, *value);
	return true;
}

const char *
option_set_millionths(const struct option *option, const char *text)
{
	uint64_t *value = option->target;

	if (option_parse_millionths(option->name, span_of(text), value) && *value <= option->high)
		return NULL;
	if (option->high == UINT64_MAX)
		return "a percentage such as 99%, or a whole number of millionths";
	snprintf(expected, sizeof expected,
		 "a percentage from 0%% to %g%%, or a whole number from 0 to %" PRIu64,
		 (double)option->high / (double)MILLIONTHS_IN_PERCENT, option->high);
	return expected;
}

const char *
option_set_choice(const struct option *option, const char *text)
{
	size_t len = 0;

	for (int i = 0; option->choices[i]; i++) {
		if (strcmp(text, option->choices[i]) == 0) {
			*(int *)option->target = i;
			return NULL;
		}
		if (len < sizeof expected)
			len += (size_t)snprintf(expected + len, sizeof expected - len, "%s%s",
						i ? ", " : "one of ", option->choices[i]);
	}
	return expected;
}
