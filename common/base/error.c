/* Builds the text of a struct error. */
#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { PLACE_BYTES = 511 }; /* half of an error's text, so that the cause always has room */

void
error_vset(struct error *error, const char *format, va_list args)
{
	if (!failed(error))
		vsnprintf(error->text, sizeof error->text, format, args);
}

void
error_set(struct error *error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	error_vset(error, format, args);
	va_end(args);
}

void
error_prefix(struct error *error, const char *format, ...)
{
	const struct error cause = *error;
	char place[PLACE_BYTES];
	va_list args;

	va_start(args, format);
	vsnprintf(place, sizeof place, format, args);
	va_end(args);
	error->text[0] = '\0';
	error->file_length = 0;
	error_set(error, "%s: %s", place, cause.text);
}

void
error_in_file(struct error *error, const char *name)
{
	error_prefix(error, "%s", name);
	if (strlen(name) < PLACE_BYTES)
		error->file_length = (unsigned)(strlen(name) + strlen(": "));
}

void
error_expect_details(struct error *error, enum problem problem, const char *format, ...)
{
	va_list args;

	if (failed(error))
		return;
	error->problem = problem;
	va_start(args, format);
	vsnprintf(error->details, sizeof error->details, format, args);
	va_end(args);
}

void
error_set_errno(struct error *error, const char *what)
{
	error_set(error, "%s: %s", what, strerror(errno));
}
